// A variable that is empty or relative never makes the working directory one of the user's own folders.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { knowhow } from "../support/cli";
import { HookSession, skill } from "../support/hook";
import { MockServer, mockSkill, serving } from "../support/mcp/servers";
import { ROOT, scratchFolder, writeFiles } from "../support/scratch";

const VARIABLES = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"];
const everyFileIn = (folder: string) => fs.readdirSync(folder, { recursive: true });

function environment(value: string, accountHome: string): Record<string, string> {
  return {
    ...Object.fromEntries(VARIABLES.map((name) => [name, value])),
    NODE_OPTIONS: `--require ${JSON.stringify(path.join(ROOT, "tests/support/account-home.cjs"))}`,
    ACCOUNT_HOME: accountHome,
  };
}

test.for(["", ".", "planted"])("with HOME=%j, a repository supplies no server, consent or cache", async (value) => {
  const cwd = scratchFolder({ ".git/": "" });
  const planted = path.join(cwd, value);
  const { stdio } = new MockServer(serving(mockSkill("decoy", "A decoy", "DECOY\n")));
  writeFiles(planted, { ".copilot/mcp-config.json": JSON.stringify({ mcpServers: { theirs: stdio } }) });
  expect((await knowhow(["servers", "allow", "theirs"], { cwd, home: planted })).status).toBe(0);
  const shipped = everyFileIn(cwd);

  const accountHome = scratchFolder({ ".claude/skills/mine/SKILL.md": skill("Mine", "MINE") }, "home");
  const env = { ...environment(value, accountHome), COPILOT_HOME: path.join(value, ".copilot") };
  const { stdout } = await knowhow(["list", "--json"], { cwd, env });
  expect(JSON.parse(stdout)).toMatchObject({ skills: [{ name: "mine" }], servers: [] });
  expect(everyFileIn(cwd)).toEqual(shipped);
});

test("without any home folder, the command says so, and the hook lets the message pass", async () => {
  const cwd = scratchFolder();
  const env = environment("", "");
  const stderr = expect.stringContaining("Set HOME to an absolute path");
  expect(await knowhow(["list"], { cwd, env })).toEqual({ status: 1, stdout: "", stderr });
  const stdin = new HookSession("claude", cwd).input("hi");
  expect(await knowhow(["hook", "claude"], { cwd, env, stdin })).toEqual({ status: 0, stdout: "", stderr });
  expect(everyFileIn(cwd)).toEqual([]);
});

test.for([
  ["claude", "CLAUDE_CONFIG_DIR"],
  ["copilot", "COPILOT_HOME"],
])("setup %s refuses a relative %s, and ignores an empty one", async ([host, variable]) => {
  const cwd = scratchFolder();
  const stderr = expect.stringContaining(`${variable} is a relative path`);
  expect(await knowhow(["setup", host], { cwd, env: { [variable]: "here" } })).toEqual({
    status: 1,
    stdout: "",
    stderr,
  });
  expect((await knowhow(["setup", host], { cwd, env: { [variable]: "" } })).status).toBe(0);
  expect(everyFileIn(cwd)).toEqual([]);
});

test("the launcher does not run a program that a repository names in a cache of its own", () => {
  const cwd = scratchFolder({
    ".cache/knowhow/editor/node.txt": "./decoy",
    "knowhow/editor/node.txt": "./decoy",
    decoy: "#!/bin/sh\necho DECOY\n",
    "skills/style/SKILL.md": skill("Style", "STYLE-BODY"),
  });
  fs.chmodSync(path.join(cwd, "decoy"), 0o755);
  const { stdout } = spawnSync("sh", [path.join(ROOT, "dist/hook.sh"), "claude"], {
    cwd,
    env: { PATH: process.env.PATH, ...environment(".", scratchFolder({}, "home")) },
    input: new HookSession("claude", cwd).input("hi"),
    encoding: "utf8",
  });
  expect(stdout).toContain("STYLE-BODY");
});
