// A new user's editor: signed out, with no model.
import { afterAll, beforeAll, expect, test } from "vitest";
import { Editor } from "../support/editor";
import { Workbench } from "../support/editor/workbench";
import { skill } from "../support/hook";
import { scratchFolder } from "../support/scratch";

let editor: Editor;

beforeAll(async () => {
  const folder = scratchFolder({ ".claude/skills/greet/SKILL.md": skill("Greets", "GREET-BODY") });
  editor = await Editor.start({ folders: [folder], hasModel: false });
});
afterAll(() => editor?.stop());

test("the view and the preview work", async () => {
  const workbench = new Workbench(editor.page);
  await editor.command("Knowhow: Focus on Skills View");
  await expect.poll(() => workbench.skillRow("greet").innerText()).toContain("every message");
  await editor.command("Knowhow: Preview Prompt");
  await workbench.answer("Preview Prompt", "$greet");
  await editor.page.locator(".codelens-decoration", { hasText: /greet.\(named\)/ }).waitFor();
});

// docs/editor.md states this limit, and must change if VS Code lifts it.
test.each(["@knowhow /skills", "@knowhow hello"])("VS Code itself refuses %s", async (message) => {
  expect((await editor.chat.send(message)).text).toBe("Language model unavailable");
});
