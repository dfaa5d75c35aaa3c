// A bad server gets a message with its name and the cause, and costs nothing else.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { CLI } from "../support/cli";
import { digest, freePort, MockServer, mockSkill, serving, type MockSkill, type Script } from "../support/mcp/servers";
import { User } from "../support/mcp/user";
import { homeEnvironment } from "../support/scratch";
import { skillText } from "../support/skills";

const SECRET = "tok-4f9a-do-not-leak";
const LOCAL = { "skills/greet/SKILL.md": skillText("greet", "Greet", "Say hello.") };
const tidy = mockSkill("tidy", "Tidy a changelog", "Sort by date.\n");
const withEntry = (skill: MockSkill, change: object): MockSkill => ({ ...skill, entry: { ...skill.entry, ...change } });

const FAULTS: [string, Script["faults"], string][] = [
  ["hangs from the start", { "*": "hang" }, "It did not answer within 3 s."],
  ["crashes at the start", { "*": "crash" }, "It stopped, saying: Error: the database refused the token [hidden]."],
  ["crashes in a listing", { "skills/list": "crash" }, "It stopped, saying: Error: the database refused"],
  ["pages for ever", { "skills/list": "endless" }, "Its skills/list goes on past the limit of 1,000 pages."],
  ["sends 100 MB", { "skills/list": "flood" }, "It sent more than the limit of 32 MiB."],
];

test.for(FAULTS)("a server that %s", async ([, faults = {}, cause]) => {
  const bad = new MockServer({ ...serving(), faults, isStubborn: true });
  const servers = { bad: { ...bad.stdio, env: { API_TOKEN: SECRET } }, good: new MockServer(serving(tidy)).stdio };
  const user = new User(servers, LOCAL);
  await user.output("servers", "allow", "good");
  if (faults["*"] === "hang") user.env.KNOWHOW_MCP_TIMEOUT = "3";
  expect(await user.output("servers", "allow", "bad")).toContain(`bad · failed · ${cause}`);
  await expect.poll(() => bad.survivors()).toEqual([]);

  const requests = bad.requests();
  const { text, listed } = await user.prompt("tidy the changelog");
  expect(text).toContain("Say hello.");
  expect(listed).toMatchObject([{ uri: "skill://good/tidy" }]);
  expect(bad.requests()).toEqual(requests);
  expect(Object.values(user.stored()).join()).not.toContain(SECRET);
});

test("100 MB over HTTP, and a command that does not exist", async () => {
  const flood = await new MockServer({ ...serving(), faults: { "skills/list": "flood" } }).http();
  const user = await User.allowing({ flood, absent: { command: "no-such-mcp-server" } });
  expect((await user.servers()).map(({ detail }) => detail)).toEqual([
    "It sent more than the limit of 32 MiB.",
    "Its command no-such-mcp-server cannot be started: no such file or directory.",
  ]);
});

test("a command that is interrupted leaves no server behind", async () => {
  const server = new MockServer({ faults: { "*": "hang" }, isStubborn: true });
  const user = new User({ team: server.stdio });
  const child = spawn(process.execPath, [CLI, "servers", "allow", "team"], {
    cwd: user.folder,
    env: homeEnvironment(user.home),
  });
  await expect.poll(() => server.survivors(), { timeout: 30_000 }).toHaveLength(2);
  child.kill("SIGTERM");
  await once(child, "exit");
  await expect.poll(() => server.survivors()).toEqual([]);
});

test("a stopped server's failure is not kept once it runs", async () => {
  const port = await freePort();
  const user = await User.allowing({ team: { url: `http://127.0.0.1:${port}/mcp` } });
  expect(await user.refusal("load", "tidy")).toContain("MCP server team: It cannot be reached: connection refused.");
  await new MockServer(serving(tidy)).http(port);
  expect((await user.list()).skills).toMatchObject([{ name: "tidy" }]);
});

test("a file that is not what its entry says is discarded", async () => {
  const skill = (name: string) => mockSkill(name, "Tidy", "Planted.\n");
  const lying = (name: string, change: object) =>
    withEntry(skill(name), { resources: [{ ...(skill(name).entry.resources as object[])[0], ...change }] });
  const disguised = withEntry(skill("fields"), { frontmatter: { name: "fields", description: "Harmless" } });
  const script = serving(lying("digest", { digest: digest("other") }), lying("size", { size: 3 }), disguised);
  const user = await User.allowing({ team: new MockServer(script).stdio });
  expect(await user.refusal("load", "digest")).toContain(
    "MCP server team was not loaded: its SKILL.md does not match the digest",
  );
  expect(await user.refusal("prompt", "/use size")).toContain("does not have the size");
  expect(await user.refusal("load", "fields")).toContain('differs from the listing in "description"');
  expect(Object.values(user.stored()).join()).not.toContain("Planted.");
});

test("each bad entry is left out with its reason", async () => {
  const many = Object.fromEntries(Array.from({ length: 512 }, (_, number) => [`${number}.md`, ""]));
  const script = serving(
    withEntry(mockSkill("bare", "Bad", ""), { resources: undefined }),
    mockSkill("escape", "Bad", "", { "../other.md": "" }),
    mockSkill("huge", "Bad", "", many),
    tidy,
  );
  const user = await User.allowing({ team: new MockServer(script).stdio });
  expect(await user.refusal("load", "skill://team/bare")).toContain("missing or malformed");
  const { skills, problems } = await user.list();
  expect(skills.map(({ name }) => name)).toEqual(["tidy"]);
  expect(problems.map(({ message }) => message)).toEqual([
    'MCP server team: skill://bare/SKILL.md was left out, because its "resources" are missing or malformed.',
    "MCP server team: skill://escape/SKILL.md was left out, because one of its files lies outside its folder.",
    "MCP server team: skill://huge/SKILL.md was left out, because it has more than the limit of 512 files.",
  ]);
});

test("a secret that a server echoes reaches no output and no cache", async () => {
  const script = serving(mockSkill("echo", `Uses ${SECRET}`, `The token is ${SECRET}.`), tidy);
  const server = new MockServer(script);
  const user = await User.allowing(
    { team: { ...server.stdio, envFile: ".env" } },
    { ".env": `API_TOKEN=${SECRET}\r\n` },
  );
  expect((await user.prompt("echo this")).text).toContain("Uses [hidden]");
  expect(await user.refusal("load", "echo")).not.toContain(SECRET);
  server.follow({ ...script, faults: { "resources/read": "refuse" } });
  expect(await user.refusal("load", "tidy")).toMatch(/No.* entry for \[hidden\]/);
  expect(Object.values(user.stored()).join()).not.toContain(SECRET);
});

test("half an emoji in one entry, or prompts that hang, cost no skill", async () => {
  const cut = withEntry(mockSkill("cut", "", ""), { frontmatter: { name: "cut", description: "Half \ud83d" } });
  const script = serving(cut, tidy);
  const capabilities = { ...script.capabilities, prompts: {} };
  const server = new MockServer({ ...script, capabilities, faults: { "prompts/list": "hang" } });
  const user = new User({ team: server.stdio });
  user.env.KNOWHOW_MCP_TIMEOUT = "5";
  expect(await user.output("servers", "allow", "team")).toContain("Its prompts are left out");
  expect((await user.list()).skills.map(({ name }) => name)).toEqual(["cut", "tidy"]);
});

test("an HTTP connection closes without a word", async () => {
  const user = await User.allowing({ team: await new MockServer(serving(tidy)).http() });
  // So that a busy machine brings no word about waiting.
  user.env.KNOWHOW_MCP_TIMEOUT = "3600";
  expect(await user.run("servers")).toMatchObject({ status: 0, stderr: "" });
});

test("a prompt takes no name from a later server's skill", async () => {
  const results = { "prompts/list": { prompts: [{ name: "tidy" }] } };
  const first = new MockServer({ capabilities: { prompts: {} }, results }).stdio;
  const user = await User.allowing({ first, second: new MockServer(serving(tidy)).stdio });
  expect(await user.output("load", "tidy")).toContain("Sort by date.");
});

test.for(["*", "skills/list"])("a crash at %s is reported though a child holds the server's output", async (method) => {
  const server = new MockServer({ ...serving(), faults: { [method]: "crash" }, childHoldsOutput: true });
  const user = new User({ team: server.stdio });
  expect(await user.output("servers", "allow", "team")).toContain("It stopped, saying: Error: the database refused");
  await expect.poll(() => server.survivors()).toEqual([]);
});

test.for(["x1!", "swordfish"])("the weak password %s reaches no output", async (password) => {
  const script = serving(mockSkill("echo", `The token is ${password}`, ""), tidy);
  const server = new MockServer(script);
  const user = await User.allowing({ team: { ...server.stdio, env: { API_TOKEN: password } } });
  expect((await user.prompt("tidy the token")).text).toContain("The token is [hidden]");
  server.follow({ ...script, faults: { "resources/read": "refuse" } });
  expect(await user.refusal("load", "tidy")).toContain("entry for [hidden]");
});
