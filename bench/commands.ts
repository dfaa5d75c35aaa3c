// The commands that users type, `knowhow serve`, and the peer that does the job in plain JavaScript.
import { rmSync } from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { ROOT, writeFiles } from "../tests/support/scratch";
import { writeUsage } from "../tests/support/usage";
import { yearOfUsage } from "./library";
import { MESSAGE, type Contender } from "./measure";
import { CLI, type Machine } from "./processes";

const TESTS = 100;

export function commands(machine: Machine): Record<string, Contender> {
  const { home, library } = machine;
  const { names } = library;
  const [name = ""] = names;
  const tests = Array.from({ length: TESTS }, (_, at) => names[at % names.length] ?? "");
  const lines = tests.map((gold) => JSON.stringify({ query: gold.replaceAll("-", " "), gold: [gold] }));
  writeFiles(home, { "tests.jsonl": lines.join("\n") });
  writeUsage(home, library.folder, yearOfUsage(names));

  const command = (...args: string[]): Contender => ({ run: () => machine.node([CLI, ...args]) });
  return {
    "`prompt`": command("prompt", MESSAGE),
    "`why`": command("why", MESSAGE),
    "`why --last`": command("why", "--last"),
    "`load`": command("load", name),
    "`list`": command("list"),
    "`status`": command("status"),
    "`usage`, of a year": command("usage"),
    "`teach --dry-run`": command("teach", name, "a new phrase", "--dry-run"),
    "`init --dry-run`": command("init", "--dry-run"),
    "`eval`, of 100 tests": command("eval", path.join(home, "tests.jsonl")),
    "`check`": command("check"),
    "`serve`, to the end of `resources/list`": { run: () => listResources(machine) },
  };
}

async function listResources(machine: Machine): Promise<void> {
  const { cwd, env } = machine.options;
  const client = new Client({ name: "bench", version: "1" });
  const parameters = { command: process.execPath, args: [CLI, "serve"], cwd, env: env as Record<string, string> };
  await client.connect(new StdioClientTransport({ ...parameters, stderr: "ignore" }));
  let cursor: string | undefined;
  do ({ nextCursor: cursor } = await client.request({ method: "resources/list", params: { cursor } }));
  while (cursor);
  await client.close();
}

/** MiniSearch with gray-matter, with its cache and without, and Knowhow without its own. */
export function peer(machine: Machine): Record<"cached" | "uncached" | "knowhowUncached", Contender> {
  const cache = path.join(machine.home, "minisearch.json");
  const run = () => machine.node([path.join(ROOT, "bench/minisearch.cjs"), ".claude/skills", MESSAGE, cache]);
  const removing = (file: string) => (): void => {
    rmSync(file, { recursive: true, force: true });
  };
  return {
    knowhowUncached: {
      prepare: removing(path.join(machine.home, ".cache/knowhow/libraries")),
      run: () => machine.node([CLI, "prompt", MESSAGE]),
    },
    uncached: { prepare: removing(cache), run },
    cached: { run },
  };
}
