// The page on which a server's skill is reviewed. Everything from the server is escaped, and so stays text.
import { randomUUID } from "node:crypto";
import type { Changes, FileChange, Review, ReviewedFile } from "#core";
import { escapeHtml } from "../html";

/** What the page posts when one of its buttons is pressed. */
export interface Press {
  action: "approve" | "revoke" | "reload";
  /** These two say what the page showed, which a later review may already have replaced. */
  uri: string;
  fingerprint: string;
}

const STYLE = `
  html { scroll-padding-top: 8em; }
  body { padding: 0; line-height: 1.5; overflow-wrap: anywhere; }
  header, main { padding: 0.75em 1.5em; }
  header {
    position: sticky; top: 0; display: flex; flex-wrap: wrap; gap: 0.5em; align-items: center;
    background: var(--vscode-editor-background); border-bottom: 1px solid var(--vscode-panel-border);
  }
  header p { flex: 1 1 16em; margin: 0; max-height: 6em; overflow-y: auto; font-weight: 600; }
  button {
    padding: 0.4em 1.2em; font: inherit; cursor: pointer;
    border: 1px solid var(--vscode-button-border, transparent); border-radius: 4px;
    color: var(--vscode-button-secondaryForeground); background: var(--vscode-button-secondaryBackground);
  }
  button:hover { background: var(--vscode-button-secondaryHoverBackground); }
  button.primary { color: var(--vscode-button-foreground); background: var(--vscode-button-background); }
  button.primary:hover { background: var(--vscode-button-hoverBackground); }
  button:disabled { opacity: 0.5; cursor: default; }
  button:focus-visible { outline: 1px solid var(--vscode-focusBorder); outline-offset: 2px; }
  h1 { font-size: 1.5em; margin: 0; }
  h2 { font-size: 1.15em; margin: 1.4em 0 0.4em; }
  h3 { font-size: 1em; margin: 1em 0 0.3em; }
  h3:focus { outline: none; }
  p, ul { margin: 0.4em 0; }
  .quiet { color: var(--vscode-descriptionForeground); }
  .warning {
    padding: 0.4em 0.8em; background: var(--vscode-inputValidation-warningBackground);
    border: 1px solid var(--vscode-inputValidation-warningBorder);
  }
  pre {
    margin: 0; padding: 0.6em 0.8em; white-space: pre-wrap; tab-size: 4; overflow: hidden;
    font-family: var(--vscode-editor-font-family); font-size: var(--vscode-editor-font-size);
    background: var(--vscode-textCodeBlock-background); border: 1px solid var(--vscode-panel-border);
  }
  ins, del { display: inline-block; width: 100%; text-decoration: none; }
  ins { background: var(--vscode-diffEditor-insertedTextBackground); }
  del { background: var(--vscode-diffEditor-removedTextBackground); }
  mark {
    color: inherit; background: var(--vscode-inputValidation-warningBackground);
    outline: 1px solid var(--vscode-editorWarning-foreground);
  }`;

const SCRIPT = `
  const editor = acquireVsCodeApi();
  const buttons = document.querySelectorAll("button");
  for (const button of buttons) {
    button.addEventListener("click", () => {
      for (const other of buttons) other.disabled = true;
      const { uri, fingerprint } = document.body.dataset;
      editor.postMessage({ action: button.value, uri, fingerprint });
    });
  }
  const focus = document.getElementById(document.body.dataset.focus);
  focus?.focus();
  focus?.scrollIntoView();`;

/** `refusal` is why the last press had no effect. The page then offers only to show the skill again. */
export function reviewHtml(review: Review, refusal?: string): string {
  const { name, uri, description, effects, warnings, changes, files, focus, fingerprint = "" } = review;
  const nonce = randomUUID();
  const policy = `default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<style nonce="${nonce}">${STYLE}</style></head>
<body data-uri="${escapeHtml(uri)}" data-fingerprint="${escapeHtml(fingerprint)}" data-focus="${focus === undefined ? "" : fileId(focus)}">
<header>${refusal === undefined ? decisionBar(review) : refusalBar(refusal)}</header>
<main><h1>${marked(name)}</h1>
<p class="quiet">${escapeHtml(uri)}</p>
<p>${marked(description)}</p>
${warnings.map((warning) => `<p class="warning">${escapeHtml(warning)}</p>`).join("\n")}
${effects.length > 0 ? `<h2>While it is approved</h2>${list(effects.map(escapeHtml))}` : ""}
${changes ? changesSection(changes) : ""}
<h2>Files</h2>
${files.length > 1 ? list(files.map(({ path }, position) => `<a href="#${fileId(position)}">${marked(path)}</a>`)) : ""}
${files.map(fileSection).join("\n")}
</main><script nonce="${nonce}">${SCRIPT}</script></body></html>`;
}

function decisionBar({ status, approval, fingerprint, files }: Review): string {
  const parts = [`<p>${marked(status)}</p>`];
  if (fingerprint !== undefined) parts.push(button("approve", "Approve"));
  if (files.some(({ content }) => content.kind === "failed")) parts.push(button("reload", "Try Again"));
  if (approval === "approved" || approval === "changed") parts.push(button("revoke", "Revoke"));
  return parts.join("");
}

function refusalBar(refusal: string): string {
  return `<p class="warning" role="alert">${marked(refusal)}</p>${button("reload", "Review Again")}`;
}

function button(action: Press["action"], label: string): string {
  return `<button value="${action}" class="${action === "revoke" ? "" : "primary"}">${label}</button>`;
}

function changesSection({ heading, files }: Changes): string {
  return `<section id="changes"><h2>${escapeHtml(heading)}</h2>${files.map(fileChange).join("\n")}</section>`;
}

function fileChange({ path, summary, diff }: FileChange): string {
  const heading = `<h3>${marked(path)} <span class="quiet">${escapeHtml(summary)}.</span></h3>`;
  return diff === undefined ? heading : `${heading}<pre>${diff.trimEnd().split("\n").map(diffLine).join("\n")}</pre>`;
}

function diffLine(line: string): string {
  if (line.startsWith("+")) return `<ins>${marked(line)}</ins>`;
  if (line.startsWith("-")) return `<del>${marked(line)}</del>`;
  return line.startsWith(" ") ? marked(line) : `<span class="quiet">${marked(line)}</span>`;
}

function fileSection({ path, content: { kind, text } }: ReviewedFile, position: number): string {
  const heading = `<h3 id="${fileId(position)}" tabindex="-1">${marked(path)}</h3>`;
  // HTML drops a line break that follows <pre>, so the text's own first one must not be that one.
  if (kind === "text") return `${heading}<pre>\n${marked(text)}</pre>`;
  return `${heading}<p class="${kind === "failed" ? "warning" : "quiet"}">${marked(text)}</p>`;
}

function fileId(position: number): string {
  return `file-${String(position)}`;
}

function list(items: string[]): string {
  return `<ul>${items.map((item) => `<li>${item}</li>`).join("")}</ul>`;
}

/** Escapes the text, and highlights the codes that stand for invisible characters. */
function marked(text: string): string {
  const pieces = text.split(/((?:<U\+[0-9A-F]{4,6}>)+)/).map(escapeHtml);
  return pieces.map((piece, position) => (position % 2 === 1 ? `<mark>${piece}</mark>` : piece)).join("");
}
