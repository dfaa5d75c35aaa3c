import * as fs from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import type { LastMessage } from "#core";
import { HOOK_LOG, lastMessages, logs } from "../../host/hook/records";
import { describeWorkspace } from "../../host/places";
import { wasm } from "../../host/wasm";
import { describeWindow } from "./window";

/** The files and their folders may not exist, and may be deleted at any time, which only polling survives. */
const POLL_MS = 500;

export type HookState =
  | { kind: "off" | "untrusted" | "not-run" }
  | { kind: "failed"; cause: string; log: string }
  | { kind: "ran"; message: LastMessage };

/** What the hook has done since this window opened. Anything older says nothing of whether it works now. */
export class HookWatcher implements vscode.Disposable {
  private readonly openedAt = Date.now();
  private watched: string[] = [];

  constructor(private readonly onChange: () => void) {}

  /** Also starts to watch the files that it read. */
  read(): HookState {
    const { folders, trusted, plainChat } = describeWindow();
    const name = wasm().snapshotName(describeWorkspace(folders, trusted));
    const [record, log] = [join(lastMessages.folder, name), join(logs.folder, HOOK_LOG)];
    this.watch([record, log]);
    if (!plainChat) return { kind: "off" };
    if (!trusted) return { kind: "untrusted" };

    const ranAt = writtenAt(record);
    // Claude Code's failures are not this window's.
    const [, time = "", cause] = [...String(logs.read(HOOK_LOG)).matchAll(/^(\S+) copilot: (.*)$/gm)].at(-1) ?? [];
    if (cause && Date.parse(time) > Math.max(ranAt, this.openedAt)) return { kind: "failed", cause, log };
    const message = ranAt > this.openedAt ? parse(lastMessages.read(name)) : undefined;
    return message ? { kind: "ran", message } : { kind: "not-run" };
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

function writtenAt(file: string): number {
  try {
    return fs.statSync(file).mtimeMs;
  } catch {
    return 0;
  }
}

function parse(record: Buffer | undefined): LastMessage | undefined {
  try {
    const message = JSON.parse(String(record)) as LastMessage;
    return [message.injected, message.notices, message.explanation.skills].every(Array.isArray) ? message : undefined;
  } catch {
    return undefined;
  }
}
