import * as fs from "node:fs";
import type * as vscode from "vscode";
import { lastOutcome, outcomeFiles, type HookOutcome } from "../../host/hook/outcome";
import { describeWorkspace } from "../../host/places";
import { snapshotName } from "../../host/snapshots";
import { describeWindow } from "./window";

/** The files and their folders may not exist, and may be deleted at any time, which only polling survives. */
const POLL_MS = 500;

export type HookState = HookOutcome | { kind: "off" | "untrusted" };

/** What the hook has done since this window opened. Anything older says nothing of whether it works now. */
export class HookWatcher implements vscode.Disposable {
  private readonly openedAt = Date.now();
  private watched: string[] = [];

  constructor(private readonly onChange: () => void) {}

  /** Also starts to watch the files that it read. */
  read(): HookState {
    const { folders, trusted, plainChat } = describeWindow();
    const name = snapshotName(describeWorkspace(folders, trusted));
    this.watch(outcomeFiles(name));
    if (!plainChat) return { kind: "off" };
    return trusted ? lastOutcome(name, this.openedAt) : { kind: "untrusted" };
  }

  dispose(): void {
    this.watch([]);
  }

  private watch(files: string[]): void {
    if (files.join() === this.watched.join()) return;
    for (const file of this.watched) fs.unwatchFile(file, this.onChange);
    for (const file of files) fs.watchFile(file, { interval: POLL_MS, persistent: false }, this.onChange);
    this.watched = files;
  }
}
