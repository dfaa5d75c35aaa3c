// Prints the tables of docs/performance.md.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { selection } from "../tests/support/datasets";
import { removeScratchFolders, ROOT } from "../tests/support/scratch";
import { commands, peer } from "./commands";
import { hookAfterEdit, idleToolHook, promptHooks } from "./hooks";
import { makeLibrary } from "./library";
import { measureLive, type Live } from "./live";
import { printTable, race, SETTLE_MS, type Contender } from "./measure";
import { CLI, Machine } from "./processes";

const SIZES = [50, 1500, 15_000];
const TARGET_SIZE = 1500;
const ROUNDS = { hooks: 31, commands: 5, peer: 1 };
const ROUNDS_WHEN_LARGE = { hooks: 9, commands: 3, peer: 1 };

/** The figures for one size of library, by the label of their row. */
type Column = Map<string, string>;

const ms = (time: number): string => `${Math.round(time).toLocaleString("en")} ms`;
const ratio = (part: number, whole: number): string => (part / whole).toFixed(part < 10 * whole ? 2 : 0);

/** Each contender's time as a multiple of C, which is measured in the same rounds. */
async function inUnitsOfC(machine: Machine, rounds: number, contenders: Record<string, Contender>): Promise<Column> {
  const { c = NaN, ...times }: Record<string, number> = await race(rounds, { c: machine.stat, ...contenders });
  return new Map(Object.entries(times).map(([label, time]) => [label, `${ratio(time, c)} C, ${ms(time)}`]));
}

async function measure(source: string, size: number): Promise<Column> {
  const rounds = size > TARGET_SIZE ? ROUNDS_WHEN_LARGE : ROUNDS;
  const machine = new Machine(makeLibrary(source, size));
  const hooks = promptHooks(machine);
  const typed = commands(machine);
  await sleep(SETTLE_MS);
  for (const user of hooks.machines) user.node([CLI, "list"]);

  const idle = await race(rounds.hooks, { c: machine.stat, bare: machine.bare, tool: idleToolHook(machine) });
  const column: Column = new Map([
    ["C", ms(idle.c)],
    ...(await inUnitsOfC(machine, rounds.hooks, hooks.contenders)),
    ["A tool's hook with nothing to add, in bare Node starts", `${ratio(idle.tool, idle.bare)}, ${ms(idle.tool)}`],
    ...(await inUnitsOfC(machine, rounds.commands, typed)),
  ]);

  const { cached, ...uncached } = peer(machine);
  const first = await race(rounds.peer, uncached);
  const later = await race(rounds.commands, { cached, hook: Object.values(hooks.contenders)[0] ?? cached });
  column.set("The first index", ms(first.knowhowUncached));
  column.set("MiniSearch's first index, in Knowhow's", ratio(first.uncached, first.knowhowUncached));
  column.set("MiniSearch with its cache, in `hook copilot`s", ratio(later.cached, later.hook));

  const live = JSON.parse(machine.node([__filename, "--live", machine.library.folder])) as Live;
  column.set("A message in a long-lived process", `${live.message.toFixed(1)} ms`);
  column.set("That process's memory", `${(live.memory / 2 ** 20).toFixed(0)} MiB`);
  // Last, since a file that was just edited is read again for a while.
  const edited = await inUnitsOfC(machine, rounds.hooks, { "`hook copilot`, after an edit": hookAfterEdit(machine) });
  return new Map([...column, ...edited]);
}

function measureInEditor(source: string): void {
  const vitest = [path.join(ROOT, "node_modules/vitest/vitest.mjs"), "run", "--project=editor", "--reporter=dot"];
  const env = { ...process.env, BENCH_SKILLS: source };
  execFileSync(process.execPath, vitest, { cwd: ROOT, stdio: "inherit", env });
}

async function main(): Promise<void> {
  const options = { quick: { type: "boolean" }, live: { type: "string" } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (values.live) {
    console.log(JSON.stringify(await measureLive(values.live)));
    return;
  }
  if (!positionals[0] && selection.absent) throw new Error("Name a folder of skills: npm run bench -- FOLDER");
  const source = path.resolve(positionals[0] ?? path.join(selection.unpack(), "skills"));
  console.log(`Node ${process.version}, ${String(cpus().length)} × ${cpus()[0]?.model ?? ""}\n`);
  const sizes = values.quick ? [TARGET_SIZE] : SIZES;
  const columns: Column[] = [];
  for (const size of sizes) columns.push(await measure(source, size));
  const labels = [...(columns[0]?.keys() ?? [])];
  printTable([
    ["Skills", ...sizes.map((size) => size.toLocaleString("en"))],
    ...labels.map((label) => [label, ...columns.map((column) => column.get(label) ?? "")]),
  ]);
  if (!values.quick) measureInEditor(source);
}

void main().finally(removeScratchFolders);
