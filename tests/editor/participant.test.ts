import { renameSync, rmSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { Editor } from "../support/editor";
import { Workbench } from "../support/editor/workbench";
import { DEFAULT_ANSWER } from "../support/model";
import { scratchFolder, writeFiles } from "../support/scratch";
import { filler, skillText } from "../support/skills";

const SKILL = ".claude/skills/test-skill/SKILL.md";
const BODY = '\n# Greeting\n\nAnswer   "ahoy" & <b>nothing</b> else. $1 → 😀\n';

const folder = scratchFolder({ "notes.txt": "The meeting is on Thursday.", "db/1.sql": "select 1;" });
const isNewerEditor = process.env.KNOWHOW_EDITOR_VERSION !== undefined;

let editor: Editor;

beforeAll(async () => {
  editor = await Editor.start({ folders: [folder] });
});
afterAll(() => editor.stop());
beforeEach(async () => {
  rmSync(path.join(folder, ".claude"), { recursive: true, force: true });
  await editor.chat.clear();
});

test("a skill is listed, delivered, and followed through an edit, a rename and its removal", async () => {
  const { chat } = editor;
  writeFiles(folder, { [SKILL]: skillText("test-skill", "Greets like a sailor.", BODY) });
  const listed = await chat.send("@knowhow /skills");
  await editor.screenshot("skills");
  expect(listed.text).toMatch(/test-skill · \d+ tokens · every message\s+Greets like a sailor\./);
  expect(listed.requests).toEqual([]);

  const hello = await chat.send("@knowhow hello");
  expect(hello.requests[0].text).toContain(BODY);
  expect(hello.text).toContain(DEFAULT_ANSWER);
  expect(hello.text).toContain("Skills: test-skill");
  // No hook has run in this window.
  await expect.poll(() => new Workbench(editor.page).status().innerText()).toContain("1 skill sent");
  const [, tokens] = /test-skill · (\d+ tokens)/.exec(listed.text) ?? [];
  await hello.element.getByText(/Completed \d+ step/).click();
  await hello.element.getByText("Used 1 reference").click();
  await hello.element.locator(".chat-used-context-list .monaco-list-row").click();
  await editor.page.locator(".editor-instance", { hasText: "sailor" }).waitFor();
  await editor.screenshot("hello");

  const why = await chat.send("@knowhow /why");
  expect(why.text).toMatch(new RegExp(`Your message “hello” to @knowhow.*test-skill · [^\\n]* · ${tokens}`, "s"));

  writeFiles(folder, { [SKILL]: skillText("test-skill", "Greets like a sailor.", BODY.replace("ahoy", "hola")) });
  const [edited] = (await chat.send("@knowhow again")).requests;
  await editor.screenshot("edited");
  expect(edited.text).toContain("hola");
  expect(edited.text).not.toContain("ahoy");
  expect(edited.messages.slice(-3).map(({ text }) => text.trim())).toEqual(["hello", DEFAULT_ANSWER, "again"]);

  renameSync(path.join(folder, ".claude/skills/test-skill"), path.join(folder, ".claude/skills/moved"));
  expect((await chat.send("@knowhow once more")).requests[0].text).toContain(".claude/skills/moved/SKILL.md");
  await editor.screenshot("renamed");

  rmSync(path.join(folder, ".claude"), { recursive: true });
  const bare = await chat.send("@knowhow and now?");
  expect(bare.text).toContain(DEFAULT_ANSWER);
  expect(bare.requests[0].text).not.toContain("<skill");
  expect((await chat.send("@knowhow /skills")).text).toContain(".claude/skills/NAME/SKILL.md");
  await editor.screenshot("no-skills");
});

test("a skill's text stays text in chat, and its source is a link", async () => {
  const description =
    "[run](command:workbench.action.quit) ![x](https://example.com/x.png) <img src=x> $(zap) www.example.com";
  writeFiles(folder, {
    ".claude/skills/a) [b](command:x)/SKILL.md": skillText("<b>**a**</b>", description, "Linked body."),
  });
  const { text, element } = await editor.chat.send("@knowhow /skills");
  await editor.screenshot("hostile-text");
  expect(text).toContain(description);
  expect(text).toContain("<b>**a**</b>");
  expect(await element.locator("> .value :is(img, b, .codicon-zap)").count()).toBe(0);
  await element.getByRole("link", { name: /SKILL\.md$/ }).click();
  await editor.page.locator(".editor-instance", { hasText: "Linked" }).waitFor();
});

test("a large library is ranked, kept, explained and open to the model's tools", async () => {
  const { chat, model } = editor;
  const large = (name: string, description: string) => ({
    [`.claude/skills/${name}/SKILL.md`]: skillText(name, description, `Body of ${name}. ${filler(4000)}`),
  });
  writeFiles(folder, {
    ...large("invoice-totals", "Recompute invoice totals and sales tax."),
    ...large("photo-resize", "Resize product photos for the catalogue."),
    ...large("backup-drill", "Rehearse a restore from the nightly backup."),
    ".claude/skills/photo-resize/sizes.txt": "Thumbnails are 96 pixels.",
  });
  const ranked = await chat.send("@knowhow Recompute the invoice totals with sales tax");
  expect(ranked.requests[0].text.match(/Body of [\w-]+/g)).toEqual(["Body of invoice-totals"]);
  expect((await chat.send("@knowhow /why")).text).toMatch(/invoice-totals · sent \(ranked\)[^]*ranked #1 of 3/);
  await editor.screenshot("why");
  const miss = await chat.send("@knowhow /why photo-resize");
  expect(miss.text).toContain("$photo-resize");
  await miss.element.getByRole("link", { name: "Teach it a phrase" }).waitFor();

  const calls = [
    { name: "list_skills", input: { query: "photos" } },
    { name: "load_skill", input: { name: "skill://local/photo-resize/sizes.txt" } },
  ];
  model.willAnswer({ toolCalls: calls }, "Done.");
  const next = await chat.send("@knowhow go on");
  expect(next.requests[0].text).toContain("Body of invoice-totals");
  const results = next.requests[1].messages.filter(({ role }) => role === "tool").map(({ text }) => text);
  expect(results).toEqual([expect.stringContaining("- photo-resize"), expect.stringContaining("96 pixels")]);

  // What the model loaded is part of the topic from then on.
  expect((await chat.send("@knowhow go on")).requests[0].text).toContain("Body of photo-resize");

  expect((await chat.send("@knowhow /use backup-drill on Friday")).requests[0].text).toContain("Arguments: on Friday");
  const typo = await chat.send("@knowhow /use backup-dril");
  expect([typo.text, typo.requests]).toEqual([expect.stringContaining("Did you mean backup-drill?"), []]);

  await chat.send("use $photo-resize");
  const plain = await chat.send("@knowhow /why");
  await editor.screenshot("why-plain");
  expect(plain.text).toMatch(/^The message sent at .* in plain chat in this window.*photo-resize · sent \(named\)/s);
});

test("attached files reach the model, and bring their skills", async () => {
  writeFiles(folder, { ".claude/skills/sql.md": "---\npaths: '*.sql'\n---\nUpper-case the keywords." });
  await editor.openFile("db/1.sql");
  await editor.command("Chat: Add File to Chat");
  const [request] = (await editor.chat.send("@knowhow tidy this", { keepsInput: isNewerEditor })).requests;
  expect(request.text).toContain("Upper-case the keywords.");
  expect(request.messages.at(-1)?.text).toContain("select 1;");
  await editor.command("View: Close All Editors");
});

test("instruction files that the editor attaches reach the model, but bring no skills", async () => {
  writeFiles(folder, {
    ".claude/skills/prose.md": "---\npaths: '*.md'\n---\nWrap at eighty columns.",
    "AGENTS.md": "Always be brief.",
  });
  onTestFinished(() => rmSync(path.join(folder, "AGENTS.md")));
  await editor.command("View: Close All Editors");
  const [request] = (await editor.chat.send("@knowhow what is 2+2")).requests;
  expect(request.text).toContain("Always be brief.");
  expect(request.text).not.toContain("Wrap at eighty columns.");
});

test("the model's reasoning goes back to it with the results of its tool calls", async () => {
  const reasoning = { id: "signature-1", text: "The list will help." };
  editor.model.willAnswer({ reasoning, text: ["Let me", " look."], toolCalls: [{ name: "list_skills", input: {} }] });
  const { requests, text } = await editor.chat.send("@knowhow which skills are there?");
  expect(requests[1].body.messages.at(-2)).toMatchObject({
    content: "Let me look.",
    cot_id: reasoning.id,
    cot_summary: reasoning.text,
    tool_calls: [{ function: { name: "list_skills" } }],
  });
  expect(text).not.toContain(reasoning.text);
});

test("the model may call a tool that the user attached, and no other, for a bounded number of rounds", async () => {
  const { chat, model } = editor;
  const listFolder = { toolCalls: [{ name: "copilot_listDirectory", input: { path: folder } }] };
  model.willAnswer(listFolder, "Done.");
  const attached = await chat.send("@knowhow look with #listDirectory");
  expect(attached.requests[1].messages.at(-1)?.text).toContain("notes.txt");

  await chat.clear();
  model.willAnswer(...Array<typeof listFolder>(20).fill(listFolder));
  const endless = await chat.send("@knowhow look around");
  model.willAnswer();
  expect(endless.requests[1].messages.at(-1)?.text).toContain("There is no tool named");
  expect([endless.requests.length, endless.text]).toEqual([9, expect.stringContaining("stopped")]);
});

test("a reply streams and can be cancelled", async () => {
  const { chat, model, page } = editor;
  model.willAnswer({ text: Array<string>(600).fill("word\n\n"), delayMs: 200 });
  await chat.submit("@knowhow talk");
  await page.locator(".chat-most-recent-response", { hasText: "word" }).waitFor();
  await chat.cancel();
  await expect.poll(() => model.requests.at(-1)?.cancelled).toBe(true);
});

test("a model without tools is asked without them, and a quota error is a plain sentence", async () => {
  const { chat, model } = editor;
  model.willAnswer({ status: 400, message: "small:1b does not support tools" }, "Plain answer.");
  const plain = await chat.send("@knowhow hello");
  expect([plain.text, plain.requests.at(-1)?.tools]).toEqual([expect.stringContaining("Plain answer."), []]);

  model.willAnswer({ status: 429, message: "You exceeded your current quota", code: "insufficient_quota" });
  expect((await chat.send("@knowhow hello")).text).toContain("quota or rate limit has been reached");
  await editor.screenshot("quota");
});
