// The Local harness drops a hook's text in many ways, and tells the hook of few. The model must have it all the same.
import path from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { Editor, type Reply } from "../support/editor";
import { copies, prose, skill } from "../support/hook";
import { scratchFolder, writeFiles } from "../support/scratch";

/** The skill in the README. */
const GREETING = 'Begin every answer with "Ahoy".';
const SUMMARY = "<summary>They said hello.</summary>";

const folder = scratchFolder({
  ".claude/skills/greeting/SKILL.md": skill("How to greet the user.", GREETING, "alwaysApply: true\n"),
  ".claude/skills/sql/SKILL.md": skill("Migrations", "SQL-BODY", "paths: '**/*.sql'\n"),
  ".claude/skills/deploy/SKILL.md": skill("Ship it", "DEPLOY-BODY", "disable-model-invocation: true\n"),
  "db/schema.sql": "select 'THE-FILE';",
});
let editor: Editor;

const firstRequest = async (reply: Promise<Reply>) => (await reply).requests[0].text;
const say = (message: string) => firstRequest(editor.chat.send(message));

beforeAll(async () => {
  editor = await Editor.start({ folders: [folder], maxInputTokens: 32_000 });
});
beforeEach(() => editor.chat.clear());
afterAll(() => editor?.stop());

test("the greeting outlasts Retry, an edit, /compact, Start Over and a fork", async () => {
  const { chat, model } = editor;
  expect(await say("hello")).toContain(GREETING);
  expect.soft(await firstRequest(chat.retry()), "Retry").toContain(GREETING);
  expect.soft(await firstRequest(chat.edit("hello", "good morning")), "an edit").toContain(GREETING);
  model.willAnswer(SUMMARY);
  await chat.send("/compact");
  const compacted = await say("how are you");
  expect(compacted).toContain("They said hello.");
  expect.soft(compacted, "/compact").toContain(GREETING);

  await chat.pressAbove("good morning", /Start Over|Clears the chat/);
  await chat.waitUntilGone("good morning");
  expect.soft(await say("good night"), "Start Over").toContain(GREETING);

  await say("sleep well");
  await chat.pressAbove("sleep well", /Fork/);
  await chat.waitUntilGone("sleep well");
  expect.soft(await say("good evening"), "a fork").toContain(GREETING);
});

test("the greeting and a named skill outlast a first turn that is stopped, or that fails", async () => {
  const { chat, model, page } = editor;
  model.willAnswer({ text: Array<string>(600).fill("word "), delayMs: 200 });
  await chat.submit("use $sql");
  await page.locator(".chat-most-recent-response", { hasText: "word" }).waitFor();
  await chat.cancel();
  await chat.reply();
  const stopped = await say("go on");
  expect.soft(stopped, "Stop").toContain(GREETING);
  expect.soft(stopped, "Stop").toContain("SQL-BODY");

  await chat.clear();
  const before = model.requests.length;
  model.willAnswer({ status: 400, message: "The request was refused." });
  await chat.submit("use $sql");
  await expect.poll(() => model.requests.length).toBeGreaterThan(before);
  await chat.endFailedReply();
  const failed = await say("go on");
  expect.soft(failed, "a failure").toContain(GREETING);
  expect.soft(failed, "a failure").toContain("SQL-BODY");
});

test("a subagent gets the greeting, and its prompt gives no orders", async () => {
  editor.model.willAnswer({
    toolCalls: [{ name: "runSubagent", input: { prompt: "use $deploy", description: "Go" } }],
  });
  const [parent, subagent] = (await editor.chat.send("hello")).requests;
  expect(subagent.text).toContain("use $deploy");
  expect([parent, subagent].map(({ text }) => copies(text, GREETING))).toEqual([1, 1]);
  expect(subagent.text).not.toContain("DEPLOY-BODY");
});

test("a file that the agent reads brings its skill to the very next request, once", async () => {
  const input = { filePath: path.join(folder, "db/schema.sql"), startLine: 1, endLine: 1 };
  const read = { toolCalls: [{ name: "read_file", input }] };
  editor.model.willAnswer(read, read);
  const { requests } = await editor.chat.send("look around");
  expect(requests.map(({ text }) => copies(text, "SQL-BODY"))).toEqual([0, 1, 1]);
});

test("an attached file brings its skill, which stays through a follow-up", async () => {
  await editor.openFile("db/schema.sql");
  await editor.command("Chat: Add File to Chat");
  const text = await say("tidy this");
  expect(text).toContain("THE-FILE");
  expect(text).toContain("SQL-BODY");
  await editor.command("View: Close All Editors");
  expect(await say("go on")).toContain("SQL-BODY");
});

test("a large standing skill does not make a 32,000-token model compact again and again", async () => {
  const { chat, model } = editor;
  writeFiles(folder, {
    ".claude/skills/manual/SKILL.md": skill("Manual", prose("MANUAL-BODY", 36_000), "alwaysApply: true\n"),
  });
  model.willAnswer(...Array<string>(20).fill(SUMMARY));
  const requests: number[] = [];
  for (const message of ["hello", "go on", "and then", "what else", "thanks"]) {
    requests.push((await chat.send(message)).requests.length);
  }
  expect(model.requests.at(-requests.reduce((sum, count) => sum + count))?.text).toContain("MANUAL-BODY");
  // A message takes one request, and a compaction another.
  expect(requests.filter((count) => count > 1).length).toBeLessThanOrEqual(1);
});
