import { parseArgs } from "node:util";
import type { Cache } from "../../host/cache";
import { causeOf } from "../../host/disk";
import { failures, HOOK_LOG, logs, UNKNOWN_WORKSPACE } from "../../host/hook/records";
import { oneLine } from "../../host/wording";
import { warn } from "../output";

const MAX_CAUSE_CHARS = 500;

const host = process.argv.includes("claude") ? "claude" : "copilot";
/** Claude Code's failures are no window's. */
let workspace = host === "claude" ? undefined : UNKNOWN_WORKSPACE;

/** From now on, a failure is shown in the editor windows of this workspace alone, or else in none. */
export function showFailureIn(workspaceName: string | undefined): void {
  workspace = workspaceName;
}

/** Holds even if the rest of the command line is wrong. */
export function isHookCall(args: string[]): boolean {
  const options = { directory: { type: "string", short: "C" } } as const;
  return parseArgs({ args, options, strict: false }).positionals[0] === "hook";
}

/** Few hosts show what a hook says, so it goes to a file too. */
export function logFailure(error: unknown): void {
  const cause = oneLine(error instanceof Error ? error.message : String(error), MAX_CAUSE_CHARS);
  log(cause);
  if (workspace) failures.write(workspace, cause);
  warn(`The message got no skills. ${cause}`);
}

/** Stores one of the hook's records, or else reports why not and with what `consequence`. Returns whether it did. */
export function saveRecord(cache: Cache, key: string, content: string, consequence: string): boolean {
  const error = cache.write(key, content);
  if (!error) return true;
  const message = `A record could not be saved in ${cache.folder}: ${causeOf(error)}. ${consequence}`;
  log(oneLine(message, MAX_CAUSE_CHARS));
  warn(message);
  return false;
}

function log(line: string): void {
  logs.append(HOOK_LOG, `${new Date().toISOString()} ${host}: ${line}\n`);
}
