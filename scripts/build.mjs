// `npm run build [-- --dev]`: fills dist/.
import { parseArgs } from "node:util";
import { installDependencies } from "./lib/dependencies.mjs";
import { buildWasm } from "./lib/wasm.mjs";

const { values: options } = parseArgs({ options: { dev: { type: "boolean", default: false } } });

installDependencies();
buildWasm(options);
// Imported late, since it needs the dependencies.
const { bundle } = await import("./lib/bundle.mjs");
await bundle(options);
