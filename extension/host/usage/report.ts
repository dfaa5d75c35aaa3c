// Reads the usage record, for `knowhow usage` and the editor's Library Report.
import type { UsageReport } from "#core";
import { hookHosts } from "../hook/hosts";
import type { Knowhow } from "../knowhow";
import { wasm } from "../wasm";
import { readUsage, utcOffsetMs } from "./store";

/** The records that concern a workspace. An agent in a terminal sees only one folder of a window that has several. */
export function recordNames(knowhow: Knowhow): string[] {
  const { folders } = knowhow.workspace();
  const workspaces = folders.length > 1 ? [folders, ...folders.map((folder) => [folder])] : [folders];
  return workspaces.map((workspace) => wasm().snapshotName(workspace));
}

/** How the library was used in the last so many `days`, or else in the last year. Never waits for a server. */
export function usageReport(knowhow: Knowhow, days?: number): Promise<UsageReport> {
  const { logs, totals } = readUsage(recordNames(knowhow), days);
  return knowhow.run((core) => core.usageReport(logs, totals, { now: Date.now(), utcOffsetMs: utcOffsetMs(), days }));
}

/** How many messages came from each agent, by the name that users know it by, the busiest first. */
export function messagesByAgent({ agents }: UsageReport): [name: string, messages: number][] {
  const names = new Map(hookHosts([]).map(({ id, name }) => [id, name]));
  const busiestFirst = Object.entries(agents).sort(([, a], [, b]) => b - a);
  return busiestFirst.map(([id, messages]) => [names.get(id) ?? id, messages]);
}
