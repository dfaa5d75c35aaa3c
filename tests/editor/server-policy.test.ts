// What VS Code forbids or has disabled holds in the editor, and reaches the commands and the hook.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Editor } from "../support/editor";
import { Workbench } from "../support/editor/workbench";
import { MockServer, mockSkill, serving } from "../support/mcp/servers";
import { User } from "../support/mcp/user";

let editor: Editor;
let user: User;

const detailOf = async (label: string) => (await user.servers()).find((server) => server.label === label)?.detail;

/** Desktop VS Code writes this row. In a browser it keeps its state elsewhere, so the test writes the database. */
function storeEnablement(switches: [string, boolean][]): void {
  const program = `
import sqlite3, sys
with sqlite3.connect(sys.argv[1]) as database:
    database.execute("CREATE TABLE IF NOT EXISTS ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)")
    database.execute("INSERT INTO ItemTable VALUES ('mcp.enablement', ?)", [sys.argv[2]])`;
  const file = path.join(editor.profile.data, "User/globalStorage/state.vscdb");
  execFileSync("python3", ["-c", program, file, JSON.stringify(switches)]);
}

beforeAll(async () => {
  const server = () => new MockServer(serving(mockSkill("tidy", "Tidy a changelog", "Sort by date.\n"))).stdio;
  user = new User({ team: server(), banned: server(), "od\u202ed": { command: "x", args: ["a\u001b[8m\u200bb"] } });
  for (const label of ["team", "banned"]) await user.output("servers", "allow", label);
  editor = await Editor.start({
    folders: [user.folder],
    home: user.home,
    settings: { "chat.mcp.autostart": "never", "chat.mcp.deniedServers": [{ serverName: "banned" }] },
  });
});
afterAll(() => editor?.stop());

test("the consent dialog spells out invisible characters", async () => {
  await editor.command("Knowhow: Allow MCP Server");
  await new Workbench(editor.page).answer("Allow an MCP server", "od<U+202E>d");
  const dialog = editor.page.locator(".monaco-dialog-box", { hasText: "od<U+202E>d" });
  expect(await dialog.innerText()).toContain("Runs: x a<U+001B>[8m<U+200B>b");
  await editor.screenshot("server-consent-invisible");
  await dialog.getByRole("button", { name: "Cancel" }).click();
});

test("a server that a setting forbids is forbidden outside the editor too", async () => {
  await expect.poll(() => detailOf("banned")).toBe("The setting chat.mcp.deniedServers forbids it.");
});

test("a server is not used while it is disabled in VS Code", async () => {
  storeEnablement([["mcp.config.ws0.team", false]]);
  await expect.poll(() => detailOf("team")).toBe("It is disabled in VS Code.");
  expect((await editor.chat.send("@knowhow /skills")).text).toContain("It is disabled in VS Code.");

  storeEnablement([]);
  await expect.poll(() => detailOf("team")).toBe("1 skill.");
});
