import { execFileSync } from "node:child_process";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import type { Catalog, Prompt } from "#core";
import { CLI, knowhow, knowhowJson } from "../support/cli";
import { homeEnvironment, ROOT, scratchFolder, writeFiles } from "../support/scratch";
import { filler, list, prompt, skillText } from "../support/skills";

const examples = ["-C", path.join(ROOT, "examples")];

test("list shows each skill with when it applies", async () => {
  expect((await knowhow([...examples, "list"])).stdout).toMatch(/house-style · \d+ tokens · every message \(pinned\)/);
  expect((await knowhowJson<Catalog>([...examples, "list", "database", "migration"])).skills[0]).toMatchObject({
    name: "sql-migrations",
    uri: "skill://local/sql-migrations",
    source: ".claude/skills/sql-migrations/SKILL.md",
    state: "active",
  });
});

test("with no skills, list says where to put one and prompt adds nothing", async () => {
  expect((await knowhow(["list"])).stdout).toContain(".claude/skills/NAME/SKILL.md");
  expect(await knowhow(["prompt", "hello"])).toEqual({ status: 0, stdout: "", stderr: "" });
});

test("the workspace is the repository around the working directory, which is in play", async () => {
  const folder = scratchFolder({
    ".git/": "",
    "skills/top.md": "Top.",
    "app/.claude/skills/own.md": "Own.",
    "app/src/": "",
  });
  const { injected } = await knowhowJson<Prompt>(["prompt", "hello"], { cwd: path.join(folder, "app/src") });
  expect(injected.map(({ name, reason }) => `${name} ${reason}`)).toEqual(["top all", "own paths"]);
});

test("personal skills and the user's configuration come from the home folder", async () => {
  const home = scratchFolder({
    ".copilot/skills/tone.md": "Be brief.",
    ".config/knowhow/knowhow.json": '{"pinned": ["tone"]}',
  });
  const folder = scratchFolder();
  expect((await list(folder, { home })).skills[0].source).toBe("~/.copilot/skills/tone.md");
  expect((await prompt(folder, "hello", { home })).text).toContain("Be brief.");
});

test("prompt takes files and a budget", async () => {
  const args = [...examples, "prompt", "hello", "--file", "migrations/1.sql"];
  expect((await knowhowJson<Prompt>(args)).injected.at(-1)).toMatchObject({ name: "sql-migrations", reason: "paths" });
  expect((await knowhowJson<Prompt>([...args, "--budget", "300"])).tokens).toBeLessThanOrEqual(300);
});

test("load fills in arguments, and passes a binary file on intact", async () => {
  expect((await knowhow([...examples, "load", "deploy", "eu west"])).stdout).toContain("staging to eu west.");
  const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, position) => position % 256));
  const folder = scratchFolder({ "skills/a/SKILL.md": "", "skills/a/logo.png": bytes });
  const env = homeEnvironment(scratchFolder());
  const loaded = execFileSync(process.execPath, [CLI, "-C", folder, "load", "skill://local/a/logo.png"], { env });
  expect(loaded.equals(bytes)).toBe(true);
});

test("why gives the reason and the remedy", async () => {
  const { stdout } = await knowhow([...examples, "why", "ship it", "deploy"]);
  expect(stdout).toContain("deploy: manual only");
  expect(stdout).toContain("/use deploy");
});

test("eval fails on a miss, and names it", async () => {
  expect((await knowhow([...examples, "eval", path.join(ROOT, "examples/triggers.jsonl")])).status).toBe(0);
  const tests = path.join(
    scratchFolder({ "tests.jsonl": '{"id": "x", "query": "hi", "gold": ["deploy"]}' }),
    "tests.jsonl",
  );
  const { status, stdout } = await knowhow([...examples, "eval", tests]);
  expect([status, stdout]).toEqual([1, expect.stringContaining("x: hi\n  Wanted deploy")]);
});

test.for([
  [1, "Did you mean deploy?", ["load", "deplyo"]],
  [1, "Did you mean deploy?", ["prompt", "/use deplyo"]],
  [2, "no command", ["lsit"]],
  [2, "Usage", ["prompt"]],
  [2, "whole number", ["prompt", "hello", "--budget", "lots"]],
  [2, "Unknown option", ["list", "--budget", "1"]],
  [2, "no such folder", ["-C", "nowhere", "list"]],
  [2, "cannot be read", ["eval", "nowhere.jsonl"]],
] as const)("exits with %i and says %s", async ([status, message, args]) => {
  expect(await knowhow([...examples, ...args])).toEqual({
    status,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("a skill cannot send control sequences to the terminal", async () => {
  const folder = scratchFolder({ "skills/a\x1b[2J.md": skillText("a", '"\\e]0;title\\a"', "") });
  const { stdout } = await knowhow(["-C", folder, "list"]);
  expect(stdout).toContain("]0;title");
  expect(stdout).not.toContain("\x1b");
});

test("the cache is private, and may be damaged or unwritable", async () => {
  const folder = scratchFolder({ "skills/a/SKILL.md": filler(10) });
  const home = scratchFolder();
  const first = await prompt(folder, "hello", { home });
  const cache = path.join(home, ".cache/knowhow/libraries");
  const snapshot = path.join(cache, readdirSync(cache)[0]);
  expect((statSync(cache).mode | statSync(snapshot).mode) & 0o077).toBe(0);

  writeFileSync(snapshot, "damaged");
  expect(await prompt(folder, "hello", { home })).toEqual(first);
  expect(await prompt(folder, "hello", { home: scratchFolder({ ".cache": "not a folder" }) })).toEqual(first);

  writeFiles(folder, { "app/.claude/skills/new.md": "" });
  expect((await prompt(folder, "hello", { home })).listed[0].name).toBe("new");
  expect(readdirSync(folder).sort()).toEqual(["app", "skills"]);
});
