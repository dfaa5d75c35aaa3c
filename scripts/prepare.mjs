// npm runs this before it packs the project or installs it from a git URL, and both need dist/.
import { realpathSync } from "node:fs";
import path from "node:path";
import { build } from "./lib/build.mjs";
import { ROOT } from "./lib/process.mjs";

// It also runs after a developer's own `npm install`, which should not cost a release build.
const startedHere = path.join(realpathSync(process.env.INIT_CWD ?? ROOT), path.sep).startsWith(ROOT);
const packing = ["pack", "publish"].includes(process.env.npm_command);
if (packing || !startedHere) await build({ dev: false });
