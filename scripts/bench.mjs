// `npm run bench` and `npm run quality`: runs the program in bench/ that the first argument names, on a release build.
import path from "node:path";
import { buildVsix } from "./lib/build.mjs";
import { ROOT, run } from "./lib/process.mjs";

const [name, ...args] = process.argv.slice(2);
await buildVsix({ dev: false });
const { bundleProgram } = await import("./lib/bundle.mjs");
// As deep in the checkout as the test helpers that it uses, so that `#core` and their paths still resolve.
const program = path.join(ROOT, "target", "bench", `${name}.js`);
await bundleProgram(`bench/${name}.ts`, program);
run(process.execPath, [program, ...args]);
