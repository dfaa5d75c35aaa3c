// Few agents show what a hook says, so its failures go to files too.
import type { Cache } from "../../host/cache";
import { causeOf } from "../../host/disk";
import { failures, HOOK_LOG, logs, recordName, UNKNOWN_WORKSPACE } from "../../host/hook/records";
import { oneLine } from "../../host/wording";
import type { Content } from "../../host/write-file";
import { EXIT } from "../command";
import { warn } from "../output";

const MAX_LINE_CHARS = 500;
/** Less than the time-out in the hosts' settings, after which the cause could not be logged. */
const DEADLINE_SECONDS = 15;

let blamed = { host: "", workspace: UNKNOWN_WORKSPACE };

/** From now on, a failure is recorded for this host, and for this workspace if that is known. */
export function attributeFailures(host: string, workspace = UNKNOWN_WORKSPACE): void {
  blamed = { host, workspace };
}

/** `isShown` says that the hook's output has told the user. */
export function logFailure(error: unknown, { isShown = false } = {}): void {
  const cause = oneLine(error instanceof Error ? error.message : String(error), MAX_LINE_CHARS);
  log(cause);
  failures.write(recordName(blamed.workspace, blamed.host), cause);
  if (!isShown) warn(`The message got no skills. ${cause}`);
}

/** Ends the process if it has taken too long. */
export function checkDeadline(): void {
  if (process.uptime() < DEADLINE_SECONDS) return;
  logFailure(`It took over ${String(DEADLINE_SECONDS)} seconds.`);
  process.exit(EXIT.success);
}

/** Stores one of the hook's records, or else reports why not and with what `consequence`. Returns whether it did. */
export function saveRecord(cache: Cache, key: string, content: Content, consequence: string): boolean {
  const error = cache.write(key, content);
  if (!error) return true;
  const message = `A record could not be saved in ${cache.folder}: ${causeOf(error)}. ${consequence}`;
  log(message);
  warn(message);
  return false;
}

export function log(line: string): void {
  logs.append(HOOK_LOG, `${new Date().toISOString()} ${blamed.host}: ${oneLine(line, MAX_LINE_CHARS)}\n`);
}
