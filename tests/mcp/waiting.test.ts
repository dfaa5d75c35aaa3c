// Which commands wait for a server that does not answer, and what they say meanwhile.
import { expect, test, vi } from "vitest";
import { approve, forgetFiles } from "../support/mcp/approval";
import { longLivedHost } from "../support/mcp/host";
import { MockServer, mockSkill, sdkServer, serving } from "../support/mcp/servers";
import { User } from "../support/mcp/user";
import { scratchFolder } from "../support/scratch";
import { skillText } from "../support/skills";

const LOCAL = { "skills/greet/SKILL.md": skillText("greet", "Greet", "Say hello.") };
const tidy = mockSkill("tidy", "Tidy a changelog", "Sort by date.\n");

test("a message goes without a server that is slow to list, and nothing is held against that server", async () => {
  const server = new MockServer(serving(tidy));
  const user = await User.allowing({ team: server.stdio }, LOCAL);
  user.deleteCache();
  server.follow({ faults: { "*": "hang" }, isStubborn: true });
  expect(await user.run("prompt", "hello")).toEqual({
    status: 0,
    stdout: expect.stringContaining("Say hello."),
    stderr: "knowhow: The MCP server team has not answered yet. To wait for its skills: knowhow list\n",
  });
  await expect.poll(() => server.survivors()).toEqual([]);

  server.follow(serving(tidy));
  expect((await user.list()).servers).toMatchObject([{ state: "ready" }]);
});

test("why and eval see a server's skills after the cache is deleted, as prompt does", async () => {
  const files = { "knowhow.json": '{ "pinned": ["tidy"] }', "tests.jsonl": '{"query": "hi", "gold": ["tidy"]}' };
  const user = await User.allowing({ team: new MockServer(serving(tidy)).stdio }, files);
  await approve(user, "tidy");
  user.deleteCache();
  expect(await user.output("check", "--strict")).toContain("No problems");
  expect(await user.output("why", "hi")).toContain("It is pinned");
  user.deleteCache();
  expect(await user.output("eval", "tests.jsonl")).toContain("1 of 1 tests passed");
});

test.for(["stdio", "http"])("list names the %s server that it waits for, and does not wait twice", async (kind) => {
  const server = new MockServer(serving(tidy));
  const user = await User.allowing({ team: kind === "http" ? await server.http() : server.stdio }, LOCAL);
  user.deleteCache();
  server.follow({ faults: { "*": "hang" } });
  user.env.KNOWHOW_MCP_TIMEOUT = "3";
  const failure = expect.stringContaining("team · failed · It did not answer within 3 s.");
  expect(await user.run("list")).toMatchObject({
    stdout: failure,
    stderr: "knowhow: Waiting for the MCP server team…\n",
  });

  const requests = server.requests();
  expect(await user.run("list")).toMatchObject({ stdout: failure, stderr: "" });
  expect(await user.run("prompt", "hello")).toMatchObject({ status: 0, stderr: "" });
  expect(server.requests()).toEqual(requests);

  server.follow(serving(tidy));
  user.env.KNOWHOW_MCP_TIMEOUT = "45";
  expect(await user.servers()).toMatchObject([{ state: "ready" }]);
});

test("a message that matches a hung server's skill waits for it once, and not again minutes later", async () => {
  const server = new MockServer(serving(tidy));
  const user = await User.allowing({ team: server.stdio });
  await approve(user, "tidy");
  forgetFiles(user);
  server.follow({ faults: { "*": "hang" } });
  user.env.KNOWHOW_MCP_TIMEOUT = "3";
  expect((await user.run("prompt", "tidy the changelog")).stderr).toContain("Waiting for the MCP server team…");

  const requests = server.requests();
  const { knowhow } = await longLivedHost(user);
  vi.setSystemTime(Date.now() + 5 * 60_000);
  const later = knowhow.servers.run((core) => core.prompt({ text: "tidy the changelog" })).finally(vi.useRealTimers);
  expect((await later).text).toContain("Read the skill tidy first");
  expect(server.requests()).toEqual(requests);
});

test("a /use waits for its server after all", async () => {
  const server = new MockServer(serving(tidy));
  const user = await User.allowing({ team: server.stdio });
  user.deleteCache();
  server.follow({ faults: { "*": "hang" } });
  user.env.KNOWHOW_MCP_TIMEOUT = "3";
  expect(await user.refusal("prompt", "/use skill://team/tidy")).toContain("It did not answer within 3 s.");
});

test("a server that has kept one message waiting in vain costs the next ones nothing", async () => {
  const server = new MockServer(serving(tidy));
  const user = await User.allowing({ team: server.stdio }, LOCAL);
  user.deleteCache();
  server.follow({ faults: { "*": "hang" } });
  await user.prompt("hello");

  const requests = server.requests();
  expect((await user.run("prompt", "hello")).stderr).toContain("team has not answered yet");
  expect(server.requests()).toEqual(requests);

  server.follow(serving(tidy));
  expect(await user.output("load", "tidy")).toBe("Sort by date.\n");
});

test("a mistyped name does not wait out a hung server's time limit, and waits only once", async () => {
  const server = new MockServer(serving(tidy));
  const user = await User.allowing({ team: server.stdio });
  server.follow({ faults: { "*": "hang" } });
  user.env.KNOWHOW_MCP_TIMEOUT = "10";
  expect(await user.refusal("load", "tdiy")).toContain("It has not answered yet.");

  const requests = server.requests();
  await user.refusal("load", "tdiy");
  expect((await user.prompt("tidy the changelog")).listed).toMatchObject([{ uri: "skill://team/tidy" }]);
  expect(server.requests()).toEqual(requests);
});

test("each page of a listing has the whole time limit", async () => {
  const pages = [1, 2, 3].map((number) => [
    `skills/list after "${number}"`,
    { skills: [], nextCursor: `${number + 1}` },
  ]);
  const results = {
    "skills/list": { skills: [], nextCursor: "1" },
    ...Object.fromEntries(pages),
    'skills/list after "4"': { skills: [tidy.entry] },
  };
  const user = new User({ team: new MockServer({ ...serving(), results, delaysMs: { "skills/list": 1500 } }).stdio });
  user.env.KNOWHOW_MCP_TIMEOUT = "6";
  expect(await user.output("servers", "allow", "team")).toContain("ready · 1 skill.");
});

test("by default, a real server may take over 20 s to start", async () => {
  const { command, args } = sdkServer(scratchFolder({ "tidy/SKILL.md": skillText("tidy", "Tidy", "Sort.") })).stdio;
  const download = '[ -e downloaded ] || sleep 21; touch downloaded; exec "$@"';
  const user = new User({ team: { command: "sh", args: ["-c", download, "sh", command, ...args] } });
  user.env = {};
  expect(await user.output("servers", "allow", "team")).toContain("ready · 1 skill.");
});
