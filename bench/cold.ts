// A new process for each message, as the prompt hook is run.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { homeEnvironment, ROOT, scratchFolder } from "../tests/support/scratch";
import { makeLibrary } from "./library";
import { MESSAGE, race, SETTLE_MS, type Contender } from "./measure";

const ROUNDS = 61;
const SLOW_ROUNDS = 3;
const STAT_PROGRAM = `const fs = require("fs"); for (const file of require("./files.json")) fs.statSync(file);`;

export type Cold = Record<
  "stat" | "unchanged" | "rival" | "statBesideEdits" | "edited" | "uncached" | "rivalUncached",
  number
>;

export async function measureCold(source: string, size: number): Promise<Cold> {
  const library = makeLibrary(source, size);
  const home = scratchFolder({ "stat.js": STAT_PROGRAM, "files.json": JSON.stringify(library.files) });
  const rivalCache = path.join(home, "minisearch.json");
  const node = (...args: string[]): Contender => ({
    run: () => execFileSync(process.execPath, args, { cwd: library.folder, env: homeEnvironment(home), stdio: "pipe" }),
  });
  const without = (cache: string, contender: Contender): Contender => ({
    ...contender,
    prepare: () => {
      rmSync(cache, { recursive: true, force: true });
    },
  });
  const stat = node(path.join(home, "stat.js"));
  const knowhow = node(path.join(ROOT, "dist/cli.js"), "prompt", MESSAGE);
  const rival = node(path.join(ROOT, "bench/minisearch.cjs"), ".claude/skills", MESSAGE, rivalCache);
  await sleep(SETTLE_MS);

  const uncached = without(path.join(home, ".cache"), knowhow);
  return {
    ...(await race(size > 1500 ? 1 : SLOW_ROUNDS, { uncached, rivalUncached: without(rivalCache, rival) })),
    ...(await race(SLOW_ROUNDS, { rival })),
    ...(await race(ROUNDS, { stat, unchanged: knowhow })),
    ...(await race(ROUNDS, { statBesideEdits: stat, edited: { ...knowhow, prepare: library.edit } })),
  };
}
