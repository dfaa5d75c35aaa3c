// pin, unpin, disable and enable: each edits a list in knowhow.json, as the editor's action of that name does.
import type { Change } from "#core";
import type { Knowhow } from "../../host/knowhow";
import { applyRewrite } from "../../host/rewrite";
import { oneLine } from "../../host/wording";
import { EXIT, type Command } from "../command";
import { print, printJson, warn } from "../output";

/** What became of one skill that was named. */
interface Outcome {
  skill: string;
  /** The files that were edited, each with what was done to it. */
  changed: { path: string; changes: string[] }[];
  /** When each skill of that name is sent now. */
  now: { name: string; source: string; applies: string }[];
  warning?: string;
  error?: string;
}

const WHICH_FILE =
  "A workspace's skill is listed in the workspace's knowhow.json, which you can commit. A personal skill, or a " +
  "plugin's or a server's, is listed in your own.";

export const switchCommands: Command[] = [
  command("pin", "Send a skill with every message", WHICH_FILE),
  command("unpin", "Send a pinned skill only when it matches again"),
  command("disable", "Never send or load a skill", WHICH_FILE),
  command("enable", "Switch a disabled skill on again"),
];

function command(change: Change, summary: string, details?: string): Command {
  return {
    usage: `${change} NAME|URI...`,
    summary,
    details,
    operands: [1, Infinity],
    examples: [`${change} house-style`],
    async run({ knowhow, operands, json }) {
      const outcomes: Outcome[] = [];
      for (const skill of operands) outcomes.push(await carryOut(knowhow, skill, change));
      if (json) printJson({ skills: outcomes });
      for (const outcome of outcomes) {
        if (!json) print(...describe(outcome));
        const remark = outcome.error ?? outcome.warning;
        if (remark) warn(remark);
      }
      return outcomes.some(({ error }) => error) ? EXIT.findings : EXIT.success;
    },
  };
}

async function carryOut(knowhow: Knowhow, skill: string, change: Change): Promise<Outcome> {
  const outcome: Outcome = { skill, changed: [], now: [] };
  const plan = await knowhow.run((core) => core.planChange(skill, change));
  if ("Err" in plan) return { ...outcome, error: plan.Err.message };
  // Asked first, because a disabled skill may give up its name to another.
  const warning = change === "disable" ? await knowhow.runUnrefreshed((core) => core.stillOffered(skill)) : undefined;
  for (const rewrite of plan.Ok) {
    const cause = applyRewrite(rewrite);
    if (cause) return { ...outcome, error: `${rewrite.path} was not changed: ${cause}.` };
    outcome.changed.push({ path: rewrite.path, changes: rewrite.changes });
  }
  const { skills } = await knowhow.run((core) => core.catalog(skill));
  const namesakes = skills.filter(({ name, uri }) => name === skill || uri === skill);
  const now = namesakes.map(({ name, label, applies }) => ({ name, source: label, applies }));
  return { ...outcome, now, warning: warning ?? undefined };
}

function describe({ changed, now, error }: Outcome): string[] {
  const lines = changed.map(({ path, changes }) => `Changed ${path}: ${changes.join("; ")}.`);
  if (lines.length === 0 && !error) lines.push("Nothing to change.");
  return [...lines, ...now.map(({ name, source, applies }) => `${name} (${source}): ${applies}`)].map((line) =>
    oneLine(line),
  );
}
