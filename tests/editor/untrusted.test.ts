// Restricted Mode, and leaving it. The tests share one window.
import { symlinkSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Editor } from "../support/editor";
import { Workbench } from "../support/editor/workbench";
import { HookSession, skill } from "../support/hook";
import { scratchFolder } from "../support/scratch";

const folder = scratchFolder({
  ".claude/skills/greet/SKILL.md": skill("Greets", "GREET-BODY"),
  ".claude/skills/ship/SKILL.md": skill("Ships", "SHIP-BODY", "disable-model-invocation: true\n"),
});
let editor: Editor;
let workbench: Workbench;

/** The Copilot runtime's hook, which finds the window by the folder's real path. */
const hook = () => new HookSession("runtime", folder, editor.profile.home).say("hello");

beforeAll(async () => {
  const link = path.join(scratchFolder(), "link");
  symlinkSync(folder, link);
  editor = await Editor.start({ folders: [link], trusted: false });
  workbench = new Workbench(editor.page);
});
afterAll(() => editor?.stop());

test("skills are listed, and nothing is sent", async () => {
  await editor.command("Knowhow: Focus on Skills View");
  await expect.poll(() => workbench.skillRow("greet").innerText()).toContain("not sent");
  expect(await workbench.skillRow("ship").innerText()).toContain("not sent");
  await expect.poll(() => workbench.status().innerText()).toContain("Skills: off");
  expect(await hook()).toBe("");
  expect((await editor.chat.send("@knowhow $greet")).requests).toEqual([]);

  await editor.command("Knowhow: Preview Prompt");
  await workbench.answer("Preview Prompt", "$greet");
  await editor.page.locator(".codelens-decoration", { hasText: /^No.skill.is.sent/ }).waitFor();
  expect(await workbench.editorText("Knowhow")).toBe("");
  await editor.screenshot("untrusted");
});

test("trust takes effect without a reload", async () => {
  const { page } = editor;
  await workbench.status().click();
  await workbench.explanation().getByRole("link", { name: "Manage trust" }).click();
  await page
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await expect.poll(() => workbench.skillRow("greet").innerText()).toContain("every message");
  await expect.poll(() => workbench.status().innerText()).toContain("not run yet");
  expect(await hook()).toContain("GREET-BODY");

  await page.locator('.monaco-modal-editor-block [aria-label^="Close"]').first().click();
  await editor.command("View: Close All Editors");
  await editor.connectModel();
  await editor.chat.clear();
  expect((await editor.chat.send("@knowhow hello")).requests[0].text).toContain("GREET-BODY");
});
