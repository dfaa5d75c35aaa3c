// The page that explains a message. It is HTML, since Markdown's preview shows no link to a file.
import * as vscode from "vscode";
import type { Explanation, Notice, Verdict } from "#core";
import { oneLine, verdictHeadline } from "../../host/wording";
import { SET_UP } from "../agents/setup";
import { PLAIN_CHAT_SETTING } from "../agents/window";
import { EXPLAIN_MESSAGE, VERDICT_COMMANDS, verdictAction } from "../explanation";
import { escapeHtml } from "../html";
import { commandUri } from "../locations";
import type { ChatState, Silence } from "./tracker";
import { advice, byState, whichMessage } from "./wording";

/** Takes a location. The built-in command would look for it on the wrong machine in a remote window. */
export const OPEN_FILE = "knowhow.openExplainedFile";
const MANAGE_TRUST = "workbench.trust.manage";
const OPEN_SETTINGS = "workbench.action.openSettings";

/** No script runs, and links can start only these commands. */
const OPTIONS: vscode.WebviewOptions & vscode.WebviewPanelOptions = {
  enableCommandUris: [OPEN_FILE, SET_UP.command, MANAGE_TRUST, OPEN_SETTINGS, EXPLAIN_MESSAGE, ...VERDICT_COMMANDS],
  enableFindWidget: true,
  localResourceRoots: [],
};

const STYLE = `
  body { max-width: 60em; line-height: 1.5; overflow-wrap: anywhere; }
  h1 { font-size: 1.4em; }
  h2 { font-size: 1.15em; margin: 1.4em 0 0; border-bottom: 1px solid var(--vscode-panel-border); }
  h3 { font-size: 1em; margin: 1em 0 0; }
  h3 span, .aside { font-weight: normal; color: var(--vscode-descriptionForeground); }
  h2 + p, section p { margin: 0; }
  footer { margin: 2em 0; }
  blockquote { margin: 1em 0; padding: 0.5em 1em; border-left: 4px solid var(--vscode-textBlockQuote-border); }`;

/** An editor tab that is opened when it is first needed, and again after the user has closed it. */
export class Page implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;

  constructor(
    private readonly viewType: string,
    private readonly title: string,
  ) {}

  show(content: string[]): void {
    if (!this.panel) {
      // Beside the user's file, which so stays in play for the next message.
      const column = vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
      this.panel = vscode.window.createWebviewPanel(this.viewType, this.title, column, OPTIONS);
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    this.update(content);
    this.panel.reveal();
  }

  /** Does nothing while the page is closed. */
  update(content: string[]): void {
    if (!this.panel) return;
    this.panel.webview.html = `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>${STYLE}</style></head><body><h1>${this.title}</h1>${content.join("\n")}
<footer>${link("Explain another message or skill…", EXPLAIN_MESSAGE)}</footer></body></html>`;
  }

  dispose(): void {
    this.panel?.dispose();
  }
}

export function stateContent(state: ChatState): string[] {
  if (state.kind !== "answered") return [`<p>${text(advice(state))}</p>`, nextStep(state)];
  return explanationContent(`${whichMessage(state)}.`, state.message.explanation, state.message.notices);
}

/** `subject` is a sentence that says which message is explained. */
export function explanationContent(
  subject: string,
  { summary, skills, warnings }: Explanation,
  notices: Notice[] = [],
): string[] {
  // A message that was really sent has the warnings among its notices.
  const remarks = new Set([...notices.map(({ message }) => message), ...warnings]);
  return [
    `<p><strong>${text(subject)}</strong><br>${text(summary)}</p>`,
    ...[...remarks].map((message) => `<blockquote>${text(message)}</blockquote>`),
    ...byState(skills).flatMap(({ label, meaning, skills }) => [
      `<h2>${label}</h2><p class="aside">${meaning}</p>`,
      ...skills.map(section),
    ]),
  ];
}

function section(verdict: Verdict): string {
  const { name, uri, because, remedy, source, location } = verdict;
  const action = verdictAction(verdict);
  const links = [location ? link(source, OPEN_FILE, location) : text(source)];
  if (action) links.push(link(action.title, action.command, uri));
  return `<section><h3>${text(name)} <span>· ${text(verdictHeadline(verdict))}</span></h3>
<p>${text(because)}</p>${remedy ? `<p class="aside">${text(remedy)}</p>` : ""}
<p>${links.join(" · ")}</p></section>`;
}

function nextStep(state: Silence): string {
  switch (state.kind) {
    case "not-run":
      return link(SET_UP.title, SET_UP.command);
    case "blocked": {
      const { key, remedy } = state.setting;
      const open = link("Open the setting", OPEN_SETTINGS, key);
      if (remedy === "set-up") return `${open} · ${link(SET_UP.title, SET_UP.command)}`;
      return remedy ? open : "";
    }
    case "failed":
      return link("Show the log", OPEN_FILE, state.log);
    case "untrusted":
      return link("Manage trust", MANAGE_TRUST);
    case "off":
      return link("Open the setting", OPEN_SETTINGS, PLAIN_CHAT_SETTING);
  }
}

function link(label: string, command: string, ...args: string[]): string {
  return `<a href="${commandUri(command, ...args)}">${text(label)}</a>`;
}

function text(content: string): string {
  return escapeHtml(oneLine(content));
}
