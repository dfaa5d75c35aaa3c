import type { Explanation, Verdict } from "#core";
import { newestOutcome } from "../../host/hook/outcome";
import { wasm } from "../../host/wasm";
import { oneLine, timeAgo, verdictHeadline } from "../../host/wording";
import { EXIT, Failure, type Command, type Invocation } from "../command";
import { messageOf, messageOptions } from "../message";
import { print, printJson } from "../output";
import { listUnlisted } from "./servers";

export const why: Command = {
  usage: "why (MESSAGE [--file PATH]... [--budget TOKENS] | --last) [SKILL]",
  summary: "Say what a message gets or misses, why, and what would change it",
  details: "Explains the skills that are sent or offered and the nearest misses, or only SKILL.",
  operands: [0, 2],
  options: {
    last: { type: "boolean", help: "Explain the last real message in this workspace, from any agent's hook" },
    ...messageOptions,
  },
  examples: ['why "ship it"', 'why "ship it" deploy', "why --last"],
  async run(invocation) {
    const { operands, options } = invocation;
    const isMisused = options.last ? operands.length > 1 || options.file || options.budget : operands.length === 0;
    if (isMisused) throw new Failure(`Usage: knowhow ${this.usage}`, EXIT.misuse);
    if (options.last) explainLast(invocation);
    else await explainMessage(invocation);
    return EXIT.success;
  },
};

async function explainMessage(invocation: Invocation): Promise<void> {
  const { knowhow, operands, json } = invocation;
  const [message, skill] = [messageOf(invocation), operands[1]];
  await listUnlisted(invocation);
  const explanation = await knowhow.runUnrefreshed((core) => core.explain(message, skill));
  const isAboutKnownSkill = skill !== undefined && "Ok" in explanation;
  const outside = isAboutKnownSkill ? undefined : await knowhow.runUnrefreshed((core) => core.outsideRoots());
  if ("Err" in explanation) throw new Failure(`${explanation.Err} ${outside?.message ?? ""}`, EXIT.findings);
  if (json) printJson({ ...explanation.Ok, outsideRoots: outside });
  else print(describe(explanation.Ok, [...explanation.Ok.warnings, ...(outside ? [outside.message] : [])]));
}

/** The hook stores its explanation and none of the message's words, so the message cannot be tried again. */
function explainLast({ folders, operands: [skill], json }: Invocation): void {
  const outcome = newestOutcome(wasm().snapshotName(folders));
  if (outcome.kind === "not-run") {
    throw new Failure(
      "No agent's hook has answered a message in this workspace yet. See knowhow status.",
      EXIT.findings,
    );
  }
  const when = timeAgo(outcome.time);
  if (outcome.kind === "failed") {
    const failure = `The last message, ${when}, got no skills, because the ${outcome.host} hook failed`;
    throw new Failure(`${failure}: ${outcome.cause} The log is ${outcome.log}`, EXIT.findings);
  }

  const { host, agent, time, message } = outcome;
  const skills = message.explanation.skills.filter(({ name, uri }) => [undefined, name, uri].includes(skill));
  if (skill !== undefined && skills.length === 0) {
    const cause = `${skill} was not sent or offered with the last message, and was not among its best matches.`;
    throw new Failure(`${cause} For the reason, give the message: knowhow why MESSAGE ${skill}`, EXIT.findings);
  }
  const explanation = { ...message.explanation, skills };
  const notices = message.notices.filter(({ kind }) => kind !== "overflow");
  if (json) printJson({ ...explanation, host, agent, time: new Date(time).toISOString(), notices });
  else {
    const remarks = notices.map((notice) => notice.message);
    print(`The last message was in ${oneLine(agent)}, ${when}.`, describe(explanation, remarks));
  }
}

function describe({ summary, skills }: Explanation, remarks: string[]): string {
  // The advice for one near miss goes for them all.
  const firstMiss = skills.find(({ teachable }) => teachable);
  const described = skills.map((skill) => describeSkill(skill, !skill.teachable || skill === firstMiss));
  return [summary, ...described, ...remarks.map((remark) => oneLine(remark))].join("\n\n");
}

function describeSkill(verdict: Verdict, showsRemedy: boolean): string {
  const details = [verdict.source, verdict.because, ...(showsRemedy && verdict.remedy ? [verdict.remedy] : [])];
  const headline = `${oneLine(verdict.name)}: ${verdictHeadline(verdict)}`;
  return [headline, ...details.map((line) => `  ${oneLine(line)}`)].join("\n");
}
