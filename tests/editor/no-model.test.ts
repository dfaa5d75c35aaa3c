// A new user's editor: signed out, with no model.
import { readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Editor } from "../support/editor";
import { Workbench } from "../support/editor/workbench";
import { skill } from "../support/hook";
import { scratchFolder } from "../support/scratch";

const folder = scratchFolder({ "plugins/team/skills/greet/SKILL.md": skill("Greets", "GREET-BODY") });
let editor: Editor;

beforeAll(async () => {
  editor = await Editor.start({ folders: [folder], hasModel: false });
});
afterAll(() => editor?.stop());

test("an empty view says that skills lie outside the roots, and one click adds them", async () => {
  const workbench = new Workbench(editor.page);
  await editor.command("Knowhow: Focus on Skills View");
  await expect.poll(() => workbench.viewMessage()).toContain("1 skill outside its roots");
  await editor.screenshot("outside-the-roots");
  await editor.page.locator(".part.sidebar .monaco-list-row", { hasText: "add 1 skill" }).click();
  await workbench.skillRow("greet").waitFor();
  expect(JSON.parse(readFileSync(path.join(folder, "knowhow.json"), "utf8")).roots).toHaveLength(1);
});

test("the view and the preview work", async () => {
  const workbench = new Workbench(editor.page);
  await expect.poll(() => workbench.skillRow("greet").innerText()).toContain("every message");
  await editor.command("Knowhow: Preview Prompt");
  await workbench.answer("Preview Prompt", "$greet");
  await editor.page.locator(".codelens-decoration", { hasText: /greet.\(named\)/ }).waitFor();
});

// docs/editor.md states this limit, and must change if VS Code lifts it.
test.each(["@knowhow /skills", "@knowhow hello"])("VS Code itself refuses %s", async (message) => {
  expect((await editor.chat.send(message)).text).toBe("Language model unavailable");
});
