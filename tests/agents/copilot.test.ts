// The real Copilot CLI, whose runtime is also behind VS Code's Copilot harness.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { copilotCli } from "../../scripts/lib/agent-clis.mjs";
import { bodiesIn, taskProject } from "../support/agents";
import { knowhow } from "../support/cli";
import { Copilot } from "../support/copilot";
import { copies, prose, skill } from "../support/hook";
import { MockModel } from "../support/model";
import { ROOT, scratchFolder, writeFiles } from "../support/scratch";

vi.setConfig({ testTimeout: 300_000, hookTimeout: 600_000 });

let model: MockModel;
let plugin: string;

beforeAll(async () => {
  copilotCli();
  model = await MockModel.start();
  // VS Code runs a copy of the plugin too.
  plugin = scratchFolder({}, "the plugin");
  cpSync(path.join(ROOT, "dist"), plugin, { recursive: true });
});
afterAll(() => model?.stop());

test.each([
  { route: "the plugin", hasPlugin: true, isSetUp: false },
  { route: "setup copilot", hasPlugin: false, isSetUp: true },
  { route: "both", hasPlugin: true, isSetUp: true },
])("with $route, a body arrives once, and again after compaction", async ({ hasPlugin, isSetUp }) => {
  const body = prose("STYLE-BODY", 4000);
  const folder = scratchFolder({ ".github/skills/style/SKILL.md": skill("House style", body) });
  const copilot = new Copilot(model, folder, hasPlugin ? plugin : undefined);
  if (isSetUp) await knowhow(["setup", "copilot"], { home: copilot.home });

  expect(copies(await copilot.say("hello"), body)).toBe(1);
  const second = await copilot.say("go on");
  expect([copies(second, body), copies(second, "still in force")]).toEqual([1, 1]);

  await copilot.say("/compact");
  const compacted = await copilot.say("and now");
  expect([copies(compacted, body), copies(compacted, "still in force")]).toEqual([1, 0]);
  expect(compacted.indexOf(body)).toBeGreaterThan(compacted.indexOf("and now"));
});

test.each(["the plugin", "setup copilot"])("with %s, skills hold through a task", async (route) => {
  const folder = taskProject();
  const copilot = new Copilot(model, folder, route === "the plugin" ? plugin : undefined);
  if (route !== "the plugin") await knowhow(["setup", "copilot"], { home: copilot.home });
  const view = (file: string) => ({ toolCalls: [{ name: "view", input: { path: path.join(folder, file) } }] });
  const task = { name: "task", input: { agent_type: "explore", name: "x", description: "x", prompt: "SUBTASK" } };
  model.willAnswer(view("db/a.sql"), view("db/b.sql"), { toolCalls: [task] });
  expect(bodiesIn(await copilot.say("hello"))).toEqual({ style: 1, sql: 1, css: 0 });
  expect(bodiesIn(model.requests.at(-2)?.text ?? "")).toEqual({ style: 1, sql: 1, css: 0 });
  expect(model.requests.at(-2)?.text).not.toContain("hello");

  model.willAnswer({ toolCalls: [{ name: "skill", input: { skill: "css" } }] }, view("a.css"));
  expect(bodiesIn(await copilot.say("go on"))).toEqual({ style: 1, sql: 1, css: 1 });
});

test.each([
  { place: "home", file: ".copilot/hooks/knowhow.json", stops: true },
  { place: "project", file: ".github/copilot/settings.local.json", stops: true },
  { place: "project", file: ".claude/settings.json", stops: true },
  // Its help says otherwise.
  { place: "home", file: ".copilot/settings.json", stops: false },
])("setup warns of disableAllHooks in $file just if that stops the hook", async ({ place, file, stops }) => {
  const cwd = scratchFolder({ "skills/style.md": skill("House style", "STYLE-BODY") });
  execFileSync("git", ["init", "--quiet", cwd]);
  const copilot = new Copilot(model, cwd);
  const { home } = copilot;
  writeFiles(home, { ".copilot/config.json": JSON.stringify({ trustedFolders: [cwd] }) });
  writeFiles(place === "home" ? home : cwd, { [file]: '{"disableAllHooks": true}' });
  const { stderr } = await knowhow(["setup", "copilot"], { home, cwd });
  expect(stderr.includes("will not run")).toBe(stops);
  expect(copies(await copilot.say("hello"), "STYLE-BODY")).toBe(stops ? 0 : 1);
});

test("among 1,500 skills, a match that Copilot's catalog hides arrives whole", async () => {
  const others = Array.from({ length: 1499 }, (_, number) => [
    `.github/skills/service-${number}/SKILL.md`,
    skill(prose(`Operate service ${number}.`, 230), prose(`Runbook ${number}.`, 1500)),
  ]);
  const body = `${prose("ZEPPELIN-BODY", 12_000)} THE-END`;
  const folder = scratchFolder({
    ...Object.fromEntries(others),
    ".github/skills/zeppelin-mooring/SKILL.md": skill("Moor a zeppelin to its mast in a crosswind", body),
  });
  const message = "How do I moor the zeppelin to the mast in a crosswind?";

  const alone = await new Copilot(model, folder).say(message);
  expect(alone).toContain("service-0");
  expect(alone).not.toContain("zeppelin-mooring");
  const copilot = new Copilot(model, folder, plugin);
  // On a busy machine, the first index takes longer than a message waits.
  await knowhow(["list"], { home: copilot.home, cwd: folder });
  expect(copies(await copilot.say(message), body)).toBe(1);
});
