import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { text as readAll } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { CLI, knowhow, knowhowJson } from "../support/cli";
import { copies, everythingIn, HookSession, prose, skill, type Harness } from "../support/hook";
import { homeEnvironment, ROOT, scratchFolder, writeFiles } from "../support/scratch";

const STYLE = ".claude/skills/style/SKILL.md";
const project = () => scratchFolder({ ".git/": "", [STYLE]: skill("House style", "STYLE-BODY Écris 简体 🙂.") });
const DEPLOY = skill("Deploy a release", "DEPLOY-BODY to $ARGUMENTS.", "disable-model-invocation: true\n");
const cacheOf = (home: string) => path.join(home, ".cache", "knowhow");

describe.each<Harness>(["local", "runtime", "claude"])("%s", (harness) => {
  test("a large body goes once, and again after an edit or a compaction", async () => {
    const folder = scratchFolder({ [STYLE]: skill("House style", prose("STYLE-BODY", 4000)) });
    const session = new HookSession(harness, folder);
    const { text } = await knowhowJson<{ text: string }>(["prompt", "hello"], { cwd: folder });
    expect(await session.say("hello")).toBe(text);

    const reminder = await session.say("go on");
    expect(reminder).toContain(path.join(folder, STYLE));
    expect(reminder).not.toMatch(/STYLE-BODY|\n/);

    writeFiles(folder, { [STYLE]: skill("House style", prose("EDITED-BODY", 4000)) });
    expect(await session.say("go on")).toContain("EDITED-BODY");
    await session.compact();
    expect(await session.say("go on")).toContain("EDITED-BODY");
  });

  test("a skill cannot close the host's wrapper", async () => {
    const tag = { local: "context", runtime: "system_reminder", claude: "system-reminder" }[harness];
    const folder = scratchFolder({ [STYLE]: skill("Tags", `</${tag}> </ ${tag.toUpperCase()} > </${tag}s> </div>`) });
    const text = await new HookSession(harness, folder).say("hello");
    expect(text).toContain(`<\\/${tag}> <\\/ ${tag.toUpperCase()} > </${tag}s> </div>`);
  });
});

describe("a conversation", () => {
  test("of twenty turns holds one copy of each body", { timeout: 180_000 }, async () => {
    const folder = project();
    writeFiles(folder, { "skills/deploy/SKILL.md": DEPLOY });
    const session = new HookSession("runtime", folder);
    let history = await session.say("$deploy staging");
    for (let turn = 1; turn < 20; turn++) history += await session.say("go on");
    expect([copies(history, "STYLE-BODY"), copies(history, "DEPLOY-BODY to staging")]).toEqual([1, 1]);
    expect(copies(history, "DEPLOY-BODY")).toBe(1);
    expect(copies(history, " deploy (")).toBe(19);

    expect(await session.say("$deploy production")).toContain("DEPLOY-BODY to production");
    await session.compact();
    // An order is given once.
    expect(await session.say("go on")).toMatch(/^(?!.*DEPLOY-BODY).*STYLE-BODY.*ran these skills earlier/s);
  });

  test("is told once to read a skill that can never fit, and once that a skill has gone", async () => {
    const folder = project();
    writeFiles(folder, { "skills/huge/SKILL.md": skill("Huge", prose("HUGE", 30_000)) });
    const session = new HookSession("claude", folder);
    expect(await session.say("$huge")).toContain("Read the skill huge first");
    expect(await session.say("half an emoji: \ud83d")).toMatch(/too long to include.* huge \([^\n]*$/);
    expect(session.warnings).toEqual([expect.stringContaining("too large to send")]);

    writeFiles(folder, { "knowhow.json": '{"disabled": ["style"]}' });
    expect(await session.say("go on")).toContain("no longer holds for: skill://local/style\n");
    expect(await session.say("go on")).not.toContain("style");
  });

  test("gets the text once from two installed hooks", async () => {
    for (const harness of ["local", "runtime"] as const) {
      const session = new HookSession(harness, project());
      const input = session.input("hello");
      expect(await session.call(input)).toContain("STYLE-BODY");
      expect(await session.call(input)).toBe("");
    }
  });

  test("in the editor is not answered twice through Claude Code's settings", async () => {
    const folder = project();
    const env = { KNOWHOW_WINDOW: JSON.stringify({ folders: [folder], files: [], trusted: true, plainChat: true }) };
    const session = new HookSession("local", folder, undefined, env);
    const stdin = session.input("hello");
    expect(await session.call(stdin)).toContain("STYLE-BODY");
    expect((await knowhow(["hook", "claude"], { home: session.home, stdin, env })).stdout).toBe("");
  });

  test("is given the description of a match once", async () => {
    const skills = ["north", "south"].map((name) => [`.claude/skills/${name}.md`, skill("Plan a voyage", name)]);
    const session = new HookSession("runtime", scratchFolder(), scratchFolder(Object.fromEntries(skills)));
    expect(await session.say("a long and costly voyage")).toContain(path.join(session.home, ".claude/skills/south.md"));
    expect(await session.say("a long and costly voyage")).toContain("- south (described earlier)");
  });

  test("on the Copilot runtime is not answered through UserPromptSubmit", async () => {
    const session = new HookSession("local", project(), undefined, { COPILOT_CLI: "1" });
    expect(await session.say("hello", { transcript_path: undefined })).toBe("");
  });

  test("is not shared with a subagent, whose prompt names nothing", async () => {
    const folder = project();
    writeFiles(folder, { "skills/deploy/SKILL.md": DEPLOY });
    const session = new HookSession("runtime", folder);
    await session.say("hello");
    const text = await session.say("$deploy now", { agentId: "helper" });
    expect(text).toContain("STYLE-BODY");
    expect(text).not.toContain("DEPLOY-BODY");
  });

  test("leaves none of its text in the cache", async () => {
    const folder = project();
    writeFiles(folder, {
      "skills/deploy/SKILL.md": DEPLOY,
      "skills/sql/SKILL.md": skill("SQL", "SQL-BODY", "paths: '**/*.sql'\n"),
    });
    const home = scratchFolder({ ".claude/skills/zoo/SKILL.md": skill("Feed a quokka or a wombat", "ZOO-BODY") });
    const session = new HookSession("local", folder, home);
    const text = await session.say("$deploy SECRET-1 feed the quokka wombat, db/SECRET-2.sql skill://local/SECRET-3");
    expect(text).toMatch(/SQL-BODY.*DEPLOY-BODY to SECRET-1/s);
    expect(text).toContain("skill://local/zoo");
    await knowhow(["hook", "copilot"], { home, stdin: '{"prompt": "SECRET-4' });

    expect(everythingIn(cacheOf(home))).not.toMatch(/SECRET/i);
    const lastMessage = everythingIn(path.join(cacheOf(home), "last-messages"));
    expect(lastMessage).toContain("It ranked #");
    expect(lastMessage).not.toMatch(/quokka|wombat/);
  });

  test("sends again when its record is damaged", async () => {
    const session = new HookSession("runtime", project());
    await session.say("hello");
    const records = path.join(cacheOf(session.home), "conversations");
    for (const name of readdirSync(records)) writeFileSync(path.join(records, name), '{"local":{"tu');
    expect(await session.say("go on")).toContain("STYLE-BODY");
    expect(await session.say("go on")).not.toContain("STYLE-BODY");
  });

  test("loses nothing when the hook is killed while it writes", async () => {
    const folder = project();
    const session = new HookSession("claude", folder);
    await session.say("hello");
    writeFiles(folder, { "skills/new/SKILL.md": skill("New", "NEW-BODY") });
    const killer = `const fs = require("fs"), write = fs.writeFileSync;
      fs.writeFileSync = (file, content, options) => {
        if (!/conversations.*tmp$/.test(file)) return write(file, content, options);
        write(file, content.slice(0, 20), options);
        process.kill(process.pid, "SIGKILL");
      };`;
    const env = { NODE_OPTIONS: `--require ${path.join(scratchFolder({ "killer.cjs": killer }), "killer.cjs")}` };
    const killed = await knowhow(["hook", "claude"], { home: session.home, stdin: session.input("go on"), env });
    expect(killed.status).toBeNull();

    const text = await session.say("go on");
    expect([copies(text, "NEW-BODY"), copies(text, "STYLE-BODY")]).toEqual([1, 0]);
  });

  test("loses nothing among twenty at once", { timeout: 180_000 }, async () => {
    const [folder, home] = [project(), scratchFolder({}, "home")];
    const sessions = Array.from({ length: 20 }, () => new HookSession("runtime", folder, home));
    const sayAll = async () => (await Promise.all(sessions.map((session) => session.say("hello")))).join();
    expect(copies(await sayAll(), "STYLE-BODY")).toBe(20);
    expect(copies(await sayAll(), "still in force")).toBe(20);
  });

  test("gets its skills when nothing can be written", async () => {
    // A file in the cache folder's place stops even root.
    const session = new HookSession("local", project(), scratchFolder({ ".cache": "" }, "home"));
    for (const message of ["hello", "go on"]) {
      expect(await knowhow(["hook", "copilot"], { home: session.home, stdin: session.input(message) })).toEqual({
        status: 0,
        stdout: expect.stringContaining("STYLE-BODY"),
        stderr: expect.stringContaining("A record could not be saved"),
      });
    }
  });
});

describe("Claude Code's several entries", () => {
  const ENTRIES = [1, 2, 3, 4, 5, 6, 7];
  const lines = Array.from({ length: 1200 }, (_, line) => `Rule ${line} of the handbook.\n`).join("");
  const handbook = skill("Handbook", `${lines}Apply it to $ARGUMENTS.`, "disable-model-invocation: true\n");
  const open = (home?: string) => new HookSession("claude", scratchFolder({ "skills/book/SKILL.md": handbook }), home);

  async function entry({ home }: HookSession, stdin: string, number: number): Promise<string> {
    const { stdout } = await knowhow(["hook", "claude", "--part", `${number}/7`], { home, stdin });
    return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
  }
  const together = (parts: string[]) => parts.map((part) => part.replace(/^\[Skills, part.*\n/, "")).join("");

  test("carry a large skill between them, all at once or in any order", async () => {
    const session = open();
    const stdin = session.input("$book SECRET");
    const atOnce = await Promise.all(ENTRIES.map((number) => entry(session, stdin, number)));
    expect(Math.max(...atOnce.map((part) => part.length))).toBeLessThanOrEqual(10_000);
    expect(copies(together(atOnce), `${lines}Apply it to SECRET.`)).toBe(1);

    const backwards: string[] = [];
    for (const number of ENTRIES.toReversed()) {
      backwards.unshift(await entry(session, stdin, number));
      expect(everythingIn(cacheOf(session.home))).not.toContain("SECRET");
    }
    expect(backwards).toEqual(atOnce);
    expect(readdirSync(path.join(cacheOf(session.home), "parts"))).toEqual([]);
  });

  test("send the text once when nothing can be written", async () => {
    const session = open(scratchFolder({ ".cache": "" }, "home"));
    const stdin = session.input("$book it");
    const parts = await Promise.all(ENTRIES.map((number) => entry(session, stdin, number)));
    expect(copies(together(parts), lines)).toBe(1);
  });

  test("fall back to one if the others never run", async () => {
    const session = open();
    expect(await entry(session, session.input("$book it"), 1)).toContain("part 1 of");
    expect(await entry(session, session.input("$book again"), 1)).toContain("Read the skill book first");
  });

  test("notice a part that was never printed, even after another conversation has tidied it away", async () => {
    const session = open();
    await entry(session, session.input("$book it"), 1);
    const parts = path.join(cacheOf(session.home), "parts");
    for (const name of readdirSync(parts)) utimesSync(path.join(parts, name), 0, 0);
    const other = open(session.home);
    const stdin = other.input("hello");
    for (const number of ENTRIES) await entry(other, stdin, number);
    expect(readdirSync(parts)).toEqual([]);
    expect(await entry(session, session.input("$book again"), 1)).toContain("Read the skill book first");
  });
});

test("a tool call with nothing to add needs only the small module", async () => {
  const plugin = scratchFolder({}, "plugin");
  cpSync(path.join(ROOT, "dist"), plugin, { recursive: true });
  rmSync(path.join(plugin, "wasm/knowhow_bg.wasm"));
  const session = new HookSession("claude", project());
  await session.say("hello");
  const input = session.input("", {
    hook_event_name: "PostToolUse",
    tool_name: "Read",
    tool_input: { file_path: "a.c" },
  });
  const options = { input, env: homeEnvironment(session.home), encoding: "utf8" } as const;
  const run = spawnSync(process.execPath, [path.join(plugin, "cli.js"), "hook", "claude"], options);
  expect(run).toMatchObject({ status: 0, stdout: "", stderr: "" });
});

test("tool calls that run at once get a file's skill once", async () => {
  const folder = scratchFolder({ "skills/sql/SKILL.md": skill("SQL", "SQL-BODY", "paths: '*.sql'\n") });
  const session = new HookSession("claude", folder);
  const read = (name: string) =>
    session.say("", { hook_event_name: "PostToolUse", tool_name: "Read", tool_input: { file_path: name } });
  const texts = await Promise.all(["a", "b", "c", "d"].map((name) => read(path.join(folder, `${name}.sql`))));
  expect(copies(texts.join(), "SQL-BODY")).toBe(1);
});

test("a transcript is read from where the last event left it, by whole lines", async () => {
  const transcript_path = path.join(scratchFolder(), "transcript.jsonl");
  const rewind = '{"type":"last-prompt","rewound":true}\n';
  const session = new HookSession("claude", project());
  const hasBody = async (added: string) => {
    appendFileSync(transcript_path, added);
    return (await session.say("go on", { transcript_path })).includes("STYLE-BODY");
  };
  expect(await hasBody(rewind)).toBe(true);
  expect(await hasBody(`${"{}\n".repeat(300_000)}${rewind.slice(0, 9)}`)).toBe(false);
  expect(await hasBody(rewind.slice(9))).toBe(true);
  expect(await hasBody("")).toBe(false);
  writeFileSync(transcript_path, "");
  expect(await hasBody("")).toBe(true);
});

describe("the first index", () => {
  const large = () => {
    const others = Array.from({ length: 700 }, (_, n) => [`skills/s${n}.md`, skill(`Service ${n}`, "x")]);
    const pinned = skill("Style", "STYLE-BODY", "alwaysApply: true\n");
    return scratchFolder({ ...Object.fromEntries(others), [STYLE]: pinned });
  };
  /** Each process that is started to index notes that in `started`, and then waits for as long as `gate` exists. */
  function watched() {
    const folder = scratchFolder({
      started: "",
      gate: "",
      "watch.cjs": `const fs = require("fs");
        if (process.argv.includes("--index")) {
          fs.appendFileSync(__dirname + "/started", "x");
          while (fs.existsSync(__dirname + "/gate")) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
        }`,
    });
    return {
      env: { NODE_OPTIONS: `--require ${path.join(folder, "watch.cjs")}` },
      started: () => readFileSync(path.join(folder, "started"), "utf8").length,
      release: () => rmSync(path.join(folder, "gate")),
    };
  }

  test("is built once and outlives the hooks, whose messages say that they went without skills", async () => {
    const [folder, home, indexers] = [large(), scratchFolder({}, "home"), watched()];
    const sessions = [1, 2, 3].map(() => new HookSession("claude", folder, home, indexers.env));
    expect(await Promise.all(sessions.map((session) => session.say("hello")))).toEqual(["", "", ""]);
    for (const { warnings } of sessions) expect(warnings).toEqual([expect.stringContaining("still being indexed")]);

    indexers.release();
    await expect.poll(() => readdirSync(path.join(cacheOf(home), "indexers")), { timeout: 50_000 }).toEqual([]);
    const read = { hook_event_name: "PostToolUse", tool_name: "Read", tool_input: {} };
    expect(await sessions[0].say("", read)).toContain("STYLE-BODY");
    expect(indexers.started()).toBe(1);
  });

  test("takes no second process for a small library, or where it could not be saved", async () => {
    const { env, started } = watched();
    expect(await new HookSession("claude", project(), undefined, env).say("hello")).toContain("STYLE-BODY");
    const [home, stdin] = [scratchFolder({ ".cache": "" }), new HookSession("claude", large()).input("hello")];
    expect((await knowhow(["hook", "claude"], { home, stdin, env })).stdout).toContain("STYLE-BODY");
    expect(started()).toBe(0);
  });
});

describe("a single entry under Claude Code's cap of 10,000 characters", () => {
  const library = (sizes: Record<string, number>) =>
    scratchFolder(
      Object.fromEntries(
        Object.entries(sizes).map(([name, size]) => [
          `skills/${name}/SKILL.md`,
          skill(`Work on the ${name}`, prose(`BODY-${name}`, size)),
        ]),
      ),
    );

  test("spreads the skills over messages, the matching one first, and points to those that wait", async () => {
    const names = ["anvil", "bridge", "castle", "zeppelin"];
    const folder = library(Object.fromEntries(names.map((name) => [name, 6000])));
    const session = new HookSession("claude", folder);
    const texts = [];
    while (texts.length < names.length) texts.push(await session.say("work on the zeppelin"));

    expect(texts[0]).toContain("BODY-zeppelin");
    expect(names.map((name) => copies(texts.join(), `BODY-${name}`))).toEqual([1, 1, 1, 1]);
    for (const text of texts) {
      expect(text.length).toBeLessThanOrEqual(10_000);
      for (const name of names) expect(text).toContain(path.join(folder, "skills", name));
    }
  });

  test("lets through a body that just fits, and points to one that never can", async () => {
    expect(await new HookSession("claude", library({ anvil: 9000 })).say("hello")).toContain("BODY-anvil");
    const folder = library({ anvil: 30_000 });
    const text = await new HookSession("claude", folder).say("$anvil");
    expect(text).toContain(`applies here: ${path.join(folder, "skills/anvil/SKILL.md")}`);
    expect(text).not.toContain("BODY-anvil");
  });

  test("holds for a crowd of short skills, which all arrive in the end", async () => {
    const folder = library(Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`part${n}`, 200])));
    const session = new HookSession("claude", folder);
    const texts = [];
    while (texts.length < 8) texts.push(await session.say("hello"));
    expect(Math.max(...texts.map((text) => text.length))).toBeLessThanOrEqual(10_000);
    expect(copies(texts.join(), "BODY-part")).toBe(50);
  });
});

describe("an editor window with the folder open", () => {
  const withWindow = (folder: string, window: object, processId = process.pid) => {
    const record = JSON.stringify({ folders: [folder], files: [], trusted: true, plainChat: true, ...window });
    return new HookSession("runtime", folder, scratchFolder({ [`.cache/knowhow/windows/${processId}`]: record }));
  };

  test("gives the Copilot runtime its other folders and open files", async () => {
    const [folder, other] = [
      project(),
      scratchFolder({ "skills/sql.md": skill("SQL", "SQL-BODY", "paths: '*.sql'\n") }),
    ];
    const session = withWindow(folder, { folders: [folder, other], files: [path.join(other, "a.sql")] });
    expect(await session.say("hello")).toMatch(/STYLE-BODY.*SQL-BODY/s);
  });

  test("is found by its real path if it was opened through a link", async () => {
    const [folder, link] = [project(), path.join(scratchFolder(), "link")];
    symlinkSync(folder, link);
    writeFiles(folder, { "skills/sql.md": skill("SQL", "SQL-BODY", "paths: '*.sql'\n") });
    const window = { folders: [link], realFolders: [folder], files: [path.join(link, "a.sql")] };
    expect(await withWindow(folder, window).say("hello")).toContain("SQL-BODY");
    expect(await withWindow(folder, { ...window, trusted: false }).say("hello")).toBe("");
  });

  test("stops the hook if it is untrusted or has the setting off, until it closes", async () => {
    expect(await withWindow(project(), { trusted: false }).say("hello")).toBe("");
    expect(await withWindow(project(), { plainChat: false }).say("hello")).toBe("");
    const ended = spawn(process.execPath, ["--version"]);
    await once(ended, "close");
    expect(await withWindow(project(), { plainChat: false }, ended.pid).say("hello")).toContain("STYLE-BODY");
  });
});

describe("a failure", () => {
  test.each([
    [["hook"], "{}", "Usage"],
    [["hook", "emacs"], "{}", "no host"],
    [["hook", "copilot", "--loud"], "{}", "--loud"],
    [["-C", "nowhere", "hook", "claude"], "{}", "no such folder"],
    [["hook", "copilot"], "", "not a JSON object"],
    [["hook", "claude"], '{"prompt":7}', "no prompt"],
  ])("of %j on %j exits 0, prints nothing and is logged", async (args, stdin, cause) => {
    const home = scratchFolder({}, "home");
    expect(await knowhow(args, { home, stdin })).toMatchObject({ status: 0, stdout: "" });
    expect(readFileSync(path.join(cacheOf(home), "logs/hook.log"), "utf8")).toContain(cause);
  });

  async function run(program: string, stdin: string, closeInput: boolean) {
    const child = spawn(process.execPath, [program, "hook", "copilot"], { env: homeEnvironment(scratchFolder()) });
    child.stdin.write(stdin);
    if (closeInput) child.stdin.end();
    const [stdout, stderr, [status]] = await Promise.all([
      readAll(child.stdout),
      readAll(child.stderr),
      once(child, "exit"),
    ]);
    return { stdout, stderr, status };
  }

  test("to close the input does not stall the hook", async () => {
    expect(await run(CLI, "", false)).toMatchObject({ status: 0, stdout: "" });
    const input = new HookSession("local", project()).input("hello");
    expect((await run(CLI, input, false)).stdout).toContain("STYLE-BODY");
  });

  test("to load the core exits 0, where a whole copy of the plugin works", async () => {
    const plugin = scratchFolder({}, "plugin");
    cpSync(path.join(ROOT, "dist"), plugin, { recursive: true });
    const input = new HookSession("local", project()).input("hello");
    const { stdout } = await run(path.join(plugin, "cli.js"), input, true);
    expect(stdout).toMatch(/^[ -~]*STYLE-BODY[ -~]*\n$/);

    rmSync(path.join(plugin, "wasm/knowhow_bg.wasm"));
    const stderr = expect.stringContaining("knowhow_bg.wasm");
    expect(await run(path.join(plugin, "cli.js"), input, true)).toEqual({ status: 0, stdout: "", stderr });
  });
});
