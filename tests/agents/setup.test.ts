import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { which } from "../../scripts/lib/process.mjs";
import { CLI, knowhow } from "../support/cli";
import { copies, HookSession, skill } from "../support/hook";
import { homeEnvironment, ROOT, scratchFolder, writeFiles } from "../support/scratch";

const SETTINGS = ".claude/settings.json";
const COPILOT_HOOKS = ".copilot/hooks/knowhow.json";
const read = (home: string, file: string) => fs.readFileSync(path.join(home, file), "utf8");

const SAVED_BY_HAND = `\ufeff{\r
\t"model": "opus",\r
\t"hooks": {\r
\t\t"UserPromptSubmit": [\r
\t\t\t{ "hooks": [{ "type": "command", "command": "echo knowhow" }] }\r
\t\t],\r
\t\t"Stop": []\r
\t}\r
}\r
`;

test("setup shows its changes, can be run twice, and is undone to the byte", async () => {
  const home = scratchFolder({ [SETTINGS]: SAVED_BY_HAND }, "home");
  const { stdout } = await knowhow(["setup", "claude"], { home });
  expect(stdout).toContain(path.join(home, SETTINGS));
  expect(stdout).toMatch(/\+ UserPromptSubmit: sh .*hook\.sh' claude/);
  const added = read(home, SETTINGS);
  expect(added).not.toMatch(/[^\r]\n/);

  expect((await knowhow(["setup", "claude"], { home })).stdout).toContain("Nothing to change");
  expect(read(home, SETTINGS)).toBe(added);
  expect((await knowhow(["setup", "claude", "--remove"], { home })).stdout).toContain("- UserPromptSubmit");
  expect(read(home, SETTINGS)).toBe(SAVED_BY_HAND);
});

test.for(["writing", "renaming"])("a setup that is killed while %s leaves no half of a file", async (moment) => {
  const preload = JSON.stringify(path.join(ROOT, "tests/support/mcp/die.cjs"));
  const env = { NODE_OPTIONS: `--require ${preload}`, DIE_WHILE: moment };
  const [used, unused] = [scratchFolder({ [SETTINGS]: SAVED_BY_HAND }), scratchFolder()];
  for (const home of [used, unused]) expect((await knowhow(["setup", "claude"], { home, env })).status).toBeNull();
  expect(read(used, SETTINGS)).toBe(SAVED_BY_HAND);
  expect(fs.existsSync(path.join(unused, SETTINGS))).toBe(false);

  for (const home of [used, unused]) {
    expect(fs.readdirSync(path.join(home, ".claude"))).toContainEqual(expect.stringMatching(/^\..*\.tmp$/));
    await knowhow(["setup", "claude"], { home });
    expect(fs.readdirSync(path.join(home, ".claude"))).toEqual(["settings.json"]);
  }
});

test("the drafts that an earlier version left are removed, and those of other programs are not", async () => {
  const home = scratchFolder({}, "home");
  await knowhow(["setup", "claude"], { home });
  const [own, foreign] = ["settings.json.tmp-8789012345a1b2c3", "history.json.tmp-8789012345a1b2c3"];
  writeFiles(path.join(home, ".claude"), { [own]: "{", [foreign]: "{", "settings.json.tmp-mine": "{" });
  await knowhow(["setup", "claude"], { home });
  expect(fs.readdirSync(path.join(home, ".claude"))).toEqual([foreign, "settings.json", "settings.json.tmp-mine"]);
});

test.for([
  '{"model":"opus"}',
  '{"model": "opus", "env": {"A": "b c"}}\n',
  '{ "model": "opus" }',
  '{"hooks":{}}',
  '{"hooks":{"PreCompact":[]},"model":"opus"}',
  '{ "hooks": { "PreCompact": [ { "hooks": [] } ], "Stop": [] } }',
  '{"é": "ü", "hooks": {"PreCompact": [{"é": 1}]}}',
  "{}",
  '{\n  "hooks": {}\n}\n',
  '{\n  "hooks": {\n    "PreCompact": [],\n    "SessionStart": []\n  }\n}\n',
  '{\n  "hooks": { "PreCompact": [{ "hooks": [{ "command": "mine" }] }] }\n}\n',
])("%j keeps its layout and its empty lists", async (settings) => {
  const home = scratchFolder({ [SETTINGS]: settings }, "home");
  await knowhow(["setup", "claude"], { home });
  await knowhow(["setup", "claude"], { home });
  const added = read(home, SETTINGS);
  expect(copies(added, "hook.sh")).toBe(23);
  expect(JSON.parse(added).hooks.PreCompact.at(-1).hooks[0].command).toContain("hook.sh");
  if (settings !== "{}") expect(added.trim().includes("\n")).toBe(settings.trim().includes("\n"));
  await knowhow(["setup", "claude", "--remove"], { home });
  expect(read(home, SETTINGS)).toBe(settings);
});

test("the comments of a one-line file outlast the hook", async () => {
  const settings = '{"hooks": {"BeforeAgent": [/* one */], "AfterTool": [{} /* two */]} /* three */}';
  const home = scratchFolder({ ".gemini/settings.json": settings }, "home");
  expect((await knowhow(["setup", "gemini"], { home })).status).toBe(0);
  await knowhow(["setup", "gemini", "--remove"], { home });
  expect(read(home, ".gemini/settings.json").replace(/\s/g, "")).toBe(settings.replace(/\s/g, ""));
});

test.for([
  ["UserPromptSubmit", "sh '/c/knowhow/hook/hook.sh' claude && ~/bin/my-audit"],
  ["UserPromptSubmit", "sh '/c/knowhow/hook/hook.sh' claude || true; audit"],
  ["UserPromptSubmit", "audit; sh '/c/knowhow/hook/hook.sh' claude || true"],
  ["UserPromptSubmit", "sh '/bin/audit' && sh '/c/knowhow/hook/hook.sh' claude || true"],
  ["UserPromptSubmit", "sh '/c/my-knowhow/hook/hook.sh' claude || true"],
  ["PreCompact", "sha256sum ~/.config/knowhow/hook/hook.sh"],
  ["Stop", "sh '/c/knowhow/hook/hook.sh' claude || true"],
])("the user's own %s entry %j is never removed", async ([event, command]) => {
  const settings = JSON.stringify({ hooks: { [event]: [{ hooks: [{ type: "command", command }] }] } }, null, 2);
  const home = scratchFolder({ [SETTINGS]: settings }, "home");
  const { stdout, stderr } = await knowhow(["setup", "claude"], { home });
  expect(stdout).not.toContain("  - ");
  expect(stderr.includes("An entry of your own")).toBe(event !== "Stop");
  await knowhow(["setup", "claude", "--remove"], { home });
  expect(read(home, SETTINGS)).toBe(settings);
});

test("Copilot's entries are removed whatever folder they name, unless the user has changed a command", async () => {
  const entry = (bash: string, powershell: string) => ({
    type: "command",
    bash: `sh '${bash}knowhow/hook/hook.sh' copilot || true`,
    powershell: `& '${powershell}knowhow/hook/hook.cmd' copilot; exit 0`,
  });
  const own = [entry("/o'\\''hara/", "/o''hara/"), entry("C:/A B/", "C:/A B/"), entry(".config/", ".config/")];
  const changed = entry("/c/", "audit'; & '/c/");
  const home = scratchFolder({ [COPILOT_HOOKS]: JSON.stringify({ hooks: { PreCompact: [...own, changed] } }) });
  await knowhow(["setup", "copilot", "--remove"], { home });
  expect(JSON.parse(read(home, COPILOT_HOOKS))).toEqual({ hooks: { PreCompact: [changed] } });
});

test("a link to a file that does not exist yet stays a link, and a loop of links is refused", async () => {
  const [home, looped] = [scratchFolder({ ".claude/": "", "dotfiles/": "" }), scratchFolder({ ".claude/": "" })];
  fs.symlinkSync("../dotfiles/claude.json", path.join(home, SETTINGS));
  expect((await knowhow(["setup", "claude"], { home })).status).toBe(0);
  expect(read(home, "dotfiles/claude.json")).toContain("hook.sh");
  fs.symlinkSync("settings.json", path.join(looped, SETTINGS));
  expect((await knowhow(["setup", "claude"], { home: looped })).status).toBe(1);
});

test("an entry of an earlier place is replaced, and one that shares its group is kept", async () => {
  const [mine, earlier] = ["echo mine", "sh '/old/knowhow/hook/hook.sh' claude || true"].map((command) => ({
    command,
  }));
  const home = scratchFolder({ [SETTINGS]: JSON.stringify({ hooks: { PreCompact: [{ hooks: [mine, earlier] }] } }) });
  await knowhow(["setup", "claude"], { home });
  expect(read(home, SETTINGS)).not.toContain("/old/");
  await knowhow(["setup", "claude", "--remove"], { home });
  expect(JSON.parse(read(home, SETTINGS))).toEqual({ hooks: { PreCompact: [{ hooks: [mine] }] } });
});

test("a link and its file's mode are kept", async () => {
  const home = scratchFolder({ "dotfiles/claude.json": "", ".claude/": "" }, "home");
  const real = path.join(home, "dotfiles/claude.json");
  fs.chmodSync(real, 0o600);
  fs.symlinkSync(real, path.join(home, SETTINGS));
  await knowhow(["setup", "claude"], { home });
  expect(fs.readlinkSync(path.join(home, SETTINGS))).toBe(real);
  expect(fs.statSync(real).mode & 0o777).toBe(0o600);
  expect(JSON.parse(read(home, SETTINGS)).hooks.SessionStart[0].matcher).toContain("compact");
});

test.each([
  ['{\n"model": ', "line 2"],
  ['{\n// Mine.\n"model": "opus"}', "not strict JSON on line 2"],
  ['{"model": "opus",}', "not strict JSON"],
  ["[]", "one JSON object"],
  ["{model: 1}", "not valid JSON"],
  ["{'model': 1}", "not valid JSON"],
  ['{"a": 1 "b": 2}', "not valid JSON"],
  ['{"a": 0x1}', "not valid JSON"],
  ['{"hooks": {}, "h\\u006foks": {}}', '"hooks" twice'],
  ['{"hooks": {"UserPromptSubmit": [], "UserPromptSubmit": []}}', '"UserPromptSubmit" twice'],
  ['{"hooks": []}', '"hooks" must be an object'],
  ['{"hooks": {"PreCompact": 1}}', '"PreCompact" must be a list'],
])("%j is refused and left alone", async (content, cause) => {
  const home = scratchFolder({ [SETTINGS]: content }, "home");
  const stderr = expect.stringContaining(cause);
  expect(await knowhow(["setup", "claude"], { home })).toEqual({ status: 1, stdout: "", stderr });
  expect(read(home, SETTINGS)).toBe(content);
  expect(fs.existsSync(path.join(home, ".config"))).toBe(false);
});

test("Copilot's file loses the events that VS Code calls deprecated, and goes with the hook", async () => {
  const home = scratchFolder({}, "home");
  expect((await knowhow(["setup", "copilot", "--remove"], { home })).stdout).toContain("Nothing to change");
  const earlier = [{ type: "command", bash: "sh '/c/knowhow/hook/hook.sh' copilot || true" }];
  const hooks = { userPromptTransformed: earlier, UserPromptSubmit: earlier, PreCompact: earlier };
  writeFiles(home, { [COPILOT_HOOKS]: JSON.stringify({ version: 1, hooks }) });
  await knowhow(["setup", "copilot"], { home });
  const events = Object.keys(JSON.parse(read(home, COPILOT_HOOKS)).hooks);
  expect(events).toEqual(["userPromptTransformed", "postToolUse", "preCompact"]);
  await knowhow(["setup", "copilot", "--remove"], { home });
  expect(fs.readdirSync(path.join(home, ".copilot/hooks"))).toEqual([]);
});

test.each([
  ["claude", SETTINGS],
  ["copilot", COPILOT_HOOKS],
])("setup %s warns for as long as %s disables all hooks", async (host, file) => {
  const home = scratchFolder({ [file]: '\ufeff{"disableAllHooks": true}' }, "home");
  const stderr = `knowhow: The hook will not run while ${path.join(home, file)} has "disableAllHooks": true.\n`;
  for (const outcome of ["Changed", "Nothing to change"]) {
    expect(await knowhow(["setup", host], { home })).toEqual({
      status: 0,
      stdout: expect.stringContaining(outcome),
      stderr,
    });
  }
  expect((await knowhow(["setup", host, "--remove"], { home })).stderr).toBe("");
  writeFiles(home, { [file]: '{"disableAllHooks": false}' });
  expect((await knowhow(["setup", host], { home })).stderr).toBe("");
});

test("setup warns of a workspace's settings, if that agent reads them", async () => {
  const warnings = async (file: string) => {
    const cwd = scratchFolder({ [file]: '{"disableAllHooks": true}' });
    const warning = `will not run in this workspace while ${path.join(cwd, file)} has`;
    const results = await Promise.all(["copilot", "claude"].map((host) => knowhow(["setup", host], { cwd })));
    return results.map(({ stderr }) => stderr.includes(warning));
  };
  expect(await warnings(".claude/settings.local.json")).toEqual([true, true]);
  expect(await warnings(".github/copilot/settings.json")).toEqual([true, false]);
});

test("a project's settings override the user's, for Claude Code", async () => {
  const home = scratchFolder({ [SETTINGS]: '{"disableAllHooks": true}' }, "home");
  const cwd = scratchFolder({ [SETTINGS]: '{"disableAllHooks": false}' });
  expect((await knowhow(["setup", "claude"], { home, cwd })).stderr).toBe("");
  writeFiles(cwd, { ".claude/settings.local.json": '{"disableAllHooks": true}' });
  expect((await knowhow(["setup", "claude"], { home, cwd })).stderr).toContain("settings.local.json has");
});

test.each([
  ["codex", ".codex/config.toml", "[features]\nhooks = false"],
  ["gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}} // Quiet.'],
])("setup %s names the setting in %s that stops hooks", async (host, file, content) => {
  const home = scratchFolder({ [file]: content }, "home");
  expect((await knowhow(["setup", host], { home })).stderr).toContain(`will not run while ${path.join(home, file)}`);
});

test("a dry run writes nothing, and a relative folder is refused", async () => {
  const home = scratchFolder({}, "home");
  expect((await knowhow(["setup", "cursor", "--dry-run"], { home })).stdout).toContain("+ beforeSubmitPrompt");
  const { status, stderr } = await knowhow(["setup", "codex"], { home, env: { CODEX_HOME: "here" } });
  expect([status, stderr]).toEqual([1, expect.stringContaining("CODEX_HOME is a relative path")]);
  expect(fs.readdirSync(home)).toEqual([]);
});

describe("a project's entries", () => {
  test("do nothing without Knowhow, and give way to the user's own", async () => {
    const [home, cwd] = [scratchFolder({}, "home"), scratchFolder({ "skills/style.md": skill("Style", "STYLE-BODY") })];
    await knowhow(["setup", "codex", "--project"], { home, cwd });
    const settings = read(cwd, ".codex/hooks.json");
    expect(settings).not.toContain(path.dirname(home));
    const programs = scratchFolder({}, "bin");
    const run = () =>
      spawnSync("/bin/sh", ["-c", JSON.parse(settings).hooks.UserPromptSubmit[0].hooks[0].command], {
        env: { ...homeEnvironment(home), PATH: programs },
        encoding: "utf8",
        input: new HookSession("claude", cwd).input("hi"),
      });
    expect(run()).toMatchObject({ status: 0, stdout: "", stderr: "" });

    const script = `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"`;
    fs.writeFileSync(path.join(programs, "knowhow"), script, { mode: 0o755 });
    expect(run().stdout).toContain("STYLE-BODY");
    await knowhow(["setup", "codex"], { home, cwd });
    expect(run()).toMatchObject({ status: 0, stdout: "", stderr: "" });

    await knowhow(["setup", "codex", "--project", "--remove"], { home, cwd });
    expect(read(cwd, ".codex/hooks.json")).not.toContain("knowhow");
    expect(read(home, ".codex/hooks.json")).toContain("hook.sh");
  });

  test("go neither in the user's own settings nor through a link out of the project", async () => {
    const [home, cwd] = [scratchFolder({ ".claude/": "" }, "home"), scratchFolder()];
    fs.symlinkSync(path.join(home, ".claude"), path.join(cwd, ".claude"));
    for (const folder of [home, cwd]) {
      expect((await knowhow(["setup", "claude", "--project"], { home, cwd: folder })).status).toBe(1);
    }
    expect(fs.readdirSync(path.join(home, ".claude"))).toEqual([]);
  });
});

describe("the launcher", () => {
  const project = scratchFolder({ "skills/style/SKILL.md": skill("Style", "STYLE-BODY") });
  const runCommand = (command: string, env: NodeJS.ProcessEnv) =>
    spawnSync("/bin/sh", ["-c", command], {
      env,
      encoding: "utf8",
      input: new HookSession("local", project).input("hi"),
    });
  const delivers = { status: 0, stdout: expect.stringContaining("STYLE-BODY") };

  test("survives an update of the extension, and is harmless after its removal", () => {
    const home = scratchFolder({}, "o'hara $(exit 2) é");
    const env = homeEnvironment(home);
    const version = (number: string) => path.join(home, ".vscode/extensions", `knowhow.knowhow-${number}`);
    fs.cpSync(path.join(ROOT, "dist"), path.join(version("1.0.0"), "dist"), { recursive: true });
    execFileSync(process.execPath, [path.join(version("1.0.0"), "dist/cli.js"), "setup", "copilot"], { env });
    const command = JSON.parse(read(home, COPILOT_HOOKS)).hooks.userPromptTransformed[0].bash;
    expect(runCommand(command, env)).toMatchObject(delivers);

    fs.renameSync(version("1.0.0"), version("1.1.0"));
    expect(runCommand(command, env)).toMatchObject(delivers);

    fs.rmSync(version("1.1.0"), { recursive: true });
    expect(runCommand(command, env)).toMatchObject({ status: 0, stdout: "", stderr: "" });
    fs.rmSync(path.join(home, ".config"), { recursive: true });
    expect(runCommand(command, env)).toMatchObject({ status: 0, stdout: "" });
  });

  test("runs for each host the installation that set it up", async () => {
    const home = scratchFolder({}, "home");
    const env = homeEnvironment(home);
    const other = scratchFolder({}, "other");
    fs.cpSync(path.join(ROOT, "dist"), other, { recursive: true });
    await knowhow(["setup", "copilot"], { home });
    execFileSync(process.execPath, [path.join(other, "cli.js"), "setup", "claude"], { env });
    const copilot = JSON.parse(read(home, COPILOT_HOOKS)).hooks.userPromptTransformed[0].bash;
    const claude = JSON.parse(read(home, SETTINGS)).hooks.UserPromptSubmit[0].hooks[0].command;
    expect(runCommand(claude, env)).toMatchObject(delivers);

    fs.rmSync(other, { recursive: true });
    expect(runCommand(claude, env)).toMatchObject({ status: 0, stdout: "" });
    expect(runCommand(copilot, env)).toMatchObject(delivers);
  });

  test("takes the editor's Node where the PATH has none", () => {
    const [home, programs] = [scratchFolder({}, "home"), scratchFolder({}, "bin")];
    for (const name of ["sh", "mkdir"]) fs.symlinkSync(which(name), path.join(programs, name));
    const env = { ...homeEnvironment(home), PATH: programs, PLUGIN_ROOT: path.join(ROOT, "dist") };
    const command = JSON.parse(read(ROOT, "dist/hooks/hooks.json")).hooks.UserPromptSubmit[0].bash;
    expect(runCommand(command, env)).toMatchObject({ status: 0, stdout: "" });
    expect(read(home, ".cache/knowhow/logs/hook.log")).toContain("No Node was found");
    expect(read(home, ".cache/knowhow/failures/launcher-copilot")).toMatch(/^No Node was found/);

    writeFiles(home, { ".cache/knowhow/editor/node.txt": process.execPath });
    expect(runCommand(command, env)).toMatchObject(delivers);
  });
});
