// The Copilot CLI, which tests run the hook in.
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { cached } from "./cache.mjs";
import { run } from "./process.mjs";

const COPILOT_VERSION = "1.0.102";

/** Installs the Copilot CLI if need be, and returns the path of its program. */
export function copilotCli() {
  const name = `@github/copilot-${process.platform}-${process.arch}`;
  const folder = cached(`copilot-cli-${COPILOT_VERSION}`, [COPILOT_VERSION], (target) => {
    mkdirSync(target);
    writeFileSync(path.join(target, "package.json"), '{ "private": true }\n');
    run("npm", ["install", "--prefix", target, `${name}@${COPILOT_VERSION}`], { cwd: target });
  });
  return path.join(folder, "node_modules", name, "copilot");
}
