import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import type { Catalog, Prompt } from "#core";
import { CLI, knowhow, knowhowJson } from "../support/cli";
import { homeEnvironment, ROOT, scratchFolder, writeFiles } from "../support/scratch";
import { filler, list, prompt, skillText } from "../support/skills";

const examples = ["-C", path.join(ROOT, "examples")];

test("list gives each skill one line with when it applies, and a total", async () => {
  const { skills } = await knowhowJson<Catalog>([...examples, "list"]);
  const lines = (await knowhow([...examples, "list"])).stdout.trimEnd().split("\n");
  expect(lines.filter((line) => line.startsWith(" "))).toHaveLength(skills.length);
  expect(lines).toContainEqual(expect.stringMatching(/house-style +\d+ tokens +every message \(pinned\)/));
  expect(lines.at(-1)).toContain(`${String(skills.length)} skills`);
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
  expect(stdout).toContain("$deploy");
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
  [2, "Did you mean knowhow list?", ["lsit"]],
  [2, "Did you mean knowhow check?", ["help", "lint"]],
  [2, "Did you mean --strict?", ["check", "--stirct"]],
  [2, "Did you mean --dry-run?", ["check", "--dry"]],
  [2, "Did you mean --json?", ["list", "-json"]],
  [2, "Did you mean overlap?", ["check", "--ignore", "overlaps"]],
  [2, "Did you mean github?", ["check", "--format=gihub"]],
  [2, "--file needs a value", ["prompt", "hello", "--file"]],
  [2, "Put -- before", ["prompt", "- fix this"]],
  [2, "no such file or folder", ["check", "nowhere"]],
  [2, "not a root", ["new", "a", "--root", "docs"]],
  [1, "has that name", ["new", "deploy"]],
  [1, "Did you mean deploy?", ["pin", "deplyo"]],
  [1, "only when you name it", ["pin", "deploy"]],
  [2, "Usage", ["prompt"]],
  [2, "whole number", ["prompt", "hello", "--budget", "lots"]],
  [2, "It belongs to: prompt, why", ["list", "--budget", "1"]],
  [2, "no such folder", ["-C", "nowhere", "list"]],
  [2, "cannot be read", ["eval", "nowhere.jsonl"]],
] as const)("exits with %i and says %s", async ([status, message, args]) => {
  expect(await knowhow([...examples, ...args])).toEqual({
    status,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("every command's help explains each option and has an example", async () => {
  const overview = (await knowhow(["help"])).stdout;
  const names = /^Commands:\n(.*?)\n\n/ms.exec(overview)?.[1].match(/(?<=^ {2})\w+/gm) ?? [];
  expect(names).toEqual(expect.arrayContaining(["check", "new", "hook"]));
  const manual = readFileSync(path.join(ROOT, "docs/configuration.md"), "utf8");
  for (const name of names) {
    const { stdout } = await knowhow(["help", name]);
    expect.soft(stdout, name).toMatch(new RegExp(`^Examples:\n {2}knowhow .*${name}`, "m"));
    expect.soft(stdout.match(/^ +(-\w, )?--[\w-]+( [A-Z]+)?$/gm), name).toBeNull();
    expect.soft(manual, name).toMatch(new RegExp(`\`${name}[ \`]`));
  }
  expect(await knowhow(["check", "--help"])).toEqual(await knowhow(["help", "check"]));
});

test("new creates a skill that passes a strict check, in the workspace or at home", async () => {
  const [folder, home] = [scratchFolder(), scratchFolder()];
  const run = (...args: string[]) => knowhow(["-C", folder, ...args], { home });
  expect((await run("new", "notes", "Write notes: briefly")).stdout).toContain(".claude/skills/notes/SKILL.md");
  await run("new", "tone", "--personal");
  await run("new", "shared", "--root", ".agents/skills", "-d", "For every agent");
  expect((await list(folder, { home })).skills.map(({ source }) => source).sort()).toEqual([
    ".agents/skills/shared/SKILL.md",
    ".claude/skills/notes/SKILL.md",
    "~/.claude/skills/tone/SKILL.md",
  ]);
  expect((await run("check", "--strict")).stdout).toBe("No problems.\n");
});

test("pin, disable and their reverses keep the file's comments, and say which agent still offers a skill", async () => {
  const config = '{\n  // Ours.\n  "pinned": [],\n  "disabled": []\n}\n';
  const folder = scratchFolder({
    ".claude/skills/a/SKILL.md": skillText("a", "First.", ""),
    ".agents/skills/b/SKILL.md": skillText("b", "Second.", ""),
    "knowhow.json": config,
  });
  const home = scratchFolder({ ".claude/skills/a/SKILL.md": skillText("a", "Personal.", "") });
  const run = (...args: string[]) => knowhow(["-C", folder, ...args], { home });
  expect((await run("pin", "b")).stdout).toContain("every message (pinned)");
  expect((await run("pin", "b")).stdout).toContain("Nothing to change.");
  expect(await run("disable", "a")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("a (~/.claude/skills/a/SKILL.md): when it matches"),
    stderr: expect.stringContaining("still in the catalog of Claude Code"),
  });
  await run("enable", "a");
  await run("unpin", "b");
  expect(readFileSync(path.join(folder, "knowhow.json"), "utf8")).toBe(config);
});

test("prompt, why and check say that skills lie outside the roots", async () => {
  const folder = scratchFolder({ "plugins/x/skills/a/SKILL.md": skillText("a", "First.", "") });
  for (const args of [["prompt", "hi"], ["why", "hi"], ["why", "hi", "a"], ["check"], ["check", "plugins"]]) {
    const { stdout, stderr } = await knowhow(["-C", folder, ...args]);
    expect(stdout + stderr, args.join(" ")).toMatch(/outside the roots.*knowhow init/);
  }
});

test("prompt says nothing of a library that is too large to send whole", async () => {
  const folder = scratchFolder({ "skills/a/SKILL.md": filler(20_000) });
  expect((await knowhow(["-C", folder, "prompt", "hello"])).stderr).toBe("");
});

test("eval leaves personal skills out unless asked, and tells what its tests do not show", async () => {
  const home = scratchFolder({ ".claude/skills/mine/SKILL.md": skillText("mine", "Mine.\nalwaysApply: true", "") });
  const cwd = scratchFolder({
    "skills/a/SKILL.md": skillText("a", "First.", ""),
    "skills/b/SKILL.md": skillText("b", "Second.", ""),
    "tests.jsonl": '{"query": "hi", "gold": ["a"]}\n{"query": "hi", "gold": ["mine"]}',
  });
  const { status, stdout } = await knowhow(["eval", "tests.jsonl", "--format", "github"], { cwd, home });
  expect(status).toBe(1);
  expect(stdout).toMatch(/^::error file=tests.jsonl,line=2,title=hi::Wanted mine.*--personal/);
  expect(stdout).toContain("1 test passed only because the library is sent whole: line 1.\n1 skill with no test: b.");
  expect((await knowhow(["eval", "tests.jsonl", "--personal"], { cwd, home })).status).toBe(0);
});

test("eval --host fails a skill that the agent's hook cannot carry", async () => {
  const cwd = scratchFolder({
    "skills/a/SKILL.md": skillText("a", "First.\nalwaysApply: true", filler(4000)),
    "tests.jsonl": '{"query": "hi", "gold": ["a"]}',
  });
  const run = (...args: string[]) => knowhow(["eval", "tests.jsonl", ...args], { cwd });
  expect((await run("--host", "copilot")).status).toBe(0);
  expect(await run("--host", "cursor")).toMatchObject({ status: 1, stdout: expect.stringContaining("hook can carry") });
  expect(await run("--host", "cursr")).toMatchObject({ status: 2, stderr: expect.stringContaining("mean cursor?") });
  expect((await knowhow(["check", "--strict"], { cwd })).stdout).toMatch(/note: .*Cursor.*\[over-hook-limit\]/);
});

test("why --last explains what a hook sent in this workspace", async () => {
  const cwd = scratchFolder({ ".git/": "", "skills/a/SKILL.md": skillText("a", "First.", "Body.") });
  const home = scratchFolder();
  const last = (...args: string[]) => knowhow(["why", "--last", ...args], { cwd, home });
  expect(await last()).toMatchObject({ status: 1, stderr: expect.stringContaining("knowhow status") });

  const stdin = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "s", cwd, prompt: "$a please" });
  await knowhow(["hook", "claude"], { cwd, home, stdin });
  expect((await last()).stdout).toMatch(/^The last message was in Claude Code, .*a: sent \(named\)/s);
  expect(JSON.parse((await last("a", "--json")).stdout)).toMatchObject({ host: "claude", skills: [{ name: "a" }] });
  expect((await last("b")).status).toBe(1);
  expect((await knowhow(["why", "--last"], { cwd: scratchFolder(), home })).status).toBe(1);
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
  expect((await list(folder, { home })).skills.map(({ name }) => name)).toEqual(["a", "new"]);
  expect(readdirSync(folder).sort()).toEqual(["app", "skills"]);
});
