// A real FastMCP server in a real editor, beside one that never answers. The tests are the steps of one journey.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Editor } from "../support/editor";
import { Workbench } from "../support/editor/workbench";
import { fastMcpServer, MockServer, type TestServer } from "../support/mcp/servers";
import { User } from "../support/mcp/user";
import { scratchFolder } from "../support/scratch";
import { skillText } from "../support/skills";

const SECRET = "tok-4f9a-do-not-leak";
const MESSAGE = "@knowhow tidy the changelog";

let editor: Editor;
let team: TestServer;
let stuck: MockServer;
let user: User;

const notification = (text: string) => editor.page.locator(".notification-list-item", { hasText: text });

beforeAll(async () => {
  const skills = scratchFolder({
    "tidy/SKILL.md": skillText("tidy", "Tidy a changelog", "Sort by date, as style.md says.\n"),
    "tidy/style.md": "No full stops.",
    "deploy/SKILL.md": skillText("deploy", "Ship a release", "Tag first.\n"),
  });
  team = fastMcpServer(4, "extension", skills);
  stuck = new MockServer({ faults: { "*": "hang" }, isStubborn: true });
  const config = {
    inputs: [{ id: "token", type: "promptString", description: "The team's token", password: true }],
    servers: { team: { ...team.stdio, env: { ...team.stdio.env, TOKEN: "${input:token}" } } },
  };
  user = new User({ stuck: stuck.stdio }, { ".mcp.json": JSON.stringify(config) });
  user.env.KNOWHOW_MCP_TIMEOUT = "1";
  await user.output("servers", "allow", "stuck");
  editor = await Editor.start({
    folders: [user.folder],
    home: user.home,
    settings: { "chat.mcp.autostart": "never" },
    env: { KNOWHOW_MCP_TIMEOUT: "3600" },
  });
});
afterAll(() => editor?.stop());

test("/skills offers the server, and shows its skills once it is allowed", async () => {
  const before = await editor.chat.send("@knowhow /skills");
  expect(before.text).toContain("team · not allowed yet");
  expect(before.text).toContain("stuck · failed");
  expect(team.requests()).toEqual([]);

  await before.element.getByRole("button", { name: "Allow team" }).click();
  const dialog = editor.page.locator(".monaco-dialog-box", { hasText: "fastmcp_server.py" });
  await dialog.waitFor();
  await editor.screenshot("server-consent");
  await dialog.getByRole("button", { name: "Allow" }).click();
  await editor.page.locator(".quick-input-widget input[type=password]").fill(SECRET);
  await editor.page.keyboard.press("Enter");
  await notification("2 skills and 1 prompt").waitFor();
  await editor.command("Notifications: Clear All Notifications");

  const { text } = await editor.chat.send("@knowhow /skills");
  expect(text).toMatch(/tidy · .*needs approval/);
  await editor.screenshot("server-skills");
});

test("a skill is only listed until it is reviewed and approved", async () => {
  await editor.chat.clear();
  const { requests, element } = await editor.chat.send(MESSAGE);
  expect(requests[0].text).toContain("tidy [MCP server team");
  expect(requests[0].text).not.toContain("Sort by date");
  expect(team.requests("resources/read")).toEqual([]);

  await element.getByRole("button", { name: "Review the remote skill tidy" }).click();
  const review = new Workbench(editor.page).webview();
  await review.getByText("No full stops.").waitFor();
  await editor.screenshot("server-review");
  await review.getByRole("button", { name: "Approve" }).click();
  await notification("Approved the skill tidy").waitFor();
  await editor.command("Notifications: Clear All Notifications");
  expect((await user.prompt("tidy the changelog")).injected).toMatchObject([{ uri: "skill://team/tidy" }]);
});

test("then it reaches the model, and so does its supporting file, but no other skill", async () => {
  const load = (name: string) => ({ name: "load_skill", input: { name } });
  editor.model.willAnswer({ toolCalls: [load("skill://team/tidy/style.md"), load("deploy")] }, "Tidied.");
  const { requests } = await editor.chat.send(MESSAGE);
  expect(requests[0].text).toMatch(/source="MCP server team".*\nSort by date/);
  expect(requests[1].text).toContain("No full stops.");
  expect(requests[1].text).toContain("deploy from the MCP server team is not approved");
  expect(team.requests("resources/read").sort()).toEqual(
    ["SKILL.md", "style.md"].map((file) => `resources/read skill://tidy/${file}`),
  );
  await editor.screenshot("server-answer");
});

test("denying the stuck server ends its processes, and the token is in no log or cache", async () => {
  expect(stuck.survivors()).toHaveLength(2);
  await editor.command("Knowhow: Deny MCP Server");
  await new Workbench(editor.page).answer("Deny an MCP server", "stuck");
  await expect.poll(() => stuck.survivors()).toEqual([]);

  const logs = readdirSync(path.join(editor.profile.data, "logs"), { recursive: true, withFileTypes: true });
  const texts = logs
    .filter((log) => log.isFile())
    .map((log) => readFileSync(path.join(log.parentPath, log.name), "utf8"));
  expect([...texts, ...Object.values(user.stored())].filter((text) => text.includes(SECRET))).toEqual([]);
});
