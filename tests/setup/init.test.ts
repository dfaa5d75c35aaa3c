// `knowhow init` and `knowhow uninstall`, as a user runs them.
import { spawn, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { CLI, knowhow, knowhowJson, type CliOptions } from "../support/cli";
import { everythingIn, HookSession, skill } from "../support/hook";
import { homeEnvironment, scratchFolder, writeFiles, type Files } from "../support/scratch";

const SETTINGS = '{\n  "model": "opus"\n}\n';

/** A project with skills outside the roots, and a home in which Claude Code and Codex have been used. */
function machine(project: Files = {}, home: Files = {}) {
  return {
    cwd: scratchFolder({
      ".git/": "",
      "plugins/db/skills/sql-review/SKILL.md": skill("Reviews SQL", "SQL-BODY"),
      "tests/fixtures/broken/SKILL.md": skill("A fixture", "FIXTURE-BODY"),
      ".cursor/rules/style.mdc": "---\nalwaysApply: true\n---\nRULE-BODY\n",
      ...project,
    }),
    home: scratchFolder({ ".claude/settings.json": SETTINGS, ".codex/": "", ...home }, "home"),
  };
}

const read = (folder: string, file: string) => fs.readFileSync(path.join(folder, file), "utf8");

/** Each file of the project and the home, with the time of its last write. Every command may fill the cache. */
function files({ cwd, home }: { cwd: string; home: string }): string[] {
  return [cwd, home]
    .flatMap((top) => fs.readdirSync(top, { recursive: true, encoding: "utf8" }).map((name) => path.join(top, name)))
    .filter((file) => !file.startsWith(path.join(home, ".cache")) && fs.statSync(file).isFile())
    .map((file) => `${file} ${fs.statSync(file).mtimeMs}`);
}

/** Runs a command in a terminal, which `script` provides, and types `keys` at its question. */
function answering(command: string, keys: string, { cwd, home }: CliOptions): Promise<string> {
  const line = `'${process.execPath}' '${CLI}' ${command}`;
  const child = spawn("script", ["-qec", line, "/dev/null"], { cwd, env: homeEnvironment(home!) });
  let screen = "";
  child.stdout.on("data", (chunk) => {
    const wasAsked = screen.includes("[y/N]");
    screen += chunk;
    if (!wasAsked && screen.includes("[y/N]")) child.stdin.write(keys);
  });
  return new Promise((resolve) => child.on("close", () => resolve(screen)));
}

test("init adds roots and hooks, ends with a message that works, and then has nothing to change", async () => {
  const options = machine({ "knowhow.json": '{\n  // Ours.\n  "budget": 9000\n}\n' });
  const { cwd, home } = options;
  const { status, stdout, stderr } = await knowhow(["init", "--yes"], options);
  expect([status, stderr]).toEqual([0, ""]);
  for (const part of ["+ plugins/*/skills (1 skill)", "+ .cursor/rules (1 rule)", "tests/fixtures/broken", "Codex"]) {
    expect(stdout).toContain(part);
  }
  expect(read(cwd, "knowhow.json")).toContain("// Ours.");
  expect(fs.readdirSync(home).filter((name) => /gemini|cursor|copilot/.test(name))).toEqual([]);

  const [, message] = /knowhow prompt "(.*)"\n$/.exec(stdout)!;
  if (process.platform !== "win32") {
    const { command } = JSON.parse(read(home, ".claude/settings.json")).hooks.UserPromptSubmit[0].hooks[0];
    const input = new HookSession("claude", cwd).input(message);
    const hook = spawnSync("sh", ["-c", command], { env: homeEnvironment(home), input, encoding: "utf8" });
    expect(hook.stdout.match(/[A-Z]+-BODY/g)?.sort()).toEqual(["RULE-BODY", "SQL-BODY"]);
  }

  const before = files(options);
  expect(await knowhow(["init"], options)).toMatchObject({ status: 0, stdout: expect.stringContaining(message) });
  expect(await knowhowJson(["init", "--yes"], options)).toMatchObject({ changed: false, folders: [{ roots: [] }] });
  expect(files(options)).toEqual(before);

  fs.rmSync(path.join(home, ".config/knowhow/hook/hook.sh"));
  expect(await knowhowJson(["init", "--yes"], options)).toMatchObject({ changed: true });
  expect(read(home, ".config/knowhow/hook/hook.sh")).toContain("cli.js");
});

test.for([
  [["--dry-run"], 0],
  [["--dry-run", "--yes"], 0],
  [[], 1],
  [["--json"], 1],
] as const)("without a terminal, init %j shows its plan and changes nothing", async ([flags, status]) => {
  const options = machine();
  const before = files(options);
  const result = await knowhow(["init", ...flags], { ...options, stdin: "y\n" });
  expect(result).toMatchObject({ status, stdout: expect.stringContaining("plugins/*/skills") });
  expect(result.stderr.includes("--yes")).toBe(status === 1);
  expect(files(options)).toEqual(before);
});

test.skipIf(process.platform !== "linux")("in a terminal, init asks", async () => {
  const options = machine();
  const before = files(options);
  for (const keys of ["\r", "\x04"]) expect(await answering("init", keys, options)).toContain("Nothing was changed");
  expect(files(options)).toEqual(before);
  expect(await answering("init", "y\r", options)).toContain("Set up Claude Code");
});

test("a file that cannot be edited is named, and the rest is still set up", async () => {
  const options = machine({ "knowhow.json": '{"roots": [' }, { ".claude/settings.json": "{" });
  const { status, stderr } = await knowhow(["init", "--yes"], options);
  expect(status).toBe(1);
  expect(stderr).toMatch(/knowhow\.json was not changed[^]*settings\.json was not changed/);
  expect([read(options.cwd, "knowhow.json"), read(options.home, ".claude/settings.json")]).toEqual([
    '{"roots": [',
    "{",
  ]);
  expect(read(options.home, ".codex/hooks.json")).toContain("knowhow");
});

test("uninstall removes every hook, launcher and cache, and says what it kept", async () => {
  const own = { ".config/knowhow/knowhow.json": "{}", ".config/knowhow/consent/server.json": "{}" };
  const options = machine({}, { ...own, ".gemini/": "", ".cursor/": "", ".copilot/": "" });
  const { cwd, home } = options;
  expect((await knowhowJson<{ agents: unknown[] }>(["init", "--yes"], options)).agents).toHaveLength(5);
  await knowhowJson(["setup", "claude", "--project"], options);
  const installed = files(options);
  expect((await knowhow(["uninstall"], options)).status).toBe(1);
  expect((await knowhow(["uninstall", "--dry-run"], options)).status).toBe(0);
  expect(files(options)).toEqual(installed);

  const { status, stdout, stderr } = await knowhow(["uninstall", "--yes"], options);
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/Kept[^]*your configuration[^]*project's configuration[^]*decisions[^]*team's entries/);
  expect(read(home, ".claude/settings.json")).toBe(SETTINGS);
  expect(read(cwd, ".claude/settings.json")).toContain("knowhow");
  expect(fs.existsSync(path.join(home, ".cache/knowhow"))).toBe(false);
  expect(fs.readdirSync(path.join(home, ".config/knowhow"))).toEqual(["consent", "knowhow.json"]);
  expect(everythingIn(home)).not.toContain("knowhow");
  expect(await knowhowJson(["uninstall"], options)).toMatchObject({ changed: false, agents: [], removed: [] });
});

test("uninstall also visits the settings that a variable chose at setup", async () => {
  const home = scratchFolder({ "work/settings.json": SETTINGS }, "home");
  await knowhowJson(["setup", "claude"], { home, env: { CLAUDE_CONFIG_DIR: path.join(home, "work") } });
  expect(read(home, "work/settings.json")).toContain("knowhow");
  const { status, stdout } = await knowhow(["uninstall", "--yes"], { home });
  expect([status, read(home, "work/settings.json")]).toEqual([0, SETTINGS]);
  expect(stdout).toContain(path.join(home, "work/settings.json"));
});

test("a second uninstall finds the entries that the first could not remove", async () => {
  const home = scratchFolder({ "work/settings.json": SETTINGS }, "home");
  await knowhowJson(["setup", "claude"], { home, env: { CLAUDE_CONFIG_DIR: path.join(home, "work") } });
  const withHook = read(home, "work/settings.json");
  writeFiles(home, { "work/settings.json": `${withHook}x` });
  expect((await knowhow(["uninstall", "--yes"], { home })).status).toBe(1);
  writeFiles(home, { "work/settings.json": withHook });
  expect((await knowhow(["uninstall", "--yes"], { home })).status).toBe(0);
  expect(read(home, "work/settings.json")).toBe(SETTINGS);
});

test("uninstall keeps the configuration if the caches share its folder", async () => {
  const home = scratchFolder({}, "home");
  writeFiles(home, { ".config/knowhow/knowhow.json": "{}" });
  const options = { home, env: { XDG_CACHE_HOME: path.join(home, ".config") } };
  await knowhowJson(["list"], options);
  expect((await knowhow(["uninstall", "--yes"], options)).stdout).toContain("share this folder");
  expect(read(home, ".config/knowhow/knowhow.json")).toBe("{}");
});
