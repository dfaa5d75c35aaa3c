// What the editor learns from the hook's records.
import { join } from "node:path";
import type { LastMessage } from "#core";
import type { Cache } from "../cache";
import { failures, HOOK_LOG, lastMessages, logs, UNKNOWN_WORKSPACE } from "./records";

export type HookOutcome =
  { kind: "not-run" } | { kind: "failed"; cause: string; log: string } | { kind: "ran"; message: LastMessage };

/** The newest outcome that concerns a workspace, among those after the time `since`. */
export function lastOutcome(workspaceName: string, since: number): HookOutcome {
  const written = recordsOf(workspaceName).map((record) => ({
    ...record,
    time: record.cache.writtenAt(record.key) ?? 0,
  }));
  const [newest] = written.filter(({ time }) => time > since).sort((a, b) => b.time - a.time);
  const content = newest?.cache.read(newest.key)?.toString();
  if (!content) return { kind: "not-run" };
  if (newest?.cache === failures) return { kind: "failed", cause: content, log: join(logs.folder, HOOK_LOG) };
  const message = parseMessage(content);
  return message ? { kind: "ran", message } : { kind: "not-run" };
}

/** The files that `lastOutcome` depends on. */
export function outcomeFiles(workspaceName: string): string[] {
  return recordsOf(workspaceName).map(({ cache, key }) => join(cache.folder, key));
}

function recordsOf(workspaceName: string): { cache: Cache; key: string }[] {
  return [
    { cache: failures, key: workspaceName },
    { cache: failures, key: UNKNOWN_WORKSPACE },
    { cache: lastMessages, key: workspaceName },
  ];
}

function parseMessage(record: string): LastMessage | undefined {
  try {
    const message = JSON.parse(record) as LastMessage;
    return [message.injected, message.notices, message.explanation.skills].every(Array.isArray) ? message : undefined;
  } catch {
    return undefined;
  }
}
