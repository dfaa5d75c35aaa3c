// The report's page. Its frame is written once. The extension then fills its regions, and refills them after any change.
import { randomUUID } from "node:crypto";
import { counted } from "../../host/wording";
import { lists } from "./lists";
import type { Regions, ReportData, View } from "./model";
import { blank, overview } from "./overview";
import { button, foreign, longDate } from "./parts";
import { SCRIPT } from "./script";
import { STYLE } from "./style";

const PERIODS = [7, 30, 90, undefined];

export function frameHtml(): string {
  const nonce = randomUUID();
  const policy = `default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'; base-uri 'none'; form-action 'none'`;
  const periods = PERIODS.map((days) => {
    const input = `<input type="radio" name="days" value="${String(days ?? "")}"${days === undefined ? " checked" : ""}>`;
    return `<label>${input}${days === undefined ? "All" : counted(days, "day")}</label>`;
  });
  return `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>Library Report</title>
<meta http-equiv="Content-Security-Policy" content="${policy}">
<style nonce="${nonce}">${STYLE}</style></head><body><main>
<header><div><h1>Library Report</h1><p id="subtitle">Reading the library…</p></div>
<div class="periods" role="radiogroup" aria-label="Period">${periods.join("")}</div></header>
<div id="overview"></div>
<div class="toolbar"><nav id="contents" aria-label="Lists"></nav>
<input id="filter" type="search" placeholder="Filter skills" aria-label="Filter skills" spellcheck="false"></div>
<div id="lists"></div>
<footer>The record stays on this machine, and holds no word of any message.
${button("Clear Record…", { kind: "clear" }, { style: "link" })}</footer>
</main><div id="toast" role="status"></div><div id="announcement" role="status" class="unseen"></div>
<script nonce="${nonce}">${SCRIPT}</script></body></html>`;
}

export function regions(data: ReportData, view: View): Regions {
  const [first] = data.usage.days;
  const since = first && view.days === undefined ? ` · recorded since ${longDate(first.date)}` : "";
  const { matches, ...listed } = lists(data, view);
  return {
    subtitle: counted(data.skills.length, "skill") + since,
    overview: overview(data, view),
    ...listed,
    announcement: view.filter.trim() ? counted(matches, "matching row") : "",
  };
}

export function failureRegions(cause: string): Regions {
  const retry = button("Try Again", { kind: "retry" }, { style: "secondary" });
  return {
    subtitle: "",
    overview: blank("The report could not be made", foreign(cause), retry),
    contents: "",
    lists: "",
  };
}

/** Says that a skill is disabled. Its row may have gone, so this offers the way back. */
export function disabledToast(name: string, uri: string): string {
  const undo = button(
    "Undo",
    { kind: "skill", action: "enable", uri },
    { style: "link", label: `Undo: enable ${name}` },
  );
  return `<span>Disabled <b>${foreign(name)}</b>.</span>${undo}<button class="quiet" data-dismiss>Dismiss</button>`;
}
