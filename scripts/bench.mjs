// `npm run bench [-- ARG…]`: runs bench/main.ts against a release build.
import path from "node:path";
import { build } from "./lib/build.mjs";
import { ROOT, run } from "./lib/process.mjs";

await build({ dev: false });
const { bundleProgram } = await import("./lib/bundle.mjs");
// One folder below the checkout, as its source is, so that `#core` and paths from `__dirname` still resolve.
const program = path.join(ROOT, "target", "bench.js");
await bundleProgram("bench/main.ts", program);
run(process.execPath, [program, ...process.argv.slice(2)]);
