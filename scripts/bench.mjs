// `npm run bench [-- [--quick] [SKILLS_FOLDER]]`: runs bench/main.ts against a release build.
import path from "node:path";
import { buildVsix } from "./lib/build.mjs";
import { ROOT, run } from "./lib/process.mjs";

await buildVsix({ dev: false });
const { bundleProgram } = await import("./lib/bundle.mjs");
// As deep in the checkout as the test helpers that it uses, so that `#core` and their paths still resolve.
const program = path.join(ROOT, "target", "bench", "main.js");
await bundleProgram("bench/main.ts", program);
run(process.execPath, [program, ...process.argv.slice(2)]);
