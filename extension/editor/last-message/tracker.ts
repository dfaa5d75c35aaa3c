// Follows what this window's chat messages got, whether through the hook or through @knowhow.
import * as fs from "node:fs";
import * as vscode from "vscode";
import type { LastMessage } from "#core";
import { lastOutcome, outcomeFiles } from "../../host/hook/outcome";
import { WINDOW_ID } from "../../host/hook/windows";
import { describeWorkspace } from "../../host/places";
import { snapshotName } from "../../host/snapshots";
import { describeWindow, PLAIN_CHAT_SETTING } from "../agents/window";
import { blockingSetting, type BlockingSetting } from "./blocking-settings";

/** The files and their folders may not exist, and may be deleted at any time, which only polling survives. */
const POLL_MS = 500;

/** A message that was answered. The Copilot harness runs outside the window, so only its folder is known. */
export interface Answered {
  kind: "answered";
  route: "participant" | "local" | "copilot";
  /** In milliseconds since 1970. */
  time: number;
  message: LastMessage;
}

/** Why there is no message to explain. */
export type Silence =
  | { kind: "not-run" | "off" | "untrusted" }
  | { kind: "blocked"; setting: BlockingSetting }
  | { kind: "failed"; time: number; cause: string; log: string };

export type ChatState = Answered | Silence;

/** Knows what has happened since this window opened. Anything older says nothing of whether the hook works now. */
export class MessageTracker implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  private readonly notify = (): void => this.changes.fire();
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeWorkspaceFolders(this.notify),
    vscode.workspace.onDidGrantWorkspaceTrust(this.notify),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(PLAIN_CHAT_SETTING) || change.affectsConfiguration("chat")) this.notify();
    }),
  );
  private readonly openedAt = Date.now();
  private watched: string[] = [];
  private ofParticipant: Answered | undefined;
  private ofHook: ChatState = { kind: "not-run" };

  /** Takes note of a message to `@knowhow`, which runs no hook. */
  report(message: LastMessage, time: number): void {
    this.ofParticipant = { kind: "answered", route: "participant", time, message };
    this.notify();
  }

  /** The newest message by either route. */
  latest(): ChatState {
    const plain = this.plainChat();
    const isPlainNewer = "time" in plain && plain.time > (this.ofParticipant?.time ?? 0);
    return isPlainNewer ? plain : (this.ofParticipant ?? plain);
  }

  /** The newest message without `@knowhow`. Also starts to watch the records that it reads. */
  plainChat(): ChatState {
    const { folders, trusted, plainChat } = describeWindow();
    const workspace = snapshotName(describeWorkspace(folders, trusted));
    this.watch(outcomeFiles(workspace));
    if (!plainChat) return { kind: "off" };
    if (!trusted) return { kind: "untrusted" };
    this.readRecords(workspace);
    const setting = blockingSetting(this.ofHook.kind !== "not-run");
    return setting ? { kind: "blocked", setting } : this.ofHook;
  }

  dispose(): void {
    this.watch([]);
    this.listeners.dispose();
    this.changes.dispose();
  }

  private readRecords(workspace: string): void {
    const outcome = lastOutcome(workspace, this.openedAt);
    if (outcome.kind !== "ran") {
      this.ofHook = outcome;
      return;
    }
    // Windows on one folder share the record, so one that another window has overwritten leaves ours standing.
    const { window, time, message } = outcome;
    if (window !== undefined && window !== WINDOW_ID) return;
    this.ofHook = { kind: "answered", route: window === undefined ? "copilot" : "local", time, message };
  }

  private watch(files: string[]): void {
    if (files.join() === this.watched.join()) return;
    for (const file of this.watched) fs.unwatchFile(file, this.notify);
    for (const file of files) fs.watchFile(file, { interval: POLL_MS, persistent: false }, this.notify);
    this.watched = files;
  }
}
