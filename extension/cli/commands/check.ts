import type { Finding } from "#core";
import type { Knowhow } from "../../host/knowhow";
import { applyRewrite } from "../../host/rewrite";
import { counted, oneLine, thousands } from "../../host/wording";
import { EXIT, type Command } from "../command";
import { print, printJson, problemLine, warn } from "../output";

interface Fixed {
  path: string;
  changes: string[];
}

const check: Command = {
  usage: "check [--strict] [--fix]",
  summary: "Report problems in skills and knowhow.json; --strict fails on warnings, --fix repairs what is mechanical",
  operands: [0, 0],
  options: { strict: { type: "boolean" }, fix: { type: "boolean" } },
  async run({ knowhow, options, json }) {
    const { fixed, failed } = options.fix ? await fixAll(knowhow) : { fixed: [], failed: 0 };
    const problems = await knowhow.run((core) => core.check({}));
    if (json) {
      printJson({ problems, fixed });
    } else {
      print(...fixed.map(({ path, changes }) => oneLine(`${path}: fixed: ${changes.join("; ")}`)));
      print(...problems.map(problemLine), summary(problems, fixed, options.fix === true));
    }
    const fails = failed > 0 || problems.some(({ severity }) => severity === "error" || options.strict);
    return fails ? EXIT.findings : EXIT.success;
  },
};

export const checkCommands: Command[] = [check];

async function fixAll(knowhow: Knowhow): Promise<{ fixed: Fixed[]; failed: number }> {
  const rewrites = await knowhow.run((core) => core.planFixes());
  const fixed: Fixed[] = [];
  for (const rewrite of rewrites) {
    const cause = applyRewrite(rewrite);
    if (cause) warn(`${rewrite.path} was not fixed: ${cause}.`);
    else fixed.push({ path: rewrite.path, changes: rewrite.changes });
  }
  return { fixed, failed: rewrites.length - fixed.length };
}

function summary(problems: Finding[], fixed: Fixed[], hasFixed: boolean): string {
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const fixable = problems.filter(({ fix }) => fix).length;
  const offer = hasFixed
    ? "--fix edits only writable files inside the workspace."
    : `${thousands(fixable)} can be fixed with knowhow check --fix.`;
  return [
    fixed.length > 0 ? `Fixed ${counted(fixed.length, "file")}.` : "",
    problems.length > 0
      ? `${counted(errors, "error")}, ${counted(problems.length - errors, "warning")}.`
      : "No problems.",
    fixable > 0 ? offer : "",
  ]
    .filter(Boolean)
    .join(" ");
}
