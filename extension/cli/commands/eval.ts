import { readFileSync } from "node:fs";
import type { TestResult } from "#core";
import { causeOf } from "../../host/disk";
import { oneLine } from "../../host/wording";
import { EXIT, Failure, numberOption, type Command } from "../command";
import { print, warn } from "../output";
import { listUnlisted } from "./servers";

const MAX_QUERY_LENGTH = 100;

export const evaluate: Command = {
  usage: "eval FILE [--min-pass PERCENT]",
  summary: "Run trigger tests, and fail if too few pass",
  operands: [1, 1],
  options: { "min-pass": { type: "string" } },
  async run(invocation) {
    const file = invocation.operands[0] ?? "";
    const minPercent = numberOption(invocation, "min-pass", 100) ?? 100;
    const tests = readTests(file);
    await listUnlisted(invocation);
    const evaluation = await invocation.knowhow.runUnrefreshed((core) => core.evaluate(tests, minPercent));
    if ("Err" in evaluation) throw new Failure(`${file}: ${evaluation.Err}`, EXIT.misuse);
    const { results, summary, passed } = evaluation.Ok;
    if (invocation.json) {
      print(results.map(({ id, ranked, injected, miss }) => JSON.stringify({ id, ranked, injected, miss })).join("\n"));
      warn(summary);
    } else {
      print([...results.flatMap(describeMiss), summary].join("\n"));
    }
    return passed ? EXIT.success : EXIT.findings;
  },
};

function readTests(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new Failure(`${file} cannot be read: ${causeOf(error)}.`, EXIT.misuse);
  }
}

function describeMiss({ id, query, miss }: TestResult): string[] {
  if (!miss) return [];
  const label = typeof id === "string" ? id : JSON.stringify(id);
  return [`${oneLine(label)}: ${oneLine(query, MAX_QUERY_LENGTH)}`, `  ${oneLine(miss)}`, ""];
}
