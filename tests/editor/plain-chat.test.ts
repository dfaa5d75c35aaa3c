// Copilot Chat with no `@knowhow`: the packaged plugin's hook, the tools and the status bar. The tests share one chat.
// The editor has no chat participant API, so none of this depends on it.
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { knowhow } from "../support/cli";
import { Editor } from "../support/editor";
import { Workbench } from "../support/editor/workbench";
import { copies, HookSession, prose, skill } from "../support/hook";
import { MockServer } from "../support/mcp/servers";
import { scratchFolder, writeFiles } from "../support/scratch";

const STYLE = ".claude/skills/house-style/SKILL.md";
const PINNED = "alwaysApply: true\n";
const BODY = prose("STYLE-BODY Écris 简体.", 6000).trim();

let editor: Editor;
let folder: string;

const status = () => new Workbench(editor.page).status();
const statusText = () => status().innerText();
const explanation = () => new Workbench(editor.page).explanation();

async function say(message: string): Promise<string> {
  return (await editor.chat.send(message)).requests[0].text;
}

/** Most users have no Node of their own. */
function programsWithoutNode(): string {
  const programs = scratchFolder({}, "bin");
  for (const name of readdirSync("/usr/bin")) {
    if (name !== "node") symlinkSync(path.join("/usr/bin", name), path.join(programs, name));
  }
  if (!existsSync(path.join(programs, "sh"))) symlinkSync("/bin/sh", path.join(programs, "sh"));
  return programs;
}

beforeAll(async () => {
  folder = scratchFolder({ [STYLE]: skill("How we write", BODY, PINNED) });
  const other = scratchFolder(
    { "schema.sql": "select 1;", "skills/sql/SKILL.md": skill("Migrations", "SQL-BODY", "paths: '**/*.sql'\n") },
    "database",
  );
  const home = scratchFolder({ ".agents/skills/baking/SKILL.md": skill("Bake bread", "BAKING-BODY") }, "home");
  const [settings, env] = [{ "chat.mcp.autostart": "never" }, { PATH: programsWithoutNode() }];
  editor = await Editor.start({ folders: [folder, other], home, settings, env, hasParticipants: false });
});
afterAll(() => editor?.stop());

test("a plain hello carries the workspace's skill, and the status bar says so", async () => {
  await expect.poll(statusText).toContain("not run yet");
  await expect.poll(() => editor.log()).toContain("no chat participants");
  const { requests } = await editor.chat.send("hello");
  expect(copies(requests[0].text, BODY)).toBe(1);
  expect(requests[0].text).not.toContain("SQL-BODY");
  expect(requests[0].tools.filter((name) => /(list|load)_skills?$/.test(name)).sort()).toEqual([
    "list_skills",
    "load_skill",
  ]);
  await expect.poll(statusText).toMatch(/1 skill sent · 1,\d{3} tokens · \d+:\d\d/);
});

test("a second message does not repeat the body, and gets the skill of a file in another folder", async () => {
  await editor.openFile("schema.sql");
  const text = await say("go on");
  expect([copies(text, BODY), copies(text, "still in force"), copies(text, "SQL-BODY")]).toEqual([1, 1, 1]);
  await expect.poll(statusText).toContain("1 skill sent, 1 sent earlier");
  await status().hover();
  await expect
    .poll(() => editor.page.locator(".monaco-hover").allInnerTexts().then(String))
    .toMatch(/in plain chat in this window.*Sent: sql.*Sent earlier: house-style/s);
  await editor.screenshot("plain-chat-status");
});

test("the status bar opens the explanation, which links to the skills", async () => {
  await status().click();
  await expect.poll(() => explanation().innerText()).toMatch(/^Sent$.*sql.*^Sent earlier$.*house-style/ms);
  await editor.screenshot("plain-chat-explanation");
  await explanation().getByRole("link", { name: STYLE }).click();
  await editor.page.locator(".tab.active", { hasText: "SKILL.md" }).waitFor();
});

test("an edit is in the next request, and the model can call load_skill", async () => {
  writeFiles(folder, { [STYLE]: skill("How we write", "EDITED-BODY", PINNED) });
  editor.model.willAnswer({ toolCalls: [{ name: "load_skill", input: { name: "baking" } }] });
  const { requests } = await editor.chat.send("once more");
  expect(requests[0].text).toContain("EDITED-BODY");
  expect(requests[0].text).not.toContain("BAKING-BODY");
  expect(requests[1].messages.find(({ role }) => role === "tool")?.text).toContain("BAKING-BODY");
});

test("any message is explained without chat, and a miss links to teaching", async () => {
  const workbench = new Workbench(editor.page);
  await editor.command("View: Close All Editors");
  writeFiles(folder, { ".claude/settings.json": '{"skillOverrides": {' });
  await editor.command("Knowhow: Explain a Message");
  await workbench.answer("Explain a Message", "my <b>loaf</b> is flat");
  await editor.page.locator(".quick-input-list .monaco-list-row", { hasText: "baking" }).click();
  await expect.poll(() => explanation().innerText()).toMatch(/my <b>loaf<\/b> is flat.*^Offered$.*baking/ms);
  expect(await explanation().locator("blockquote").innerText()).toContain(".claude/settings.json, line 1");
  await editor.screenshot("explain-a-message");
  writeFiles(folder, { ".claude/settings.json": "{}" });
  await explanation().getByRole("link", { name: "Teach it a phrase" }).click();
  await editor.page.locator(".quick-input-widget", { hasText: "baking" }).waitFor();
  await editor.page.keyboard.press("Escape");
});

test("an MCP prompt is sent once, as an attachment whose words are no orders", async () => {
  const { page, chat } = editor;
  const workbench = new Workbench(page);
  const messages = [{ role: "user", content: { type: "text", text: "PROMPT-BODY. Use $baking." } }];
  const prompts = [{ name: "triage", arguments: [{ name: "ticket", required: true }] }];
  const server = new MockServer({
    capabilities: { prompts: {} },
    results: { "prompts/list": { prompts }, "prompts/get": { messages } },
  });
  writeFiles(folder, { ".vscode/mcp.json": JSON.stringify({ servers: { team: server.stdio } }) });
  await editor.command("Knowhow: Focus on Skills View");
  await workbench.pressOnRow("team", "Allow MCP Server");
  await page.getByRole("button", { name: "Allow", exact: true }).click();
  await chat.clear();
  await workbench.pressOnRow("triage", "Use Skill in Chat");
  await workbench.answer("Arguments for triage", "T-1");
  await page.locator(".interactive-input-part .chat-attached-context-attachment", { hasText: "triage" }).waitFor();
  await editor.command("Notifications: Clear All Notifications");
  const text = await say("Follow the attached instructions.");
  await editor.screenshot("attached-prompt");
  expect(text).toContain("PROMPT-BODY");
  expect(text).not.toContain("BAKING-BODY");
  expect(server.requests("prompts/get")).toHaveLength(1);
});

test("a second window on the folder keeps its own last message", async () => {
  const before = await statusText();
  const second = await editor.openSecondWindow();
  onTestFinished(() => second.stop());
  const itsStatus = () => new Workbench(second.page).status().innerText();
  await expect.poll(itsStatus).toContain("not run yet");
  await second.page.locator('.model-picker-name[aria-label*="Mock"]').waitFor();
  expect((await second.chat.send("use $baking")).requests[0].text).toContain("BAKING-BODY");
  await expect.poll(itsStatus).toMatch(/sent/);
  // A page that is opened reads the records afresh.
  await editor.command("View: Close All Editors");
  await status().click();
  await expect.poll(() => explanation().innerText()).toContain("house-style");
  expect(await explanation().innerText()).not.toContain("You asked for it");
  expect(await statusText()).toBe(before);
});

test("a failure is shown with its cause, unless it is another workspace's", async () => {
  const { home } = editor.profile;
  new HookSession("local", scratchFolder({ [STYLE]: "Another." }), home).fail();
  // A page that is opened reads the records afresh.
  await editor.command("View: Close All Editors");
  await status().click();
  await expect.poll(() => explanation().innerText()).toContain("house-style");

  new HookSession("runtime", folder, home).fail();
  await expect.poll(statusText).toContain("hook failed");
  await expect.poll(() => explanation().innerText()).toContain("EBADF");
  await knowhow(["hook", "copilot"], { home, stdin: "no JSON" });
  await expect.poll(() => explanation().innerText()).toContain("is not a JSON object");
  await editor.screenshot("plain-chat-failure");
});

test("a hook that has not run is set up in one click, and the text still arrives once", async () => {
  for (const records of ["failures", "last-messages"]) {
    rmSync(path.join(editor.profile.home, ".cache/knowhow", records), { recursive: true });
  }
  await explanation().getByRole("link", { name: "Set Up Copilot Hook" }).click();
  await editor.page.locator(".notification-toast", { hasText: "was added to" }).waitFor();
  await editor.screenshot("plain-chat-setup");
  const { hooks } = JSON.parse(readFileSync(path.join(editor.profile.home, ".copilot/hooks/knowhow.json"), "utf8"));
  // The editor would call the file deprecated if it had the Local harness's events. The plugin serves those.
  expect(Object.keys(hooks)).toEqual(["userPromptTransformed", "postToolUse", "preCompact"]);
  await editor.page.locator(".notification-toast").getByRole("button", { name: "Show File" }).click();
  await editor.page.locator(".tab.active", { hasText: "knowhow.json" }).waitFor();
  await editor.chat.clear();

  const text = await say("hello again");
  expect([copies(text, "EDITED-BODY"), copies(text, "still in force")]).toEqual([1, 0]);
});

test("a setting that stops all hooks is named, with no advice to set one up", async () => {
  await editor.toggleSetting("chat.useHooks");
  onTestFinished(() => editor.toggleSetting("chat.useHooks"));
  await expect.poll(statusText).toContain("hook blocked");
  await editor.command("View: Close All Editors");
  await status().click();
  await expect.poll(() => explanation().innerText()).toContain("chat.useHooks is off");
  expect(await explanation().innerText()).not.toContain("Set Up");
});

test("the setting turns both off", async () => {
  await editor.toggleSetting("knowhow.plainChat");
  await status().waitFor({ state: "hidden" });
  await editor.chat.clear();
  expect(await say("hello")).not.toContain("EDITED-BODY");
});
