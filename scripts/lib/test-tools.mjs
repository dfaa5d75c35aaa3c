// Python packages and PowerShell, for tests. Each is installed in the development cache if need be.
import path from "node:path";
import { cached, condaEnvironment } from "./cache.mjs";
import { fail, run, which } from "./process.mjs";

const WINDOWS = process.platform === "win32";

export const REQUIREMENTS = {
  fastMcp3: "fastmcp==3.4.18",
  fastMcp4: "fastmcp==4.2.12",
  /** The reference validator of the Agent Skills specification. */
  skillsRef: "skills-ref==0.1.1",
};

/** The Python of an environment that has this one requirement. */
export function pythonWith(requirement) {
  const pythonIn = (folder) => path.join(folder, WINDOWS ? "Scripts/python.exe" : "bin/python");
  const environment = cached(requirement.replace("==", "-"), [requirement], (folder) => {
    const python = which("python3") ?? which("python") ?? fail("The tests need Python 3.11 or later.");
    run(python, ["-m", "venv", folder]);
    run(pythonIn(folder), ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", requirement]);
  });
  return pythonIn(environment);
}

/** Windows' own PowerShell 5.1, or else version 7 from the PATH or from conda-forge. Undefined if none can be had. */
export function powershell() {
  const installed = which(WINDOWS ? "powershell" : "pwsh");
  if (installed || !which("micromamba")) return installed;
  return path.join(condaEnvironment("powershell", ["powershell=7"]), "powershell", "pwsh");
}
