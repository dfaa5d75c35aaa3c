import type { Verdict } from "#core";
import { oneLine, verdictHeadline } from "../../host/wording";
import { EXIT, granted, type Command } from "../command";
import { messageOf, messageOptions } from "../message";
import { print, printJson } from "../output";
import { listUnlisted } from "./servers";

export const why: Command = {
  usage: "why MESSAGE [SKILL] [--file PATH]... [--budget N]",
  summary: "Say what a message gets or misses, why, and what would change it",
  operands: [1, 2],
  options: messageOptions,
  async run(invocation) {
    const message = messageOf(invocation);
    await listUnlisted(invocation);
    const explanation = granted(
      await invocation.knowhow.runUnrefreshed((core) => core.explain(message, invocation.operands[1])),
    );
    if (invocation.json) printJson(explanation);
    else print(explanation.summary, ...explanation.skills.flatMap(describe));
    return EXIT.success;
  },
};

function describe(verdict: Verdict): string[] {
  const details = [verdict.source, verdict.because, ...(verdict.remedy ? [verdict.remedy] : [])];
  return ["", `${oneLine(verdict.name)}: ${verdictHeadline(verdict)}`, ...details.map((line) => `  ${oneLine(line)}`)];
}
