// Prints the figures of docs/ranking.md: what the built command gives messages whose right skill is known.
import { readFileSync } from "node:fs";
import path from "node:path";
import type { Prompt } from "#core";
import { knowhow } from "../tests/support/cli";
import { corpus } from "../tests/support/datasets";
import { removeScratchFolders, ROOT, scratchFolder, writeFiles } from "../tests/support/scratch";
import { printTable } from "./measure";

const DATA = path.join(ROOT, "bench/held-out");
const KINDS = ["terse", "pasted", "none"] as const;

/** A message to one repository. Any one skill in `gold` is right. */
interface Sample {
  repo: string;
  query: string;
  gold: string[];
  kind: (typeof KINDS)[number];
}

interface Result {
  kind: Sample["kind"];
  right: boolean;
  reached: boolean;
  wrong: boolean;
  tokens: number;
}

function readJson(name: string): Record<string, unknown> {
  return JSON.parse(readFileSync(path.join(DATA, name), "utf8")) as Record<string, unknown>;
}

function judge({ kind, gold }: Sample, { injected, listed, tokens }: Prompt): Result {
  const isGold = ({ name }: { name: string }): boolean => gold.includes(name);
  const right = injected.some(isGold);
  const wrong = injected.some((skill) => skill.reason !== "pinned" && !isGold(skill));
  return { kind, right, reached: right || listed.some(isGold), wrong, tokens };
}

async function measure(top: string, samples: Sample[], triggers: Record<string, unknown>): Promise<Result[]> {
  const [roots, home] = [readJson("roots.json"), scratchFolder({}, "home")];
  const results: Result[] = [];
  for (const repo of new Set(samples.map((sample) => sample.repo))) {
    const cwd = path.join(top, repo);
    writeFiles(cwd, { "knowhow.json": JSON.stringify({ roots: roots[repo] ?? [], sendAll: false }) });
    // As a user would save a model's answer, so phrases that `teach` refuses do not count.
    const stdin = JSON.stringify(triggers[repo]);
    if (repo in triggers) await knowhow(["teach", "--config", "--from", "-"], { cwd, home, stdin });
    for (const sample of samples.filter((it) => it.repo === repo)) {
      const { stdout } = await knowhow(["prompt", "--json", "--", sample.query], { cwd, home });
      results.push(judge(sample, JSON.parse(stdout) as Prompt));
    }
  }
  return results;
}

function rows(label: string, results: Result[]): string[][] {
  return KINDS.map((kind) => {
    const ofKind = results.filter((result) => result.kind === kind);
    const mean = (value: (result: Result) => number): number =>
      ofKind.reduce((sum, result) => sum + value(result), 0) / ofKind.length;
    const percent = (key: "right" | "reached" | "wrong"): string =>
      kind === "none" && key !== "wrong" ? "" : mean((result) => 100 * Number(result[key])).toFixed(0);
    const tokens = mean((result) => result.tokens).toFixed(0);
    return [`${kind}${label}`, String(ofKind.length), percent("right"), percent("reached"), percent("wrong"), tokens];
  });
}

async function main(): Promise<void> {
  if (corpus.absent) throw new Error("Set KNOWHOW_TEST_DATA to a folder that holds the real repositories.");
  const lines = readFileSync(path.join(DATA, "messages.jsonl"), "utf8").trim().split("\n");
  const samples = lines.map((line) => JSON.parse(line) as Sample);
  const top = corpus.unpack();
  printTable([
    ["Messages", "Count", "Right", "Reached", "Wrong", "Tokens"],
    ...rows("", await measure(top, samples, {})),
    ...rows(", with triggers", await measure(top, samples, readJson("triggers.json"))),
  ]);
}

void main().finally(removeScratchFolders);
