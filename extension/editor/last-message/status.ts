// What the status bar says in each state.
import type { Verdict } from "#core";
import { counted, thousands } from "../../host/wording";
import { plain } from "../markdown";
import type { Answered, ChatState } from "./tracker";
import { advice, byState, clockTime, whichMessage, type StateGroup } from "./wording";

const MAX_NAMES_IN_TOOLTIP = 8;

export function statusText(state: ChatState): string {
  switch (state.kind) {
    case "answered":
      return `$(book) ${counts(state)} · ${counted(state.message.explanation.tokens, "token")} · ${clockTime(state.time)}`;
    case "failed":
      return "$(warning) Skills: hook failed";
    case "blocked":
      return "$(warning) Skills: hook blocked";
    case "not-run":
      return "$(book) Skills: hook not run yet";
    case "untrusted":
    case "off":
      return "$(book) Skills: off";
  }
}

export function tooltipMarkdown(state: ChatState): string {
  if (state.kind !== "answered") return plain(advice(state));
  const lines = given(state).map(({ label, skills }) => `- **${label}:** ${names(skills)}`);
  const { summary } = state.message.explanation;
  return [`**${plain(whichMessage(state))}**`, plain(summary), lines.join("\n"), "Click to see why."].join("\n\n");
}

/** Such as "2 skills sent, 1 pointed to". */
function counts(state: Answered): string {
  const parts = given(state).map(({ label, skills: { length } }, position) => {
    return `${position === 0 ? counted(length, "skill") : thousands(length)} ${label.toLowerCase()}`;
  });
  return parts.join(", ") || "No skill sent";
}

function given({ message }: Answered): StateGroup[] {
  return byState(message.explanation.skills).filter(({ presence }) => presence !== "absent");
}

function names(skills: Verdict[]): string {
  const shown = skills.slice(0, MAX_NAMES_IN_TOOLTIP).map(({ name }) => plain(name));
  const rest = skills.length - shown.length;
  return shown.join(", ") + (rest > 0 ? ` and ${counted(rest, "other")}` : "");
}
