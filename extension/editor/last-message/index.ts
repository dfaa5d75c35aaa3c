// Chat does not show what a hook adds, so a status bar item does, and opens the explanation.
import * as vscode from "vscode";
import { Delayed } from "../delayed";
import { toUri } from "../locations";
import { escapeLinks } from "../notify";
import { isOverflowNews } from "../overflow";
import type { Services } from "../services";
import { OPEN_FILE, Page, stateContent } from "./page";
import { statusText, tooltipMarkdown } from "./status";
import { MessageTracker } from "./tracker";
import { registerTrial } from "./trial";

const EXPLAIN = "knowhow.explainLastMessage";
/** Reading the state loads the core, which activation does not wait for. */
const UPDATE_DELAY_MS = 100;

export function registerLastMessage(services: Services): MessageTracker {
  const { context, log } = services;
  const messages = new MessageTracker();
  const page = new Page("knowhow.lastMessage", "Skills in the Last Message");
  const item = vscode.window.createStatusBarItem("lastMessage", vscode.StatusBarAlignment.Right);
  item.name = "Knowhow: Last Message";
  item.command = EXPLAIN;

  const update = new Delayed(UPDATE_DELAY_MS, log, async () => {
    const state = messages.latest();
    item.text = statusText(state);
    // Without this, a screen reader would read out the tooltip's Markdown.
    item.accessibilityInformation = { label: `Knowhow: ${item.text.replace(/^\S+ /, "")}` };
    item.tooltip = new vscode.MarkdownString(tooltipMarkdown(state));
    if (state.kind === "off") item.hide();
    else item.show();
    page.update(stateContent(state));
    const overflow = state.kind === "answered" && state.message.notices.find(({ kind }) => kind === "overflow");
    if (overflow && isOverflowNews(context.workspaceState)) {
      await vscode.window.showInformationMessage(escapeLinks(overflow.message));
    }
  });

  context.subscriptions.push(
    messages,
    page,
    item,
    update,
    messages.onDidChange(update.schedule),
    vscode.commands.registerCommand(EXPLAIN, () => page.show(stateContent(messages.latest()))),
    vscode.commands.registerCommand(OPEN_FILE, (location: string) => vscode.window.showTextDocument(toUri(location))),
  );
  registerTrial(services);
  update.schedule();
  return messages;
}
