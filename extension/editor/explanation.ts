import type { Explanation, Verdict } from "#core";
import { verdictHeadline } from "../host/wording";
import { link, plain } from "./markdown";

export function explanationMarkdown({ summary, skills }: Explanation): string {
  return [plain(summary), "", ...skills.map(describe)].join("\n");
}

function describe(verdict: Verdict): string {
  return [
    `- **${plain(verdict.name)}** · ${verdictHeadline(verdict)}`,
    plain(verdict.because),
    ...(verdict.remedy ? [`*${plain(verdict.remedy)}*`] : []),
    link(verdict.source, verdict.location),
  ].join("  \n  ");
}
