// `knowhow status`: what it says of each part, and the next step for whatever is wrong.
import { existsSync, rmSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { knowhow, knowhowJson } from "../support/cli";
import { HookSession, skill } from "../support/hook";
import { scratchFolder, writeFiles, type Files } from "../support/scratch";

interface Status {
  hosts: { host: string; installed: boolean; lastRun: string | null }[];
  servers: { name: string; state: string; nextStep: string | null }[];
  attention: { text: string; nextStep: string }[];
}

function newUser(files: Files = {}) {
  const home = scratchFolder({ ".claude/": "" }, "home");
  const cwd = scratchFolder({ ".claude/skills/style/SKILL.md": skill("House style", "Be brief."), ...files });
  const status = () => knowhowJson<Status>(["status"], { home, cwd });
  return {
    home,
    cwd,
    status,
    hook: new HookSession("claude", cwd, home),
    run: async (...args: string[]) => (await knowhow(args, { home, cwd })).stdout,
    claude: async () => (await status()).hosts.find(({ host }) => host === "claude"),
  };
}

test("follows a hook from not installed to running, failing, and running again", async () => {
  const user = newUser({ "knowhow.json": '{ "usage": false }' });
  expect(await user.claude()).toMatchObject({ installed: false, lastRun: null });
  expect(await user.run("status")).toContain("To add it: knowhow setup claude");

  await user.run("setup", "claude");
  expect(await user.claude()).toMatchObject({ installed: true, lastRun: null });

  const before = Date.now() - 1000;
  await user.hook.say("hello");
  expect(Date.parse((await user.claude())?.lastRun ?? "")).toBeGreaterThan(before);

  user.hook.fail();
  expect((await user.status()).attention).toMatchObject([{ text: expect.stringContaining("EBADF") }]);

  await user.hook.say("hello");
  expect(await user.run("status")).toMatch(/✓ Claude Code: .* last ran .*Nothing needs your attention\.\n$/s);
});

test("names the setting that blocks a hook", async () => {
  const user = newUser({ ".claude/settings.local.json": '{ "disableAllHooks": true }' });
  await user.run("setup", "claude");
  const { attention } = await user.status();
  expect(attention).toMatchObject([{ text: expect.stringMatching(/settings\.local\.json.*disableAllHooks/) }]);
});

test("names what did not load, once each and with a next step", async () => {
  const user = newUser({ "knowhow.json": '{ "pinned": ["style" ', ".vscode/mcp.json": '{ "servers": ' });
  await user.run("setup", "claude");
  expect((await user.status()).attention).toEqual([
    { text: expect.stringContaining("knowhow.json"), nextStep: expect.stringContaining("knowhow check") },
    { text: expect.stringContaining(".vscode/mcp.json"), nextStep: expect.stringContaining("knowhow servers") },
  ]);
});

test("neither it nor usage starts a server", async () => {
  const user = newUser();
  const mark = path.join(user.home, "started");
  const server = { command: process.execPath, args: ["-e", "fs.writeFileSync(process.argv[1], '')", mark] };
  writeFiles(user.cwd, { ".mcp.json": JSON.stringify({ mcpServers: { team: server } }) });
  expect((await user.status()).servers).toMatchObject([{ nextStep: expect.stringContaining("servers allow team") }]);

  await user.run("servers", "allow", "team");
  rmSync(mark);
  expect((await user.status()).servers).toMatchObject([{ name: "team", state: "failed" }]);
  rmSync(path.join(user.home, ".cache"), { recursive: true });
  expect((await user.status()).servers).toMatchObject([{ name: "team", state: "waiting" }]);
  await user.run("usage");
  expect(existsSync(mark)).toBe(false);
});
