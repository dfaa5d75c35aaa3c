// An explanation as Markdown for chat, and the commands that explanations link to.
import type { Explanation, Verdict } from "#core";
import { verdictHeadline } from "../host/wording";
import { commandLink, link, plain } from "./markdown";
import { REVIEW_COMMAND } from "./servers/review";

export const EXPLAIN_MESSAGE = "knowhow.explainMessage";

const TEACH = { title: "Teach it a phrase", command: "knowhow.teachSkill" };
const REVIEW = { title: "Review it", command: REVIEW_COMMAND };
export const VERDICT_COMMANDS = [TEACH.command, REVIEW.command];

/** The command that would get a skill sent next time, if there is one. It takes the skill's URI. */
export function verdictAction({ teachable, status }: Verdict): { title: string; command: string } | undefined {
  if (teachable) return TEACH;
  return status === "needs-approval" ? REVIEW : undefined;
}

export function explanationMarkdown({ summary, skills, warnings }: Explanation): string {
  return [plain(summary), "", ...warnings.map((warning) => `> ${plain(warning)}\n`), ...skills.map(describe)].join(
    "\n",
  );
}

function describe(verdict: Verdict): string {
  const action = verdictAction(verdict);
  return [
    `- **${plain(verdict.name)}** · ${verdictHeadline(verdict)}`,
    plain(verdict.because),
    ...(verdict.remedy ? [`*${plain(verdict.remedy)}*`] : []),
    ...(action ? [commandLink(action.title, action.command, verdict.uri)] : []),
    link(verdict.source, verdict.location),
  ].join("  \n  ");
}
