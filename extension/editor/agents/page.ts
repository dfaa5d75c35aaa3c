// The explanation of the last message. It is HTML, since Markdown's preview shows no link to a file.
import type * as vscode from "vscode";
import type { LastMessage, Verdict } from "#core";
import { oneLine, verdictHeadline } from "../../host/wording";
import { escapeHtml } from "../html";
import { commandUri } from "../locations";
import type { HookState } from "./hook-state";
import { SET_UP } from "./setup";
import { advice, type WithoutMessage } from "./status";
import { PLAIN_CHAT_SETTING } from "./window";

/** Takes a location. The built-in command would look for it on the wrong machine in a remote window. */
export const OPEN_FILE = "knowhow.openExplainedFile";
const MANAGE_TRUST = "workbench.trust.manage";
const OPEN_SETTINGS = "workbench.action.openSettings";

export const PAGE_TITLE = "Skills in the Last Message";
/** No script runs, and links can start only these commands. */
export const PAGE_OPTIONS: vscode.WebviewOptions = {
  enableCommandUris: [OPEN_FILE, SET_UP.command, MANAGE_TRUST, OPEN_SETTINGS],
  localResourceRoots: [],
};

const STYLE = `
  body { max-width: 60em; line-height: 1.5; overflow-wrap: anywhere; }
  h1 { font-size: 1.4em; }
  h2 { font-size: 1em; margin: 1.2em 0 0; }
  h2 span, .remedy { font-weight: normal; color: var(--vscode-descriptionForeground); }
  section p { margin: 0; }
  blockquote { margin: 1em 0; padding: 0.5em 1em; border-left: 4px solid var(--vscode-textBlockQuote-border); }`;

export function pageHtml(state: HookState): string {
  const content =
    state.kind === "ran" ? explanation(state.message) : [`<p>${text(advice(state))}</p>`, nextStep(state)];
  return `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>${STYLE}</style></head><body><h1>${PAGE_TITLE}</h1>${content.join("\n")}</body></html>`;
}

function explanation({ notices, explanation: { summary, skills } }: LastMessage): string[] {
  const quotes = notices.map(({ message }) => `<blockquote>${text(message)}</blockquote>`);
  return [`<p>${text(summary)}</p>`, ...quotes, ...skills.map(section)];
}

function section(verdict: Verdict): string {
  const { name, because, remedy, source, location } = verdict;
  return `<section><h2>${text(name)} <span>· ${text(verdictHeadline(verdict))}</span></h2>
<p>${text(because)}</p>${remedy ? `<p class="remedy">${text(remedy)}</p>` : ""}
<p>${location ? link(source, OPEN_FILE, location) : text(source)}</p></section>`;
}

function nextStep(state: WithoutMessage): string {
  switch (state.kind) {
    case "not-run":
      return link(SET_UP.title, SET_UP.command);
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
