// `npm run package [-- --dev]`: builds the .vsix.
import { buildOptions, buildVsix } from "./lib/build.mjs";

await buildVsix(buildOptions());
