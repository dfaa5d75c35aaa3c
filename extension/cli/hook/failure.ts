import { parseArgs } from "node:util";
import { failures, HOOK_LOG, logs, UNKNOWN_WORKSPACE } from "../../host/hook/records";
import { oneLine } from "../../host/wording";
import { warn } from "../output";

const MAX_LOG_LINES = 100;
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
  const earlier = logs.read(HOOK_LOG)?.toString().split("\n").slice(-MAX_LOG_LINES) ?? [];
  logs.write(HOOK_LOG, `${earlier.join("\n")}${new Date().toISOString()} ${host}: ${cause}\n`);
  if (workspace) failures.write(workspace, cause);
  warn(`The message got no skills. ${cause}`);
}
