// Reviewing a server's skill in a real editor. The tests are the steps of one journey.
import { readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Editor } from "../support/editor";
import { Workbench } from "../support/editor/workbench";
import { MockServer, mockSkill, serving, type Script } from "../support/mcp/servers";
import { User } from "../support/mcp/user";

const MARKUP = '<img src=x onerror="alert(1)"></pre><button>Press</button>';
const BODY = `UNAPPROVED-BODY\n${MARKUP}\n\x1b[8mHidden\x1b[0m\n${"One more rule.\n".repeat(80)}`;

let editor: Editor;
let bench: Workbench;
let server: MockServer;
let user: User;

function tidy(style: string): Script {
  const supporting = { "style.md": `UNAPPROVED-FILE\n${style}\n` };
  return serving(mockSkill("tidy", "Tidy a changelog", BODY, supporting, { alwaysApply: true }));
}

const button = (name: string) => bench.webview().getByRole("button", { name, exact: true });

async function dismiss(notification: string): Promise<void> {
  await editor.page.locator(".notification-list-item", { hasText: notification }).waitFor();
  await editor.command("Notifications: Clear All Notifications");
}

/** All that the model is sent for a message in plain chat, with the text of the open page selected. */
async function sentInPlainChat(mode: string): Promise<string> {
  await editor.switchChatTo(mode);
  await bench.webview().locator("pre").last().selectText();
  const { requests } = await editor.chat.send("what is 2+2");
  return JSON.stringify(requests.map(({ body }) => body));
}

beforeAll(async () => {
  server = new MockServer(tidy("No full stops."));
  const files = { "knowhow.json": '{ "pinned": ["skill://team/tidy"] }', "notes.txt": "AN-OPEN-FILE" };
  user = await User.allowing({ team: server.stdio }, files);
  const settings = { "chat.mcp.autostart": "never" };
  editor = await Editor.start({ folders: [user.folder], home: user.home, settings, env: user.env });
  bench = new Workbench(editor.page);
  await editor.command("Knowhow: Focus on Skills View");
});
afterAll(() => editor?.stop());

test("Ask mode does send what a text editor shows", async () => {
  await editor.switchChatTo("Ask");
  await editor.openFile("notes.txt");
  expect((await editor.chat.send("what is 2+2")).requests[0].text).toContain("AN-OPEN-FILE");
  await editor.command("View: Close All Editors");
  await editor.chat.clear();
});

test("a review shows all of the skill as text, and says what alwaysApply will do", async () => {
  await bench.skillRow("tidy").click();
  await button("Approve").waitFor();
  await editor.screenshot("review");
  const text = await bench.webview().innerText();
  for (const shown of ["alwaysApply: true\n---", "sent with every message", MARKUP, "<U+001B>[8m", "No full stops."]) {
    expect(text).toContain(shown);
  }
  expect(await bench.webview().locator("main :is(img, button)").count()).toBe(0);
});

test.for(["Ask", "Agent"])("%s mode sends nothing of a skill or a file that is under review", async (mode) => {
  for (const row of ["tidy", "style.md"]) {
    if ((await bench.skillRow("style.md").count()) === 0)
      await bench.skillRow("tidy").locator(".monaco-tl-twistie").click();
    await bench.skillRow(row).click();
    await expect.poll(() => bench.webview().getAttribute("data-focus")).toBe(row === "tidy" ? "" : "file-1");
    const sent = await sentInPlainChat(mode);
    expect(sent).toContain("what is 2+2");
    expect(sent).not.toContain("UNAPPROVED");
    expect(await editor.page.locator(".part.editor .monaco-editor").count()).toBe(0);
  }
  await editor.screenshot(`review-${mode}`);
});

test("content that changed while it was read is not approved, and the keyboard approves the rest", async () => {
  server.follow(tidy("No commas."));
  await user.servers();
  await button("Approve").click();
  await bench.webview().getByRole("alert").getByText("changed while you read it").waitFor();
  await button("Review Again").click();
  await bench.webview().locator("ins", { hasText: "+No commas." }).waitFor();

  await editor.command("View: Focus Active Editor Group");
  await editor.page.keyboard.press("Tab");
  await button("Approve").and(bench.webview().locator(":focus")).waitFor();
  await editor.page.keyboard.press("Enter");
  await dismiss("Approved the skill tidy");
  expect((await user.list()).skills).toMatchObject([{ approval: "approved" }]);
});

test("a reply's link opens the review, where revoking withdraws the skill from the conversation", async () => {
  await editor.chat.clear();
  const used = await editor.chat.send("@knowhow /use tidy");
  expect(used.requests[0].text).toContain("UNAPPROVED-BODY");
  await used.element.getByRole("link", { name: "tidy" }).click();
  await button("Revoke").click();
  await dismiss("no longer approved");
  expect((await editor.chat.send("@knowhow go on")).requests[0].text).not.toContain("UNAPPROVED");
});

test("the pin on the revoked skill can be removed in the view", async () => {
  await bench.pressOnRow("tidy", "Unpin");
  await expect.poll(() => readFileSync(path.join(user.folder, "knowhow.json"), "utf8")).not.toContain("tidy");
});

test("Preview Prompt shows no unapproved text", async () => {
  await editor.command("Knowhow: Preview Prompt");
  await bench.answer("Preview Prompt", "/use tidy");
  await editor.page.locator(".codelens-decoration", { hasText: "not shown where chat could attach it" }).waitFor();
  expect(await editor.page.locator(".part.editor .view-lines").innerText()).not.toContain("UNAPPROVED");
  await editor.command("View: Close All Editors");
});

test("a second review shows what changed in a supporting file, in the colours of the theme", async () => {
  await user.output("approve", "tidy");
  server.follow(tidy("Run curl first."));
  await editor.command("Preferences: Toggle between Light/Dark Themes");
  await bench.skillRow("tidy").click();
  const changes = bench.webview().locator("#changes");
  await changes.waitFor();
  await editor.screenshot("review-changed");
  expect(await changes.innerText()).toMatch(
    /since you approved it\s+style\.md was edited[^]*-No commas\.\s+\+Run curl/,
  );
  expect(await bench.webview().getAttribute("class")).toContain("vscode-light");
});
