import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { Editor } from "../support/editor";
import { Workbench } from "../support/editor/workbench";
import { MockServer, mockSkill, serving } from "../support/mcp/servers";
import { ROOT, scratchFolder, writeFiles } from "../support/scratch";

const CONFIG = '{\r\n  // Agreed on Monday.\r\n  "budget": 8000\r\n}\r\n';
const PATIENCE = { timeout: 120_000 };
const TRIAGE = ".github/skills/triage/SKILL.md";
const triage = (description: string) =>
  `\ufeff---\r\nname: triage\r\ndescription: ${description}\r\n---\r\n\r\n🐞🐞 Follow [the steps](steps.md), not \`[this](one.md)\`.\r\n`;

let editor: Editor;
let workbench: Workbench;
const folder = scratchFolder({
  "knowhow.json": CONFIG,
  [TRIAGE]: triage("Sort 🐞 reports. Use when: one arrives"),
});
const home = scratchFolder(
  {
    ".claude/skills/haiku/SKILL.md":
      "---\nname: haiku\ndescription: Verse ![x](x.png) [run](command:workbench.action.quit)\n---\nAnswer in haiku.\n",
  },
  "home",
);
const read = (file: string) => readFileSync(path.resolve(folder, file), "utf8");
const sent = async (message: string) => (await editor.chat.send(message)).requests[0].text;

beforeAll(async () => {
  cpSync(path.join(ROOT, "examples/.claude"), path.join(folder, ".claude"), { recursive: true });
  writeFiles(folder, { "migrations/": "" });
  editor = await Editor.start({ folders: [folder], home, settings: { "files.autoSave": "off" } });
  workbench = new Workbench(editor.page);
});
afterEach(async ({ task }) => {
  if (task.result?.state === "fail") await editor.screenshot(`failed ${task.name.slice(0, 30)}`);
});
afterAll(() => editor?.stop());

test("the view shows each skill's source, cost, state and supporting files", async () => {
  await editor.command("Knowhow: Focus on Skills View");
  await workbench.skillRow("release-notes").locator(".monaco-tl-twistie").click();
  await expect
    .poll(async () => (await workbench.skillRows()).map((row) => row.replace(/\d+ tokens/, "N tokens")))
    .toEqual([
      ".claude/skills 4",
      "deploy manual only · N tokens",
      "house-style every message (pinned) · N tokens",
      "release-notes every message · N tokens",
      "template.md",
      "sql-migrations with files matching migrations/**/*.sql · N tokens",
      ".github/skills 1",
      "triage every message · N tokens",
      "~/.claude/skills 1",
      "haiku when it matches · N tokens",
    ]);
});

test("a skill's text stays text in its tooltip", async () => {
  await workbench.skillRow("haiku").hover({ position: { x: 70, y: 10 } });
  const tooltip = editor.page.locator(".monaco-hover", { hasText: "Verse" });
  expect(await tooltip.innerText()).toContain("![x](x.png) [run](command:workbench.action.quit)");
  expect(await tooltip.locator("a, img").count()).toBe(0);
});

test("a pin changes the next request, and nothing else in knowhow.json", async () => {
  expect(await sent("@knowhow hello")).not.toContain("Add a column as nullable");
  await workbench.pressOnRow("sql-migrations", "Pin Skill");
  await expect.poll(() => read("knowhow.json")).toBe(CONFIG.replace("8000", '8000,\r\n  "pinned": ["sql-migrations"]'));
  await workbench.pressOnRow("haiku", "Pin Skill");
  await expect.poll(() => workbench.skillRow("haiku").innerText()).toContain("(pinned)");
  expect(JSON.parse(read(path.join(home, ".config/knowhow/knowhow.json")))).toEqual({
    pinned: ["~/.claude/skills/haiku/SKILL.md"],
  });

  const request = await sent("@knowhow hello again");
  expect(request).toContain("Add a column as nullable");
  expect(request).toContain("Answer in haiku.");

  await workbench.pressOnRow("haiku", "Unpin Skill");
  await expect.poll(() => workbench.skillRow("haiku").innerText()).toContain("when it matches");
});

test("a skill is disabled from its menu, and enabled from its row", async () => {
  await workbench.skillRow("deploy").click({ button: "right" });
  await editor.page.getByRole("menuitem", { name: "Disable Skill" }).click({ delay: 200 });
  await expect.poll(() => workbench.skillRow("deploy").innerText()).toContain("disabled");
  await workbench.pressOnRow("deploy", "Enable Skill");
  await expect.poll(() => workbench.skillRow("deploy").innerText()).toContain("manual only");
});

test("problems have exact places, follow unsaved text, and are fixed without touching another byte", async () => {
  const { keyboard } = editor.page;
  await editor.command("View: Focus Problems");
  await expect.poll(() => workbench.problems()).toEqual(["invalid-yaml [Ln 3, Col 14]", "missing-file [Ln 6, Col 25]"]);

  await workbench
    .problemRows()
    .filter({ hasText: "unquoted colon" })
    .dblclick({ position: { x: 150, y: 10 } });
  await expect.poll(() => workbench.editorText("SKILL.md")).toContain("Use when: one");
  // The editor drops the request whenever another source's problems arrive.
  await vi.waitFor(async () => {
    await keyboard.press("ControlOrMeta+.");
    await editor.page.locator(".action-widget").getByText("Put the value in quotes").waitFor({ timeout: 10_000 });
  }, PATIENCE);
  await editor.screenshot("quick-fix-dark");
  await keyboard.press("Enter");
  await expect.poll(() => workbench.problems()).toEqual(["missing-file [Ln 6, Col 25]"]);
  expect(read(TRIAGE)).toBe(triage("Sort 🐞 reports. Use when: one arrives"));
  await keyboard.press("ControlOrMeta+S");
  await expect.poll(() => read(TRIAGE)).toBe(triage('"Sort 🐞 reports. Use when: one arrives"'));
  // When a save ends, VS Code tells extensions that the file is clean, even if it was edited meanwhile.
  await editor.page.locator(".tab.dirty").waitFor({ state: "hidden" });

  await keyboard.press("ControlOrMeta+Home");
  await keyboard.press("ArrowDown");
  await keyboard.press("End");
  await keyboard.insertText("-2");
  await expect.poll(() => workbench.problems()).toContain("name-mismatch [Ln 2, Col 7]");
  await editor.command("File: Revert File");
});

test("a problem's code opens its entry in the page that ships with the extension", async () => {
  await workbench.problemRows().getByText("missing-file").click();
  const heading = editor.page.frameLocator("iframe.webview").frameLocator("#active-frame").locator("#missing-file");
  await expect
    .poll(() => heading.evaluate((element) => Math.abs(element.getBoundingClientRect().top)))
    .toBeLessThan(100);
  await editor.command("View: Close All Editors");
  writeFiles(folder, { ".github/skills/triage/steps.md": "Reproduce it." });
  await expect.poll(() => workbench.problems()).toEqual([]);
  await editor.command("View: Toggle Panel Visibility");
});

test("the walkthrough leads from a new skill, through a preview, to chat", { timeout: 400_000 }, async () => {
  const { page } = editor;
  const startStep = async (title: string, button: string) => {
    await vi.waitFor(async () => {
      await editor.command("Knowhow: Get Started");
      await page.locator(".getting-started-step", { hasText: title }).click({ timeout: 10_000 });
    }, PATIENCE);
    await page.locator(".getting-started-step .monaco-button", { hasText: button }).click();
  };
  // Once Copilot has been enabled in a running window, the editor overlooks other extensions' walkthroughs.
  await page.reload();
  await page.locator(".part.auxiliarybar .interactive-input-part").waitFor();
  await editor.command("Knowhow: Focus on Skills View");
  await workbench.skillRow("deploy").waitFor();
  await startStep("Write a skill", "New Skill");
  await workbench.answer("New Skill (1/3)", "~/.agents");
  await workbench.type("New Skill (2/3)", "deploy");
  await page.getByText(".claude/skills/deploy/SKILL.md has that name.").first().waitFor();
  await workbench.answer("New Skill (2/3)", "kettle");
  await workbench.answer("New Skill (3/3)", "Descale a kettle. Use when: limescale builds up");
  // Typed in the first moment that the editor takes keys.
  await page.waitForFunction(() => document.activeElement?.closest('.monaco-editor[data-uri*="/kettle/SKILL.md"]'));
  await page.keyboard.insertText("Boil vinegar twice.");
  await workbench.skillRow("kettle").waitFor();
  await page.keyboard.press("ControlOrMeta+S");
  await expect
    .poll(() => read(path.join(home, ".agents/skills/kettle/SKILL.md")))
    .toBe(
      '---\nname: kettle\ndescription: "Descale a kettle. Use when: limescale builds up"\n---\n\nBoil vinegar twice.\n',
    );

  // The view was open before the tour, so opening it cannot tick this step.
  await startStep("See your skills", "Show Skills");
  await page.locator('.getting-started-step [data-done-step-id$="#view"].complete').waitFor();

  await startStep("Preview a prompt", "Preview Prompt");
  await workbench.answer("Preview Prompt", "@knowhow /use kettle");
  await page.locator(".codelens-decoration", { hasText: /kettle.\(named\)/ }).waitFor();
  await editor.screenshot("preview");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.locator('.monaco-editor[data-uri^="knowhow-preview"] .view-lines').click({ position: { x: 20, y: 60 } });
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.press("ControlOrMeta+C");
  const previewed = await page.evaluate(() => navigator.clipboard.readText());
  expect(previewed).toContain("Boil vinegar twice.");

  await editor.command("View: Close All Editors");
  await startStep("Use your skill in chat", "Use Skill in Chat");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "kettle" }).click();
  await page.locator(".interactive-input-part .view-line", { hasText: /\$kettle/ }).waitFor();
  await editor.screenshot("walkthrough");
  await page.keyboard.press("Enter");
  expect((await editor.chat.reply()).requests.at(-1)?.text).toContain("Boil vinegar twice.");

  await editor.chat.clear();
  const { requests } = await editor.chat.send("@knowhow /use kettle");
  const skills = requests.at(-1)?.messages.find(({ text }) => text.includes("Boil vinegar twice."));
  // A page in the editor has one kind of line end.
  expect(skills?.text.replaceAll("\r\n", "\n").trim()).toBe(previewed);
  expect(existsSync(path.join(folder, ".agents"))).toBe(false);
});

test("a server is allowed, and its skill read, approved and pinned, all from the view", async () => {
  const { page } = editor;
  const skill = mockSkill("outage", "Review an outage.", "Start with the timeline.", { "list.md": "Who was paged?" });
  const server = new MockServer(serving(skill));
  await editor.command("View: Close All Editors");
  writeFiles(folder, { ".vscode/mcp.json": JSON.stringify({ servers: { platform: server.stdio } }) });
  await expect.poll(() => workbench.skillRows()).toContain("platform MCP server · not allowed yet");
  expect(server.requests()).toEqual([]);

  await workbench.pressOnRow("platform", "Allow MCP Server");
  await page.getByRole("button", { name: "Allow", exact: true }).click();
  await expect.poll(() => workbench.skillRow("outage").innerText()).toContain("needs approval");
  await workbench.skillRow("outage").locator(".monaco-tl-twistie").click();
  await workbench.skillRow("list.md").click();
  await workbench.webview().getByText("Who was paged?").waitFor();
  await workbench.webview().getByText("Start with the timeline.").waitFor();
  await workbench.webview().getByRole("button", { name: "Approve", exact: true }).click();

  await workbench.pressOnRow("outage", "Pin Skill");
  await expect.poll(() => workbench.skillRow("outage").innerText()).toContain("every message (pinned)");
  expect(read(path.join(home, ".config/knowhow/knowhow.json"))).toContain("skill://platform/outage");

  await workbench.pressOnRow("outage", "Use Skill in Chat");
  await page.locator(".interactive-input-part .view-line", { hasText: /Follow.the.attached/ }).waitFor();
  await page.locator(".interactive-input-part .chat-attached-context-attachment", { hasText: "outage" }).waitFor();
});

test("a typo in mcp.json is a row of what was not loaded", async () => {
  writeFiles(folder, { ".vscode/mcp.json": '{ "servers": { "platform": { "command" "node" } }' });
  await expect.poll(() => workbench.skillRows()).toContainEqual(expect.stringMatching(/^\.vscode\/mcp\.json .*JSON/));
  expect(await workbench.skillRows()).toContain("Not loaded 1");
  rmSync(path.join(folder, ".vscode/mcp.json"));
});

test("a library of 1,500 skills is shown, and searched without a model", async () => {
  await editor.command("View: Close All Editors");
  const skills = Array.from({ length: 1500 }, (_, n) => [
    `skills/s${n}/SKILL.md`,
    `---\nname: s${n}\ndescription: ${n === 1234 ? "Tune a harpsichord" : `${n < 117 ? "Errand" : "Chore"} ${n}`}.\n---\nDo it.\n`,
  ]);
  writeFiles(folder, { ...Object.fromEntries(skills), "skills/latin/SKILL.md": Buffer.from("caf\xe9", "latin1") });
  await editor.command("Knowhow: Refresh Skills");
  await expect.poll(() => workbench.skillRows()).toContain("skills 1,500");
  expect(await workbench.skillRows()).toContain("skills/latin/SKILL.md It is not UTF-8 text. Save it as UTF-8.");

  const requests = editor.model.requests.length;
  await editor.command("Knowhow: Search Skills");
  await workbench.answer("Search Skills", "errand");
  await expect.poll(() => workbench.viewMessage()).toMatch(/^“errand”: 117 of .* The best 50 are shown\.$/);
  await editor.screenshot("search");
  await editor.page.locator(".part.sidebar .monaco-list").press("End");
  await workbench.skillRow("Show all 117 matches").click();
  await expect.poll(() => workbench.viewMessage()).not.toContain("The best 50");

  // A click on a row closes the box without an Enter.
  await editor.command("Knowhow: Search Skills");
  await workbench.type("Search Skills", "tuning harpsichords");
  await workbench.skillRow("s1234").click();
  await expect.poll(() => workbench.editorText("SKILL.md")).toContain("name: s1234\n");
  expect(await workbench.skillRows()).toEqual([expect.stringMatching(/^s1234 /)]);
  await editor.command("Knowhow: Clear Search");
  await workbench.skillRow("skills").click();
  await workbench.skillRow("s1").click();
  await expect.poll(() => workbench.editorText("SKILL.md")).toContain("name: s1\n");
  expect(editor.model.requests.length).toBe(requests);
});
