// Chat does not show what a hook adds, so a status bar item does, and opens the explanation.
import * as vscode from "vscode";
import { Delayed } from "../delayed";
import { toUri } from "../locations";
import { isOverflowNews } from "../overflow";
import type { Services } from "../services";
import { HookWatcher } from "./hook-state";
import { OPEN_FILE, PAGE_OPTIONS, PAGE_TITLE, pageHtml } from "./page";
import { statusText, tooltipMarkdown } from "./status";
import { PLAIN_CHAT_SETTING } from "./window";

const EXPLAIN = "knowhow.explainLastMessage";
/** Reading the state loads the core, which activation does not wait for. */
const UPDATE_DELAY_MS = 100;

export function registerLastMessage({ context, log }: Services): void {
  const item = vscode.window.createStatusBarItem("lastMessage", vscode.StatusBarAlignment.Right);
  item.name = "Knowhow: Last Message";
  item.command = EXPLAIN;
  let page: vscode.WebviewPanel | undefined;

  const update: Delayed = new Delayed(UPDATE_DELAY_MS, log, async () => {
    const state = watcher.read();
    item.text = statusText(state);
    // Without this, a screen reader would read out the tooltip's Markdown.
    item.accessibilityInformation = { label: `Knowhow: ${item.text.replace(/^\S+ /, "")}` };
    item.tooltip = new vscode.MarkdownString(tooltipMarkdown(state));
    if (state.kind === "off") item.hide();
    else item.show();
    if (page) page.webview.html = pageHtml(state);
    const overflow = state.kind === "ran" && state.message.notices.find(({ kind }) => kind === "overflow");
    if (overflow && isOverflowNews(context.workspaceState))
      await vscode.window.showInformationMessage(overflow.message);
  });
  const watcher = new HookWatcher(update.schedule);

  const explain = (): void => {
    if (page) return page.reveal();
    // Beside the user's file, which so stays in play for the next message.
    const column = vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    page = vscode.window.createWebviewPanel("knowhow.lastMessage", PAGE_TITLE, column, PAGE_OPTIONS);
    page.onDidDispose(() => (page = undefined));
    page.webview.html = pageHtml(watcher.read());
  };

  context.subscriptions.push(
    item,
    update,
    watcher,
    vscode.workspace.onDidChangeWorkspaceFolders(update.schedule),
    vscode.workspace.onDidGrantWorkspaceTrust(update.schedule),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(PLAIN_CHAT_SETTING)) update.schedule();
    }),
    vscode.commands.registerCommand(EXPLAIN, explain),
    vscode.commands.registerCommand(OPEN_FILE, (location: string) => vscode.window.showTextDocument(toUri(location))),
  );
  update.schedule();
}
