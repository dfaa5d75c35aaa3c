import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Evaluation, TestResult } from "#core";
import { causeOf, disk } from "../../host/disk";
import { hookHosts } from "../../host/hook/hosts";
import { Knowhow } from "../../host/knowhow";
import { describeWorkspace } from "../../host/places";
import { counted, oneLine, thousands } from "../../host/wording";
import { annotationLine, formatOf, formatOption } from "../annotations";
import { EXIT, Failure, numberOption, type Command } from "../command";
import { unknownWord } from "../mistakes";
import { print, warn } from "../output";
import { startStep, withProgress } from "../progress";
import { listUnlisted } from "./servers";

const MAX_QUERY_LENGTH = 100;
const MAX_NAMES_SHOWN = 20;

export const evaluate: Command = {
  usage: "eval FILE [--host AGENT] [--personal] [--min-pass PERCENT] [--format FORMAT]",
  summary: "Test that sample messages get the right skills",
  details:
    'FILE has one test on each line, such as {"query": "ship it", "gold": ["deploy"], "not": ["rollback"]}. ' +
    'With "gold": [], no skill may match. "turns": [...] gives the messages of a conversation.',
  operands: [1, 1],
  options: {
    host: { type: "string", value: "AGENT", help: "Test what that agent's hook would deliver, such as claude" },
    personal: { type: "boolean", help: "Include your personal skills and settings, which CI does not have" },
    "min-pass": { type: "string", value: "PERCENT", help: "Fail only if fewer tests pass; the default is 100" },
    format: formatOption,
  },
  examples: ["eval skills.test.jsonl", "eval skills.test.jsonl --host claude --min-pass 90"],
  async run(invocation) {
    const { operands, options, folders } = invocation;
    const file = operands[0] ?? "";
    const format = formatOf(invocation);
    const minPercent = numberOption(invocation, "min-pass", 100) ?? 100;
    const host = options.host as string | undefined;
    const hosts = hookHosts([]).map(({ id }) => id);
    if (host !== undefined && !hosts.includes(host)) throw new Failure(unknownWord("agent", host, hosts), EXIT.misuse);
    const tests = readTests(file);
    const knowhow = options.personal ? invocation.knowhow : openWithoutPersonal(folders);
    await listUnlisted({ ...invocation, knowhow });
    startStep("Running tests");
    const evaluation = await knowhow.runUnrefreshed((core) => core.evaluate(tests, minPercent, host));
    if ("Err" in evaluation) throw new Failure(`${file}: ${evaluation.Err}`, EXIT.misuse);

    const { results, passed } = evaluation.Ok;
    if (format === "json") {
      const fields = ["id", "ranked", "injected", "miss", "onlySentWhole"] as const;
      const line = (result: TestResult) => JSON.stringify(Object.fromEntries(fields.map((key) => [key, result[key]])));
      print(results.map(line).join("\n"));
      closingLines(evaluation.Ok).forEach(warn);
    } else {
      const describe = format === "github" ? (result: TestResult) => annotate(file, result) : describeMiss;
      print([...results.filter(({ miss }) => miss).map(describe), ...closingLines(evaluation.Ok)].join("\n"));
    }
    return passed ? EXIT.success : EXIT.findings;
  },
};

/** Nothing saves this library, so the cache keeps the one that the hook needs. */
function openWithoutPersonal(folders: string[]): Knowhow {
  const workspace = () => ({ ...describeWorkspace(folders, true), withoutPersonal: true });
  return new Knowhow({ workspace, files: withProgress(disk) });
}

function readTests(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new Failure(`${file} cannot be read: ${causeOf(error)}.`, EXIT.misuse);
  }
}

function labelOf({ id, line }: TestResult): string {
  if (id === line) return `line ${String(line)}`;
  return typeof id === "string" ? id : JSON.stringify(id);
}

function describeMiss(result: TestResult): string {
  return `${oneLine(labelOf(result))}: ${oneLine(result.query, MAX_QUERY_LENGTH)}\n  ${oneLine(result.miss ?? "")}\n`;
}

function annotate(path: string, { line, query, miss = "" }: TestResult): string {
  const title = oneLine(query, MAX_QUERY_LENGTH);
  return annotationLine({ severity: "error", location: resolve(path), path, line, title, message: miss });
}

function closingLines({ results, untested, summary }: Evaluation): string[] {
  const lines = [];
  const lucky = results.filter(({ onlySentWhole }) => onlySentWhole).map(labelOf);
  if (lucky.length > 0) {
    lines.push(`${counted(lucky.length, "test")} passed only because the library is sent whole: ${some(lucky)}.`);
  }
  if (untested.length > 0) lines.push(`${counted(untested.length, "skill")} with no test: ${some(untested)}.`);
  return [...lines, summary].map((line) => oneLine(line));
}

function some(names: string[]): string {
  const more = names.length > MAX_NAMES_SHOWN ? ` and ${thousands(names.length - MAX_NAMES_SHOWN)} more` : "";
  return names.slice(0, MAX_NAMES_SHOWN).join(", ") + more;
}
