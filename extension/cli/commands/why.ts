import type { Verdict } from "#core";
import { oneLine, verdictHeadline } from "../../host/wording";
import { EXIT, Failure, type Command } from "../command";
import { messageOf, messageOptions } from "../message";
import { print, printJson } from "../output";
import { listUnlisted } from "./servers";

export const why: Command = {
  usage: "why MESSAGE [SKILL] [--file PATH]... [--budget TOKENS]",
  summary: "Say what a message gets or misses, why, and what would change it",
  operands: [1, 2],
  options: messageOptions,
  examples: ['why "ship it"', 'why "ship it" deploy'],
  async run(invocation) {
    const message = messageOf(invocation);
    await listUnlisted(invocation);
    const { knowhow, operands, json } = invocation;
    const explanation = await knowhow.runUnrefreshed((core) => core.explain(message, operands[1]));
    const isAboutKnownSkill = operands[1] !== undefined && "Ok" in explanation;
    const outside = isAboutKnownSkill ? undefined : await knowhow.runUnrefreshed((core) => core.outsideRoots());
    if ("Err" in explanation) throw new Failure(`${explanation.Err} ${outside?.message ?? ""}`, EXIT.findings);
    const { summary, skills } = explanation.Ok;
    if (json) printJson({ ...explanation.Ok, outsideRoots: outside });
    else print([summary, ...skills.flatMap(describe), ...(outside ? ["", oneLine(outside.message)] : [])].join("\n"));
    return EXIT.success;
  },
};

function describe(verdict: Verdict): string[] {
  const details = [verdict.source, verdict.because, ...(verdict.remedy ? [verdict.remedy] : [])];
  return ["", `${oneLine(verdict.name)}: ${verdictHeadline(verdict)}`, ...details.map((line) => `  ${oneLine(line)}`)];
}
