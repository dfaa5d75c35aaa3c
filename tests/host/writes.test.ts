// Every file is written whole, or stays as it was while the user is told the true cause.
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { CLI, knowhow, withFileSizeCap } from "../support/cli";
import { copies, HookSession, skill } from "../support/hook";
import { MockServer, mockSkill, serving } from "../support/mcp/servers";
import { User } from "../support/mcp/user";
import { homeEnvironment, ROOT, scratchFolder, writeFiles } from "../support/scratch";

const SETTINGS = ".claude/settings.json";
const SKILL = ".claude/skills/tidy/SKILL.md";
const LOG = ".cache/knowhow/logs/hook.log";
const CAP = 8192;
const TOO_LARGE = "file too large";
const NOBODY = 65534;

const settingsOf = (bytes: number) => `{\n  "version": 1,\n  "note": "${"x".repeat(bytes)}"\n}\n`;
/** Its description needs quotes, which `check --fix` adds. */
const fixableSkill = (bytes: number) =>
  `---\nname: tidy\ndescription: Use when: untidy\n---\n${"Sort.\n".repeat(bytes / 6)}`;
const read = (...parts: string[]) => fs.readFileSync(path.join(...parts), "utf8");
const namesBeside = (...parts: string[]) => fs.readdirSync(path.dirname(path.join(...parts)));
const preload = (name: string) => `--require ${JSON.stringify(path.join(ROOT, "tests/support", name))}`;

/** The editor's writers, in a program of their own so that limits can be put on it. It prints the cause of a failure. */
const editorWriter = path.join(scratchFolder(), "writer.js");
buildSync({
  stdin: {
    resolveDir: ROOT,
    contents: `
      import { applyRewrite, createSkillFile } from "./extension/host/rewrite";
      const [action, location, before, text, account] = process.argv.slice(2);
      if (account) [process.setgid, process.setuid].forEach((become) => become(Number(account)));
      const rewrite = { location, before: Buffer.from(before), after: Buffer.from(text) };
      process.stdout.write((action === "create" ? createSkillFile({ location, text }) : applyRewrite(rewrite)) ?? "");`,
  },
  bundle: true,
  platform: "node",
  outfile: editorWriter,
});

function writeAsEditor(...args: string[]): string {
  const [program, ...words] = [...withFileSizeCap(CAP), process.execPath, editorWriter, ...args];
  return execFileSync(program, words, { encoding: "utf8" });
}

describe("a write that is cut short", () => {
  test.for([
    ["claude", SETTINGS],
    ["copilot", ".copilot/hooks/knowhow.json"],
  ])("leaves the settings of %s, on setup and on removal", async ([host, file]) => {
    const home = scratchFolder({ [file]: settingsOf(2 * CAP) }, "home");
    for (const args of [
      ["setup", host],
      ["setup", host, "--remove"],
    ]) {
      const before = read(home, file);
      const result = await knowhow(args, { home, maxFileBytes: CAP });
      expect(result).toEqual({ status: 1, stdout: "", stderr: expect.stringContaining(TOO_LARGE) });
      expect(read(home, file)).toBe(before);
      expect(namesBeside(home, file)).toEqual([path.basename(file)]);
      expect((await knowhow(args, { home })).stdout).toContain("Changed");
    }
  });

  test("leaves the launcher", async () => {
    const home = scratchFolder({}, "home");
    await knowhow(["setup", "claude"], { home });
    writeFiles(home, { ".config/knowhow/hook/hook.sh": "An earlier version." });
    const { status, stderr } = await knowhow(["setup", "claude"], { home, maxFileBytes: 512 });
    expect([status, stderr]).toEqual([1, expect.stringContaining(`hook.sh cannot be written: ${TOO_LARGE}`)]);
    expect(read(home, ".config/knowhow/hook/hook.sh")).toBe("An earlier version.");
  });

  test("leaves a skill under check --fix", async () => {
    const cwd = scratchFolder({ [SKILL]: fixableSkill(2 * CAP) });
    const { status, stderr } = await knowhow(["check", "--fix"], { cwd, maxFileBytes: CAP });
    expect([status, stderr]).toEqual([1, `knowhow: ${SKILL} was not fixed: ${TOO_LARGE}.\n`]);
    expect(read(cwd, SKILL)).toBe(fixableSkill(2 * CAP));
    expect(namesBeside(cwd, SKILL)).toEqual(["SKILL.md"]);
  });

  test("leaves the earlier decision on a server", async () => {
    const { stdio } = new MockServer(serving(mockSkill("tidy", "Tidy a changelog", "Sort by date.\n")));
    const user = await User.allowing({ team: stdio });
    const decided = user.stored(".config");
    const { stderr } = await knowhow(["servers", "deny", "team"], {
      home: user.home,
      cwd: user.folder,
      maxFileBytes: 0,
    });
    expect(stderr).toContain(`cannot be written: ${TOO_LARGE}`);
    expect(user.stored(".config")).toEqual(decided);
  });

  test("leaves knowhow.json under a pin, and no part of a new skill", () => {
    const folder = scratchFolder({ "knowhow.json": "{}" });
    const long = "x".repeat(2 * CAP);
    expect(writeAsEditor("rewrite", path.join(folder, "knowhow.json"), "{}", long)).toBe(TOO_LARGE);
    expect(read(folder, "knowhow.json")).toBe("{}");
    expect(writeAsEditor("create", path.join(folder, SKILL), "", long)).toBe(TOO_LARGE);
    expect(namesBeside(folder, SKILL)).toEqual([]);

    expect(writeAsEditor("create", path.join(folder, SKILL), "", "first")).toBe("");
    expect(writeAsEditor("create", path.join(folder, SKILL), "", "second")).toBe("it already exists");
    expect(read(folder, SKILL)).toBe("first");
  });

  test("leaves a file that has hard links", async () => {
    const home = scratchFolder({ [SETTINGS]: settingsOf(CAP - 100) }, "home");
    fs.linkSync(path.join(home, SETTINGS), path.join(home, "twin"));
    expect((await knowhow(["setup", "claude"], { home, maxFileBytes: CAP })).stderr).toContain(TOO_LARGE);
    expect(read(home, "twin")).toBe(settingsOf(CAP - 100));
    expect(namesBeside(home, SETTINGS)).toEqual(["settings.json"]);
  });

  test("of a hook's record is reported, and the message still gets its skills", async () => {
    const names = Array.from({ length: 20 }, (_, number) => `skills/style${number}/SKILL.md`);
    const project = scratchFolder(Object.fromEntries(names.map((name) => [name, skill("Style", `BODY of ${name}`)])));
    const session = new HookSession("claude", project);
    const options = { home: session.home, stdin: session.input("hi"), maxFileBytes: 512 };
    const { status, stdout, stderr } = await knowhow(["hook", "claude"], options);
    expect([status, copies(stdout, "BODY of")]).toEqual([0, names.length]);
    for (const report of [stderr, read(session.home, LOG)]) expect(report).toContain(`conversations: ${TOO_LARGE}`);
    expect(fs.readdirSync(path.join(session.home, ".cache/knowhow/conversations"))).toEqual([]);
    expect(fs.readdirSync(path.join(session.home, ".cache/knowhow/libraries"))).toEqual([]);
  });

  test("of the record of a compaction does not hold the skills back", async () => {
    const session = new HookSession("claude", scratchFolder({ "skills/style/SKILL.md": skill("Style", "BODY") }));
    await session.say("hi");
    const stdin = session.input("", { hook_event_name: "PreCompact" });
    expect((await knowhow(["hook", "claude"], { home: session.home, stdin, maxFileBytes: 0 })).stderr).toContain(
      TOO_LARGE,
    );
    expect(await session.say("go on")).toContain("BODY");
  });
});

test("hard links stay one file under setup and check --fix", async () => {
  const home = scratchFolder({ [SETTINGS]: settingsOf(10) }, "home");
  const cwd = scratchFolder({ [SKILL]: fixableSkill(60) });
  fs.linkSync(path.join(home, SETTINGS), path.join(home, "twin"));
  fs.linkSync(path.join(cwd, SKILL), path.join(cwd, "twin"));
  await knowhow(["setup", "claude"], { home });
  expect(read(home, "twin")).toContain("hook.sh");
  await knowhow(["setup", "claude", "--remove"], { home });
  expect(read(home, "twin")).toBe(settingsOf(10));
  await knowhow(["check", "--fix"], { home, cwd });
  expect(read(cwd, "twin")).toContain('"Use when: untidy"');
  expect(namesBeside(cwd, SKILL)).toEqual(["SKILL.md"]);
});

// Only root can make a file that belongs to someone else.
test.runIf(process.getuid?.() === 0).for([
  ["root", NOBODY, ""],
  ["another user", 0, String(NOBODY)],
] as const)("the owner and mode are kept when %s writes", ([, owner, account]) => {
  const folder = scratchFolder({ "knowhow.json": "old text" });
  const file = path.join(folder, "knowhow.json");
  for (const open of [path.dirname(folder), folder]) fs.chmodSync(open, 0o777);
  fs.chownSync(file, owner, owner);
  fs.chmodSync(file, 0o666);
  expect(writeAsEditor("rewrite", file, "old text", "new", account)).toBe("");
  expect([read(file), fs.statSync(file)]).toMatchObject(["new", { uid: owner, gid: owner, mode: 0o100666 }]);
  expect(namesBeside(file)).toEqual(["knowhow.json"]);
});

test("check --fix removes the drafts of killed runs, old and new", async () => {
  const cwd = scratchFolder({ [SKILL]: fixableSkill(60), [`${SKILL}.tmp-8789012345a1b2c3`]: "---" });
  const env = { NODE_OPTIONS: preload("mcp/die.cjs"), DIE_WHILE: "renaming" };
  expect((await knowhow(["check", "--fix"], { cwd, env })).status).toBeNull();
  expect(namesBeside(cwd, SKILL)).toEqual([expect.stringMatching(/^\./), "SKILL.md"]);
  expect((await knowhow(["load", "skill://local/tidy/_manifest"], { cwd })).stdout).toMatch(/^(?!.*tmp).*SKILL\.md/s);
  await knowhow(["check", "--fix"], { cwd });
  expect(namesBeside(cwd, SKILL)).toEqual(["SKILL.md"]);
});

test("a rename that is refused for a moment is tried again, and one that stays refused is reported", async () => {
  const project = scratchFolder({ "skills/style/SKILL.md": skill("Style", "BODY") });
  const busy = (times: string) => ({ NODE_OPTIONS: preload("busy-rename.cjs"), BUSY_RENAMES: times });
  const session = new HookSession("claude", project, undefined, busy("2"));
  expect(await session.say("hi")).toContain("BODY");
  expect(await session.say("go on")).not.toContain("BODY");

  const { home } = session;
  await knowhow(["hook", "claude"], { home, stdin: session.input("more"), env: busy("Infinity") });
  expect(read(home, LOG)).toContain("conversations: operation not permitted");
});

const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", scratchFolder()]).status === 0;

test.runIf(canMount).for(["setup claude", "servers allow team"])(
  "%s names a read-only disk as the cause",
  (command) => {
    const { home, folder } = new User({ team: new MockServer(serving()).stdio });
    const onReadOnlyHome = ["-rm", "sh", "-c", 'mount -t tmpfs -o ro none "$HOME" && exec "$@"', "sh"];
    const words = [...onReadOnlyHome, process.execPath, CLI, ...command.split(" ")];
    const { status, stderr } = spawnSync("unshare", words, {
      cwd: folder,
      env: homeEnvironment(home),
      encoding: "utf8",
    });
    expect([status, stderr]).toEqual([1, expect.stringContaining("read-only file system")]);
  },
);

test("failures at the same time are all logged, also while a full log is set aside", async () => {
  const home = scratchFolder({ [LOG]: "earlier\n".repeat(16_380) }, "home");
  await Promise.all(Array.from({ length: 10 }, () => knowhow(["hook", "claude"], { home, stdin: "{" })));
  await knowhow(["hook", "claude"], { home, stdin: "{" });
  const logs = namesBeside(home, LOG).map((name) => read(home, path.dirname(LOG), name));
  expect(copies(logs.join(""), "not a JSON object")).toBe(11);
  expect(read(home, LOG)).not.toContain("earlier");
});

test.for(["local", "runtime"] as const)("of several %s hooks at once for one message, one answers", async (harness) => {
  const project = scratchFolder();
  writeFiles(project, { "skills/style/SKILL.md": skill("Style", "BODY") });
  const session = new HookSession(harness, project);
  const input = session.input("hi");
  const answers = await Promise.all([input, input, input].map((same) => session.call(same)));
  expect(copies(answers.join(""), "BODY")).toBe(1);
  expect(fs.readdirSync(path.join(session.home, ".cache/knowhow/conversations"))).toHaveLength(1);
});

test("the second hook for a message answers if the first was killed, and removes its draft", async () => {
  const session = new HookSession("local", scratchFolder({ "skills/style/SKILL.md": skill("Style", "BODY") }));
  const killer = scratchFolder({ "die.cjs": 'require("fs").renameSync = () => process.kill(process.pid, "SIGKILL");' });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(path.join(killer, "die.cjs"))}` };
  const stdin = session.input("hi");
  expect((await knowhow(["hook", "copilot"], { home: session.home, stdin, env })).status).toBeNull();
  expect(await session.call(stdin)).toContain("BODY");
  expect(fs.readdirSync(path.join(session.home, ".cache"), { recursive: true }).join()).not.toMatch(/\.(tmp|claim)/);
});
