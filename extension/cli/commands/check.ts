import { existsSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { CheckRequest, Code, Finding, Rewrite } from "#core";
import { applyRewrite } from "../../host/rewrite";
import { wasm } from "../../host/wasm";
import { counted, oneLine, thousands } from "../../host/wording";
import { annotationLine, formatOf, formatOption } from "../annotations";
import { EXIT, Failure, listOption, type Command, type Invocation } from "../command";
import { printDiff } from "../diff";
import { print, printJson, problemLine, warn } from "../output";
import { startStep } from "../progress";

export const check: Command = {
  usage: "check [PATH]... [--strict] [--fix [--dry-run]] [--ignore CODE]... [--format FORMAT]",
  summary: "Report problems in skills and knowhow.json",
  details:
    "Checks every skill, or those at each PATH. An error means that something was not loaded, and fails the check. " +
    "A warning fails it only with --strict, and a note never does.",
  operands: [0, Infinity],
  options: {
    strict: { type: "boolean", help: "Fail on warnings too" },
    fix: { type: "boolean", help: "Repair what can be repaired without changing a skill's meaning" },
    "dry-run": { type: "boolean", help: "Show what --fix would change, and write nothing" },
    ignore: { type: "string", multiple: true, value: "CODE", help: "Leave out one kind of problem; may be repeated" },
    format: formatOption,
  },
  examples: ["check", "check --fix --dry-run", "check .claude/skills/deploy", "check --strict --ignore overlap"],
  async run(invocation) {
    const { knowhow, options } = invocation;
    const format = formatOf(invocation);
    const ignore = ignoredCodes(invocation);
    await knowhow.refresh();
    const { locations, hasMissed } = await requestedFiles(invocation);
    const request: CheckRequest = { locations, ignore };
    const isDryRun = options["dry-run"] === true;

    startStep("Looking for repairs");
    const planned = options.fix || isDryRun ? await knowhow.runUnrefreshed((core) => core.planFixes(request)) : [];
    const fixed = isDryRun ? [] : planned.filter(apply);
    if (fixed.length > 0) await knowhow.refresh();
    startStep("Checking");
    const problems = await knowhow.runUnrefreshed((core) => core.check(request));

    if (format === "json") {
      printJson({ problems, fixed: fixed.map(brief), wouldFix: isDryRun ? planned.map(brief) : undefined });
    } else {
      if (isDryRun) planned.forEach(printDiff);
      const lines = [
        ...fixed.map(({ path, changes }) => oneLine(`${path}: fixed: ${changes.join("; ")}`)),
        ...problems.map(format === "github" ? annotation : problemLine),
        summary(problems, isDryRun ? planned : fixed, isDryRun ? "dry-run" : options.fix ? "fix" : "check"),
      ];
      print(lines.join("\n"));
    }
    const fails = ({ severity }: Finding) => severity === "error" || (severity === "warning" && options.strict);
    const hasUnwritten = !isDryRun && fixed.length < planned.length;
    return hasMissed || hasUnwritten || problems.some(fails) ? EXIT.findings : EXIT.success;
  },
};

function ignoredCodes(invocation: Invocation): Code[] {
  const names = listOption(invocation, "ignore").flatMap((typed) => typed.split(/[,\s]+/).filter(Boolean));
  return names.map((name) => {
    const code = wasm().parseCode(name);
    if ("Err" in code) throw new Failure(code.Err, EXIT.misuse);
    return code.Ok;
  });
}

/** Other files are passed over in silence, since a pre-commit hook gives every file that changed. */
async function requestedFiles(invocation: Invocation): Promise<{ locations?: string[]; hasMissed: boolean }> {
  const { knowhow, operands, options, folders } = invocation;
  if (operands.length === 0) return { hasMissed: false };
  const paths = operands.map((typed) => {
    const bases = options.directory ? [...folders, "."] : ["."];
    const path = bases.map((base) => resolve(base, typed)).find(existsSync);
    if (!path) throw new Failure(`${typed}: no such file or folder.`, EXIT.misuse);
    return path;
  });
  const { locations, matched } = await knowhow.runUnrefreshed((core) => core.checkTargetsAt(paths));
  const isMeantAsSkill = (path: string) => /^skill\.md$/i.test(basename(path)) || statSync(path).isDirectory();
  const missed = operands.filter((_, at) => !matched[at] && isMeantAsSkill(paths[at] ?? ""));
  for (const typed of missed) {
    warn(`${typed} was not checked: no skill under a root is there. To add skills outside the roots: knowhow init`);
  }
  return { locations, hasMissed: missed.length > 0 };
}

function apply(rewrite: Rewrite): boolean {
  const cause = applyRewrite(rewrite);
  if (cause) warn(`${rewrite.path} was not fixed: ${cause}.`);
  return !cause;
}

function brief({ path, changes }: Rewrite): { path: string; changes: string[] } {
  return { path, changes };
}

function annotation(finding: Finding): string {
  return annotationLine({ ...finding, title: `knowhow: ${finding.code}` });
}

function summary(problems: Finding[], rewrites: Rewrite[], mode: "check" | "fix" | "dry-run"): string {
  const count = (wanted: string) => problems.filter(({ severity }) => severity === wanted).length;
  const [errors, warnings, notes] = [count("error"), count("warning"), count("note")];
  const fixable = problems.filter(({ fix }) => fix).length;
  const files = counted(rewrites.length, "file");

  const sentences = [];
  if (mode === "dry-run") sentences.push(`Would fix ${files}; nothing was written.`);
  else if (rewrites.length > 0) sentences.push(`Fixed ${files}.`);
  const noted = notes > 0 ? `, ${counted(notes, "note")}` : "";
  if (errors + warnings > 0) sentences.push(`${counted(errors, "error")}, ${counted(warnings, "warning")}${noted}.`);
  else sentences.push(notes > 0 ? `No errors or warnings${noted}.` : "No problems.");
  if (fixable > 0 && mode === "check") sentences.push(`${thousands(fixable)} can be fixed with knowhow check --fix.`);
  if (fixable > 0 && mode === "fix") sentences.push("--fix edits only writable files inside the workspace.");
  return sentences.join(" ");
}
