// `npm test [-- --dev]`: builds the .vsix, then runs every test, the quickest first.
import { buildOptions, buildVsix } from "./lib/build.mjs";
import { run, runTool } from "./lib/process.mjs";
import { rustEnvironment } from "./lib/toolchain.mjs";

await buildVsix(buildOptions());
run("cargo", ["test", "--workspace", "--locked"], { env: rustEnvironment() });
runTool("vitest", ["run"]);
