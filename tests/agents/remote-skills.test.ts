// What the hook and `knowhow serve` make of another MCP server's skill.
import { Client } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { CLI } from "../support/cli";
import { HookSession } from "../support/hook";
import { approve } from "../support/mcp/approval";
import { MockServer, mockSkill, serving } from "../support/mcp/servers";
import { User } from "../support/mcp/user";
import { homeEnvironment } from "../support/scratch";

const URI = "skill://team/tidy";

let server: MockServer;
let user: User;

beforeAll(async () => {
  server = new MockServer(serving(mockSkill("tidy", "Tidy a changelog", "REMOTE-BODY")));
  user = await User.allowing({ team: server.stdio });
  await approve(user, URI);
});

test("the hook sends it from the cache, and starts no server", async () => {
  const before = server.requests();
  expect(await new HookSession("runtime", user.folder, user.home).say(`use ${URI}`)).toContain("REMOTE-BODY");
  expect(server.requests()).toEqual(before);
});

test("the server does not pass it on", async () => {
  const env = homeEnvironment(user.home) as Record<string, string>;
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, "serve"], cwd: user.folder, env }),
  );
  onTestFinished(() => client.close());

  expect((await new SkillsClient(client).list()).skills).toEqual([]);
  expect(JSON.stringify(await client.callTool({ name: "list_skills", arguments: {} }))).not.toContain("tidy");
  expect(await client.callTool({ name: "load_skill", arguments: { name: URI } })).toMatchObject({ isError: true });
});

test("the hook sends it after its cached file is gone, and says so when the listing is", async () => {
  const other = await User.allowing({ team: server.stdio });
  await approve(other, URI);
  other.deleteCache();
  const session = new HookSession("runtime", other.folder, other.home);
  await session.say("hello");
  expect(session.warnings.join()).toContain("knowhow servers");
  await other.servers();
  expect(await new HookSession("claude", other.folder, other.home).say("$tidy")).toContain("REMOTE-BODY");
});

test("revoking it retracts it from a running conversation, once", async () => {
  const session = new HookSession("claude", user.folder, user.home);
  expect(await session.say("$tidy")).toContain("REMOTE-BODY");
  await user.output("approve", URI, "--revoke");
  const next = await session.say("go on");
  expect(next).toMatch(/no longer holds.*tidy/);
  expect(next).not.toContain("REMOTE-BODY");
  expect(await session.say("go on")).not.toContain("tidy");
});
