// Shows that the harness works, through Copilot's own participant, so that a failure here is not Knowhow's.
import { networkInterfaces } from "node:os";
import { afterAll, beforeAll, beforeEach, expect, inject, test } from "vitest";
import { Editor } from "../support/editor";
import { DEFAULT_ANSWER } from "../support/model";
import { scratchFolder } from "../support/scratch";

let editor: Editor;

beforeAll(async () => {
  const local = scratchFolder({ "local.txt": "On disk." }, "local");
  const remote = scratchFolder({ "remote.txt": "Served by a provider." }, "remote");
  editor = await Editor.start({ folders: [local, { virtual: remote }] });
});
beforeEach(() => editor.chat.clear());
afterAll(() => editor?.stop());

test.runIf(inject("editor").isolated)("only loopback can be reached", () => {
  expect(Object.keys(networkInterfaces())).toEqual(["lo"]);
});

test("each message reaches the model and gets its own reply", async () => {
  editor.model.willAnswer("First answer.");
  const first = await editor.chat.send("first question");
  expect(first.text).toContain("First answer.");
  expect(first.requests[0].text).toContain("first question");

  const second = await editor.chat.send("second question");
  expect(second.text).toContain(DEFAULT_ANSWER);
  await editor.screenshot("harness");
});

test("a scripted tool call is run and answered", async () => {
  editor.model.willAnswer({ toolCalls: [{ name: "file_search", input: { query: "**/local.*" } }] });
  const { requests } = await editor.chat.send("find it");
  expect(requests[1].messages.find(({ role }) => role === "tool")?.text).toContain("local.txt");
});

test("a slow answer can be cancelled", async () => {
  editor.model.willAnswer({ text: Array(600).fill("word "), delayMs: 200 });
  await editor.chat.submit("go on for long");
  await editor.page.locator(".chat-most-recent-response", { hasText: "word" }).waitFor();
  await editor.chat.cancel();
  const { requests } = await editor.chat.reply();
  await expect.poll(() => requests[0].cancelled).toBe(true);
});

test("a virtual folder's files can be read", async () => {
  await editor.page.getByRole("treeitem", { name: "remote.txt" }).click();
  await editor.page.locator(".part.editor .view-line", { hasText: "provider" }).waitFor();
});
