// FastMCP, for tests against real servers. Each version gets a Python environment of its own in the development cache.
import path from "node:path";
import { cached } from "../../../scripts/lib/cache.mjs";
import { fail, run, which } from "../../../scripts/lib/process.mjs";

const VERSIONS = { 3: "3.4.18", 4: "4.2.12" };
const WINDOWS = process.platform === "win32";

/** Installs that major version if need be, and returns the Python that has it. */
export function fastMcpPython(major) {
  const requirement = `fastmcp==${VERSIONS[major]}`;
  const pythonIn = (folder) => path.join(folder, WINDOWS ? "Scripts/python.exe" : "bin/python");
  const environment = cached(`fastmcp-${VERSIONS[major]}`, [requirement], (folder) => {
    run(which("python3") ?? which("python") ?? fail("The MCP tests need Python 3.10 or later."), [
      "-m",
      "venv",
      folder,
    ]);
    run(pythonIn(folder), ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", requirement]);
  });
  return pythonIn(environment);
}

/** For the editor tests, which cannot reach a registry once they have started. */
export function setup() {
  fastMcpPython(4);
}
