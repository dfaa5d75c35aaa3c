import { readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { Editor } from "../support/editor";
import { Workbench } from "../support/editor/workbench";
import { scratchFolder } from "../support/scratch";
import { skillText } from "../support/skills";

const PATIENCE = { timeout: 120_000 };
const file = (name: string) => `.claude/skills/${name}/SKILL.md`;

let editor: Editor;
let workbench: Workbench;
const folder = scratchFolder({
  "knowhow.json": '{"sendAll": false}',
  [file("release")]: skillText("release", "Publish a version.", "Tag, then upload."),
  [file("postmortem")]: skillText("postmortem", "Look back on an outage.", "Start with a timeline."),
  [file("migrations")]: skillText("migrations", "Change the schema.", "Write the down step."),
});
const read = (name: string) => readFileSync(path.join(folder, file(name)), "utf8");
const row = (text: string) => editor.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first();
const toast = (text: string) => editor.page.locator(".notification-toast", { hasText: text });

async function suggestForLibrary(): Promise<void> {
  await editor.command("Knowhow: Suggest Triggers");
  await row("All skills that have no triggers yet").click();
  await row("Mock").click();
}

beforeAll(async () => {
  editor = await Editor.start({ folders: [folder] });
  workbench = new Workbench(editor.page);
});
afterEach(async ({ task }) => {
  if (task.result?.state === "fail") await editor.screenshot(`failed ${task.name.slice(0, 30)}`);
});
afterAll(() => editor?.stop());

test("Teach Skill judges a phrase as it is typed, and saves one that works", async () => {
  await editor.command("Knowhow: Teach");
  await row("release").click();
  await workbench.type("Teach release", "fix this");
  await editor.page.locator(".quick-input-message", { hasText: "too general" }).waitFor();
  await editor.screenshot("teach-skill");
  await workbench.answer("Teach release", "ship it");
  await toast('"ship it" now gets release').waitFor();
  expect(read("release")).toContain('metadata:\n  triggers: "ship it"\n---');
  expect((await editor.chat.send("@knowhow ok ship it")).requests[0].text).toContain("Tag, then upload.");
});

test("Suggest Triggers can be cancelled, and then saves nothing", async () => {
  const asked = editor.model.requests.length;
  editor.model.willAnswer({ text: ['{"postmortem": ["five whys"]}', ...Array<string>(600).fill(" ")], delayMs: 200 });
  await suggestForLibrary();
  await vi.waitFor(() => expect(editor.model.requests.length).toBe(asked + 1), PATIENCE);
  await toast("0 of 2 skills done").getByRole("button", { name: "Cancel" }).click();
  await toast("was cancelled").waitFor();
  await vi.waitFor(() => expect(editor.model.requests[asked].cancelled).toBe(true), PATIENCE);
  expect(read("postmortem")).not.toContain("triggers");
});

test("Suggest Triggers saves only what the review accepts", async () => {
  const answer = {
    postmortem: ["five whys", "incident writeup", "ship it"],
    migrations: ["add a column", "fix the error", "help me"],
    release: ["not asked for"],
  };
  editor.model.willAnswer("```json\n" + JSON.stringify(answer) + "\n```");
  await suggestForLibrary();
  await row("incident writeup").locator(".monaco-checkbox, input[type=checkbox]").click();
  await editor.screenshot("review-triggers");
  expect(editor.model.requests.at(-1)?.text).toMatch(/name="migrations"[^]*name="postmortem"/);
  expect(read("postmortem")).not.toContain("triggers");

  await editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  await toast("Saved 2 triggers for 2 skills").waitFor();
  expect(read("postmortem")).toContain('triggers: "five whys"\n');
  expect(read("migrations")).toContain('triggers: "add a column"\n');
  expect(read("release")).toContain('triggers: "ship it"\n');
});
