import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Editor } from "../support/editor";
import { Workbench } from "../support/editor/workbench";
import { HookSession } from "../support/hook";
import { homeEnvironment, scratchFolder } from "../support/scratch";
import { skillText } from "../support/skills";

const folder = scratchFolder({
  "team/skills/sql-review/SKILL.md": skillText("sql-review", "Reviews SQL.", "SQL-BODY"),
  ".cursor/rules/style.mdc": "---\nalwaysApply: true\n---\nRULE-BODY\n",
});
let editor: Editor;

beforeAll(async () => {
  editor = await Editor.start({ folders: [folder], hasModel: false });
});
afterAll(() => editor.stop());

test("one click adds a root, and Set Up Agents does the rest without a global command", async () => {
  const { page } = editor;
  const { home } = editor.profile;
  const workbench = new Workbench(page);
  const roots = () => JSON.parse(readFileSync(path.join(folder, "knowhow.json"), "utf8")).roots;
  await editor.command("Knowhow: Focus on Skills View");
  await workbench.skillRow("team/skills").click();
  await workbench.skillRow("sql-review").waitFor();
  expect(roots()).toEqual(["team/skills"]);

  mkdirSync(path.join(home, ".claude"), { recursive: true });
  await editor.command("Knowhow: Set Up Agents");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "Claude Code" }).waitFor();
  await editor.screenshot("set-up-agents");
  await page.keyboard.press("Enter");
  await page.locator(".notification-toast", { hasText: "Set up Claude Code" }).waitFor();
  await editor.screenshot("agents-set-up");
  expect(roots()).toEqual(["team/skills", ".cursor/rules"]);
  await page.getByRole("button", { name: "Try in Chat" }).click();
  await page.locator(".interactive-input-part", { hasText: /Help.me.with.sql.review/ }).waitFor();

  const settings = JSON.parse(readFileSync(path.join(home, ".claude/settings.json"), "utf8"));
  const { stdout } = spawnSync("sh", ["-c", settings.hooks.UserPromptSubmit[0].hooks[0].command], {
    env: homeEnvironment(home),
    input: new HookSession("claude", folder).input("hi"),
    encoding: "utf8",
  });
  expect(stdout.match(/[A-Z]+-BODY/g)?.sort()).toEqual(["RULE-BODY", "SQL-BODY"]);
});
