// `npm run build [-- --dev]`: fills dist/.
import { build, buildOptions } from "./lib/build.mjs";

await build(buildOptions());
