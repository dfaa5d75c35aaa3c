// PowerShell, in which agents run their hooks on Windows.
import path from "node:path";
import { condaEnvironment } from "../../scripts/lib/cache.mjs";
import { which } from "../../scripts/lib/process.mjs";

/** Windows' own PowerShell 5.1, or else version 7 from the PATH or from conda-forge. Undefined if none can be had. */
export function powershell(): string | undefined {
  const installed = which(process.platform === "win32" ? "powershell" : "pwsh");
  if (installed || !which("micromamba")) return installed;
  return path.join(condaEnvironment("powershell", ["powershell=7"]), "powershell", "pwsh");
}

/** Variables that keep PowerShell off the network, and let it start without the system's Unicode library. */
export const POWERSHELL_ENVIRONMENT = {
  POWERSHELL_TELEMETRY_OPTOUT: "1",
  POWERSHELL_UPDATECHECK: "Off",
  DOTNET_CLI_TELEMETRY_OPTOUT: "1",
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
};
