// What the editor and the commands learn from the hook's records.
import { join } from "node:path";
import type { HookHost, LastMessage } from "#core";
import type { Cache } from "../cache";
import { hookHosts } from "./hosts";
import { failures, HOOK_LOG, lastMessages, logs, recordName, UNKNOWN_WORKSPACE } from "./records";

/** What the hook stores of a message. */
export interface StoredMessage {
  /** The name that users know the agent by. */
  agent: string;
  /** The id of the editor window that the chat is in, if that is known for sure. */
  window?: string;
  /** Tells one chat from another. */
  conversation?: string;
  message: LastMessage;
}

/** Times are in milliseconds since 1970. */
export type HookRun = { kind: "ran"; host: string; time: number } & StoredMessage;
export type HookFailure = { kind: "failed"; host: string; time: number; cause: string; log: string };
export type HookOutcome = { kind: "not-run" } | HookFailure | HookRun;

/** The newest outcome of the editor's chat in a workspace, among those after the time `since`. */
export function lastOutcome(workspaceName: string, since: number): HookOutcome {
  const outcome = newestOf(editorHosts(), workspaceName);
  return outcome.kind !== "not-run" && outcome.time > since ? outcome : { kind: "not-run" };
}

/** The files that `lastOutcome` depends on. */
export function outcomeFiles(workspaceName: string): string[] {
  return editorHosts().flatMap((host) => [
    join(lastMessages.folder, recordName(workspaceName, host.id)),
    ...failureNames(workspaceName, host).map((name) => join(failures.folder, name)),
  ]);
}

/** The newest outcome of any agent in a workspace. */
export function newestOutcome(workspaceName: string): HookOutcome {
  return newestOf(hookHosts([]), workspaceName);
}

export function lastRun(workspaceName: string, host: HookHost): HookRun | undefined {
  const record = read(lastMessages, recordName(workspaceName, host.id));
  const stored = record && parseMessage(record.content);
  return stored && { ...stored, kind: "ran", host: host.id, time: record.time };
}

/** It may have come before the hook knew its workspace. */
export function lastFailure(workspaceName: string, host: HookHost): HookFailure | undefined {
  const record = newest(failureNames(workspaceName, host).map((name) => read(failures, name)));
  const log = join(logs.folder, HOOK_LOG);
  return record && { kind: "failed", host: host.id, time: record.time, cause: record.content.trim(), log };
}

function newestOf(hosts: HookHost[], workspaceName: string): HookOutcome {
  const outcomes = hosts.flatMap((host) => [lastFailure(workspaceName, host), lastRun(workspaceName, host)]);
  return newest(outcomes) ?? { kind: "not-run" };
}

function newest<T extends { time: number }>(items: (T | undefined)[]): T | undefined {
  return items.filter((item) => item !== undefined).sort((a, b) => b.time - a.time)[0];
}

function editorHosts(): HookHost[] {
  return hookHosts([]).filter((host) => host.comesWithEditor);
}

function failureNames(workspaceName: string, { id, comesWithEditor }: HookHost): string[] {
  const names = [recordName(workspaceName, id), recordName(UNKNOWN_WORKSPACE, id), `launcher-${id}`];
  // The launchers of earlier versions record the editor's failures under this name.
  return comesWithEditor ? [...names, UNKNOWN_WORKSPACE] : names;
}

function read(cache: Cache, key: string): { time: number; content: string } | undefined {
  const time = cache.writtenAt(key);
  const content = time === undefined ? undefined : cache.read(key)?.toString();
  return time !== undefined && content ? { time, content } : undefined;
}

function parseMessage(record: string): StoredMessage | undefined {
  try {
    const stored = JSON.parse(record) as StoredMessage;
    const { injected, listed, notices, explanation } = stored.message;
    return [injected, listed, notices, explanation.skills].every(Array.isArray) ? stored : undefined;
  } catch {
    return undefined;
  }
}
