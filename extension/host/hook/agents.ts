// The state of the hook in each agent on this machine.
import { existsSync } from "node:fs";
import type { HookHost } from "#core";
import { wasm } from "../wasm";
import { hasWorkingLauncher, hookHosts, whyBlocked, wouldChange } from "./hosts";
import { lastFailure, lastRun, type HookFailure } from "./outcome";

export { hookHosts };

export interface AgentStatus extends HookHost {
  /** Its folder of settings exists. */
  present: boolean;
  /** The hook is in the user's own settings. */
  installed: boolean;
  installedInProject: boolean;
  /** It is installed, and `setup` would now write other entries. */
  outdated: boolean;
  /** It is installed, but its launcher or the installation behind that is gone. */
  broken: boolean;
  /** A sentence that names the setting which stops the hook. */
  blocked?: string;
  /** When the hook last answered a message in this workspace, in milliseconds since 1970. */
  lastRun?: number;
  lastFailure?: HookFailure;
}

export function agentStatus(folders: string[]): AgentStatus[] {
  const workspaceName = wasm().snapshotName(folders);
  return hookHosts(folders).map((host) => {
    const installed = wouldChange(host, "remove");
    return {
      ...host,
      present: existsSync(host.folder),
      installed,
      installedInProject: wouldChange(host, "remove", true),
      outdated: installed && wouldChange(host, "add"),
      broken: installed && !hasWorkingLauncher(host.id),
      blocked: whyBlocked(host, folders),
      lastRun: lastRun(workspaceName, host)?.time,
      lastFailure: lastFailure(workspaceName, host),
    };
  });
}
