// The other people's programs that tests run Knowhow in: the Copilot CLI, and FastMCP's Python client.
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { cached } from "./cache.mjs";
import { run } from "./process.mjs";

const COPILOT_VERSION = "1.0.102";
const FASTMCP_VERSION = "4.2.12";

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

/** Installs FastMCP if need be, and returns the path of a Python that has it. */
export function fastMcpClientPython() {
  const python = (folder) => path.join(folder, "bin", "python");
  return python(
    cached(`fastmcp-client-${FASTMCP_VERSION}`, [FASTMCP_VERSION], (target) => {
      run("python3", ["-m", "venv", target]);
      run(python(target), ["-m", "pip", "install", "--quiet", "--no-compile", `fastmcp==${FASTMCP_VERSION}`]);
    }),
  );
}
