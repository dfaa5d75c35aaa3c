// Servers that VS Code forbids or has disabled, as the hook and the commands learn of them from the editor's note.
import path from "node:path";
import { expect, test } from "vitest";
import type { Policy } from "#core";
import { approve } from "../support/mcp/approval";
import { HookSession } from "../support/hook";
import { MockServer, mockSkill, serving } from "../support/mcp/servers";
import { User } from "../support/mcp/user";
import { writeFiles } from "../support/scratch";

const tidy = mockSkill("tidy", "Tidy a changelog", "Sort by date.\n");

function note(user: User, policy: Policy, folder = user.folder): void {
  writeFiles(user.home, { ".cache/knowhow/editor-policy/note.json": JSON.stringify({ folder, policy }) });
}

test("the hook drops a forbidden or disabled server, in that folder only", async () => {
  const user = await User.allowing({ team: new MockServer(serving(tidy)).stdio });
  await approve(user, "tidy");
  const context = () => new HookSession("claude", user.folder, user.home).say("tidy the changelog");
  note(user, { access: "none" }, path.join(user.folder, "elsewhere"));
  expect(await context()).toContain("skill://team/tidy");

  const disabledServers = [{ file: path.join(user.folder, ".vscode/mcp.json"), name: "team" }];
  for (const policy of [{ access: "none" }, { deniedServers: [{ serverName: "team" }] }, { disabledServers }]) {
    note(user, policy);
    expect((await context()) ?? "").not.toContain("tidy");
    expect(await user.servers()).toMatchObject([{ state: "blocked" }]);
  }
});

test("a rule holds for what a variable stands for, and the earlier listing goes", async () => {
  const server = new MockServer(serving(tidy));
  const { command, args } = server.stdio;
  const user = new User({ team: { command: "${env:PROGRAM}", args } });
  user.env.PROGRAM = command;
  note(user, { allowedServers: [{ serverCommand: [command, ...args] }] });
  expect(await user.output("servers", "allow", "team")).toContain("team · ready");

  const requests = server.requests();
  note(user, { deniedServers: [{ serverCommand: [command, ...args] }] });
  expect(await user.servers()).toMatchObject([{ detail: "The setting chat.mcp.deniedServers forbids it." }]);
  expect((await user.list()).skills).toEqual([]);
  expect(server.requests()).toEqual(requests);
});

test("a URL is judged by where it leads", async () => {
  const server = new MockServer(serving(tidy));
  const { url } = await server.http();
  const { origin, host } = new URL(url);
  const detail = async (written: string, policy: Policy) => {
    const user = new User({ team: { url: written } });
    note(user, policy);
    await user.run("servers", "allow", "team");
    return (await user.servers())[0].detail;
  };
  const denied = { deniedServers: [{ serverUrl: url }] };
  const allowed = { allowedServers: [{ serverUrl: "http://*.corp.test/*" }] };
  expect(await detail(`${origin}/x/../mcp#`, denied)).toContain("deniedServers forbids");
  expect(await detail(`${origin}/.corp.test/`, allowed)).toContain("allowedServers forbids");
  expect(await detail(`http://\${UNSET:-${host}/}.corp.test/`, allowed)).toContain("allowedServers forbids");
  expect(server.requests().filter((line) => !line.startsWith("pid"))).toEqual([]);
  expect(await detail(url, { allowedServers: [{ serverUrl: "http://127.0.0.1:*" }] })).toBe("1 skill.");
});
