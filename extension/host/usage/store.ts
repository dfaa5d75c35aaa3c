// The files of the usage record. Each workspace has a folder, with a log for each day (in UTC) that any process may
// append to. Once nothing writes to a log any more, DAY.log is folded into the much smaller DAY.totals. Folding gives the
// same file whoever does it, and a log that has totals is ignored, so no step needs a lock.
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { Cache } from "../cache";
import { cacheFolder } from "../places";
import { wasm } from "../wasm";
import { groupBy } from "../wording";

const DAY_MS = 86_400_000;
const KEPT_DAYS = 367;
const MAX_WORKSPACES = 128;
/** A log is set aside, and a new one begun, when it reaches a file's share of the bytes. */
const LIMITS = { files: 1024, bytes: 64 * 1024 * 1024 };
/** `2027-01-31.totals`, `2027-01-31.log`, or a part that was set aside, such as `2027-01-31.log.1801353600000-42`. */
const FILE_NAME = /^\d{4}-\d\d-\d\d\.(totals|log(\.[\d-]+)?)$/;
const DATE_LENGTH = "2027-01-31".length;
const LINE_BREAK = Buffer.from("\n");

/** The content of the files of each kind, joined. */
export interface StoredUsage {
  logs: Buffer;
  totals: Buffer;
}

export function usageFolder(): string {
  return join(cacheFolder(), "usage");
}

/** How far local time is ahead of UTC. */
export function utcOffsetMs(): number {
  return -new Date().getTimezoneOffset() * 60_000;
}

/** Never fails: a message matters more than its record. */
export function appendUsage(workspace: string, line: string): void {
  const store = storeOf(workspace);
  const log = todaysLog();
  const isFirstToday = store.writtenAt(log) === undefined;
  // The line break comes first too, so that a line that was cut short does not spoil this one.
  store.append(log, `\n${line}\n`);
  if (isFirstToday) {
    foldOldLogs(store);
    removeOldWorkspaces();
  }
}

/** Reads all that may concern the last so many `days`, and a little more, since a file's date is not the local one. */
export function readUsage(workspaces: string[], days = KEPT_DAYS): StoredUsage {
  const oldest = dateOf(Date.now() - (days + 1) * DAY_MS);
  const logs: Buffer[] = [];
  const totals: Buffer[] = [];
  for (const store of workspaces.map(storeOf)) {
    for (const [date, names] of filesByDate(store)) {
      if (date < oldest) continue;
      const log = names.includes(`${date}.totals`) ? undefined : readLog(store, names);
      // Also if the log has gone, since another process has then just folded it.
      const folded = log ? undefined : store.read(`${date}.totals`);
      if (log) logs.push(log, LINE_BREAK);
      if (folded) totals.push(folded, LINE_BREAK);
    }
  }
  return { logs: Buffer.concat(logs), totals: Buffer.concat(totals) };
}

/** When a workspace's record last grew today, in milliseconds since 1970. */
export function usageWrittenAt(workspace: string): number | undefined {
  return storeOf(workspace).writtenAt(todaysLog());
}

/** Removes one workspace's record, or else every workspace's. Throws if it cannot. */
export function clearUsage(workspace?: string): void {
  rmSync(join(usageFolder(), workspace ?? ""), { recursive: true, force: true });
}

function foldOldLogs(store: Cache): void {
  const [oldest, yesterday] = [dateOf(Date.now() - KEPT_DAYS * DAY_MS), dateOf(Date.now() - DAY_MS)];
  for (const [date, names] of filesByDate(store)) {
    const totals = `${date}.totals`;
    if (date >= yesterday) continue;
    if (date >= oldest && !names.includes(totals)) {
      const log = readLog(store, names);
      if (!log || store.write(totals, wasm().foldUsage(log, utcOffsetMs()))) continue;
    }
    for (const name of names) {
      if (name !== totals || date < oldest) store.remove(name);
    }
  }
}

/** One day's log, in the order in which it was written, unless a part of it cannot be read. */
function readLog(store: Cache, names: string[]): Buffer | undefined {
  const setAside = names.filter((name) => !name.endsWith(".log"));
  const parts = [...setAside, ...names.filter((name) => name.endsWith(".log"))].map((name) => store.read(name));
  return parts.every((part) => part !== undefined) ? Buffer.concat(parts) : undefined;
}

function removeOldWorkspaces(): void {
  try {
    const used = readdirSync(usageFolder()).map((name) => ({ name, at: statSync(join(usageFolder(), name)).mtimeMs }));
    for (const [newer, { name, at }] of used.sort((a, b) => b.at - a.at).entries()) {
      if (newer >= MAX_WORKSPACES || at < Date.now() - KEPT_DAYS * DAY_MS) clearUsage(name);
    }
  } catch {
    // Another process is doing the same, or the folder is read-only. Tomorrow's first message tries again.
  }
}

function storeOf(workspace: string): Cache {
  return new Cache(join("usage", workspace), LIMITS);
}

function filesByDate(store: Cache): Map<string, string[]> {
  try {
    const names = readdirSync(store.folder).filter((name) => FILE_NAME.test(name));
    return groupBy(names.sort(), (name) => name.slice(0, DATE_LENGTH));
  } catch {
    // Nothing has been recorded here.
    return new Map();
  }
}

function todaysLog(): string {
  return `${dateOf(Date.now())}.log`;
}

function dateOf(time: number): string {
  return new Date(time).toISOString().slice(0, DATE_LENGTH);
}
