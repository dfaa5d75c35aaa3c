// Chat does not show what a hook adds, so a status bar item does, and opens the explanation.
import * as vscode from "vscode";
import type { LastMessage } from "#core";
import { plain } from "../markdown";
import { Delayed, type Services } from "../services";
import { HookWatcher } from "./hook-state";
import { SET_UP } from "./setup";
import { advice, pageMarkdown, statusText, tooltipMarkdown, type WithoutMessage } from "./status";
import { PLAIN_CHAT_SETTING } from "./window";

const EXPLAIN = "knowhow.explainLastMessage";
const PAGE = vscode.Uri.from({ scheme: "knowhow-explanation", path: "/Skills in the last message.md" });
/** Reading the state loads the core, which activation does not wait for. */
const UPDATE_DELAY_MS = 100;
const TOLD_OF_OVERFLOW = "toldOfOverflowInPlainChat";

export function registerLastMessage({ context, log }: Services): void {
  const item = vscode.window.createStatusBarItem("lastMessage", vscode.StatusBarAlignment.Right);
  item.name = "Knowhow: Last Message";
  item.command = EXPLAIN;
  const pageChanges = new vscode.EventEmitter<vscode.Uri>();
  const update: Delayed = new Delayed(UPDATE_DELAY_MS, log, async () => {
    const state = watcher.read();
    item.text = statusText(state);
    item.tooltip = new vscode.MarkdownString(tooltipMarkdown(state));
    if (state.kind === "off") item.hide();
    else item.show();
    pageChanges.fire(PAGE);
    if (state.kind === "ran") await tellOfOverflowOnce(state.message, context.workspaceState);
  });
  const watcher = new HookWatcher(update.schedule);
  context.subscriptions.push(
    item,
    pageChanges,
    update,
    watcher,
    vscode.workspace.onDidChangeWorkspaceFolders(update.schedule),
    vscode.workspace.onDidGrantWorkspaceTrust(update.schedule),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(PLAIN_CHAT_SETTING)) update.schedule();
    }),
    vscode.workspace.registerTextDocumentContentProvider(PAGE.scheme, {
      onDidChange: pageChanges.event,
      provideTextDocumentContent() {
        const state = watcher.read();
        return state.kind === "ran" ? pageMarkdown(state.message) : plain(advice(state));
      },
    }),
    vscode.commands.registerCommand(EXPLAIN, async () => {
      const state = watcher.read();
      if (state.kind === "ran") await vscode.commands.executeCommand("markdown.showPreview", PAGE);
      else void offerNextStep(state);
    }),
  );
  update.schedule();
}

async function offerNextStep(state: WithoutMessage): Promise<void> {
  const step = nextStep(state);
  if (await vscode.window.showInformationMessage(advice(state), step.title)) {
    await vscode.commands.executeCommand(step.command, ...((step.arguments ?? []) as unknown[]));
  }
}

function nextStep(state: WithoutMessage): vscode.Command {
  switch (state.kind) {
    case "not-run":
      return SET_UP;
    case "failed":
      return { title: "Show Log", command: "vscode.open", arguments: [vscode.Uri.file(state.log)] };
    case "untrusted":
      return { title: "Manage Trust", command: "workbench.trust.manage" };
    case "off":
      return { title: "Open Setting", command: "workbench.action.openSettings", arguments: [PLAIN_CHAT_SETTING] };
  }
}

async function tellOfOverflowOnce({ notices }: LastMessage, memory: vscode.Memento): Promise<void> {
  const overflow = notices.find(({ kind }) => kind === "overflow");
  if (!overflow || memory.get(TOLD_OF_OVERFLOW)) return;
  void vscode.window.showInformationMessage(overflow.message);
  await memory.update(TOLD_OF_OVERFLOW, true);
}
