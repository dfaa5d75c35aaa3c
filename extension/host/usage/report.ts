// Reads the usage record, for `knowhow usage` and the editor's Library Report.
import type { UsageReport } from "#core";
import type { Knowhow } from "../knowhow";
import { wasm } from "../wasm";
import { readUsage, utcOffsetMs } from "./store";

/** The records that concern a workspace. An agent in a terminal sees only one folder of a window that has several. */
export function recordNames(folders: string[]): string[] {
  const workspaces = folders.length > 1 ? [folders, ...folders.map((folder) => [folder])] : [folders];
  return workspaces.map((workspace) => wasm().snapshotName(workspace));
}

/** How the library was used in the last so many `days`, or else in the last year. Never waits for a server. */
export function usageReport(knowhow: Knowhow, folders: string[], days?: number): Promise<UsageReport> {
  const { logs, totals } = readUsage(recordNames(folders));
  return knowhow.run((core) => core.usageReport(logs, totals, { now: Date.now(), utcOffsetMs: utcOffsetMs(), days }));
}
