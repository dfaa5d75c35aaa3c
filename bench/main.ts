// Prints the tables of docs/performance.md.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { selection } from "../tests/support/datasets";
import { homeEnvironment, removeScratchFolders, ROOT, scratchFolder } from "../tests/support/scratch";
import { measureCold, type Cold } from "./cold";
import { printTable } from "./measure";
import { measureWarm, type Warm } from "./warm";

const SIZES = [50, 1500, 15_000];
const TARGET_SIZE = 1500;
const UNRELATED_FILES = 100_000;

const ms = (time: number): string => `${time.toFixed(time < 100 ? 1 : 0)} ms`;
const ratio = (part: number, whole: number): string => (part / whole).toFixed(2);
const mebibytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

const ROWS: [label: string, target: string, figure: (warm: Warm, cold: Cold) => string][] = [
  ["S: stat every skill file", "", (warm) => ms(warm.stat)],
  ["Long-lived, nothing changed", "2.5 S", (warm) => `${ratio(warm.unchanged, warm.stat)} S`],
  ["Long-lived, after one edit", "3 S", (warm) => `${ratio(warm.edited, warm.statBesideEdits)} S`],
  ["Long-lived, first index", "", (warm) => ms(warm.firstIndex)],
  [
    "WASM memory over the skills' bytes",
    "2",
    (warm) => `${ratio(warm.memory, warm.bytes)} (${mebibytes(warm.memory)})`,
  ],
  ["C: a cold process that does S", "", (_, cold) => ms(cold.stat)],
  ["Cold, nothing changed", "1.75 C", (_, cold) => `${ratio(cold.unchanged, cold.stat)} C`],
  ["Cold, after one edit", "3 C", (_, cold) => `${ratio(cold.edited, cold.statBesideEdits)} C`],
  ["Times faster than MiniSearch, with caches", "3", (_, cold) => ratio(cold.rival, cold.unchanged)],
  ["Times faster than MiniSearch, without", "3", (_, cold) => ratio(cold.rivalUncached, cold.uncached)],
];

function warmInNewProcess(source: string, size: number, unrelatedFiles = 0): Warm {
  const args = [__filename, source, "--warm", JSON.stringify([size, unrelatedFiles])];
  return JSON.parse(execFileSync(process.execPath, args, { env: homeEnvironment(scratchFolder()) }).toString()) as Warm;
}

async function main(): Promise<void> {
  const options = { quick: { type: "boolean" }, warm: { type: "string" } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (!positionals[0] && selection.absent) throw new Error("Name a folder of skills: npm run bench -- FOLDER");
  const source = path.resolve(positionals[0] ?? path.join(selection.unpack(), "skills"));
  if (values.warm) {
    console.log(JSON.stringify(await measureWarm(source, ...(JSON.parse(values.warm) as [number, number]))));
    return;
  }
  console.log(`Node ${process.version}, ${String(cpus().length)} × ${cpus()[0]?.model ?? ""}\n`);
  const results = new Map<number, [Warm, Cold]>();
  for (const size of values.quick ? [TARGET_SIZE] : SIZES) {
    results.set(size, [warmInNewProcess(source, size), await measureCold(source, size)]);
  }
  printTable([
    ["Skills", ...[...results.keys()].map(String), `Target at ${String(TARGET_SIZE)}`],
    ...ROWS.map(([label, target, figure]) => [label, ...[...results.values()].map((pair) => figure(...pair)), target]),
  ]);

  const [small, large] = [results.get(1500), results.get(15_000)];
  if (!small || !large) return;
  const growth = (figure: (warm: Warm, cold: Cold) => number): string => ratio(figure(...large), figure(...small));
  printTable([
    ["From 1,500 to 15,000 skills", "Times"],
    ["S itself", growth((warm) => warm.stat)],
    ["Long-lived, nothing changed", growth((warm) => warm.unchanged)],
    ["Long-lived, after one edit", growth((warm) => warm.edited)],
    ["First index", growth((warm) => warm.firstIndex)],
    ["Cold, nothing changed", growth((_, cold) => cold.unchanged)],
    ["WASM memory", growth((warm) => warm.memory)],
  ]);
  const crowded = warmInNewProcess(source, TARGET_SIZE, UNRELATED_FILES);
  console.log(`With 100,000 unrelated files, a later message takes ${ratio(crowded.unchanged, crowded.stat)} S.\n`);

  const vitest = [path.join(ROOT, "node_modules/vitest/vitest.mjs"), "run", "--project=editor", "--reporter=dot"];
  execFileSync(process.execPath, vitest, {
    cwd: ROOT,
    stdio: "inherit",
    env: { ...process.env, BENCH_SKILLS: source },
  });
}

void main().finally(removeScratchFolders);
