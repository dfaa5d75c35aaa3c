// The same journey against each real server, over both transports.
import { expect, test } from "vitest";
import { approve } from "../support/mcp/approval";
import { fastMcpServer, sdkServer, type TestServer } from "../support/mcp/servers";
import { User } from "../support/mcp/user";
import { scratchFolder, writeFiles } from "../support/scratch";
import { skillText } from "../support/skills";

const TIMEOUT_MS = 300_000;
const BINARY = Buffer.from([0x89, 0x50, 0x00, 0xff, 0xfe, 0x0d, 0x0a]);
const MESSAGE = "tidy the changelog";

function skills(): string {
  return scratchFolder({
    "tidy/SKILL.md": skillText("tidy", "Tidy a changelog", "Sort by date.\n"),
    "tidy/ref/house style.md": "No full stops.\r\nEver.\r\n",
    "tidy/logo.png": BINARY,
    "deploy/SKILL.md": skillText("deploy", "Ship a release", "Tag first.\n"),
    "triage/SKILL.md": skillText("triage", "Sort new bugs", "Reproduce first.\n"),
  });
}

const SERVERS: [string, (folder: string) => TestServer][] = [
  ["the TypeScript SDK", sdkServer],
  ["FastMCP 4, with the extension", (folder) => fastMcpServer(4, "extension", folder)],
  ["FastMCP 4, with resources", (folder) => fastMcpServer(4, "resources", folder)],
  ["FastMCP 3", (folder) => fastMcpServer(3, "resources", folder)],
  ["FastMCP 3, with tools alone", (folder) => fastMcpServer(3, "tools", folder)],
];

test.for(SERVERS)("%s, over stdio: a skill is listed and loaded", { timeout: TIMEOUT_MS }, async ([, start]) => {
  const user = await User.allowing({ team: start(skills()).stdio });
  const listed = (await user.list()).skills.filter(({ isPrompt }) => !isPrompt);
  expect(listed.map(({ uri }) => uri).sort()).toEqual(
    ["deploy", "tidy", "triage"].map((name) => `skill://team/${name}`),
  );
  expect(await user.output("load", "tidy")).toBe("Sort by date.\n");
});

test.for(SERVERS)("%s, over HTTP: from listing to approval", { timeout: TIMEOUT_MS }, async ([, start]) => {
  const server = start(skills());
  const user = await User.allowing({ team: await server.http() });
  const unapproved = await user.prompt(MESSAGE);
  expect(unapproved.injected).toEqual([]);
  expect(unapproved.text).toContain("tidy [MCP server team");
  expect(unapproved.text).toContain("Tidy a changelog");
  expect(server.requests("resources/read").filter((request) => request.includes("SKILL.md"))).toEqual([]);

  await approve(user, "skill://team/tidy");
  const { text } = await user.prompt(MESSAGE);
  expect(text).toContain("Sort by date.");
  expect(text).toContain('source="MCP server team"');

  expect(await user.output("load", "skill://team/tidy/ref/house%20style.md")).toBe("No full stops.\r\nEver.\r\n");
  expect(user.bytes("load", "skill://team/tidy/logo.png")).toEqual(BINARY);
  expect(await user.output("load", "skill://team/tidy/SKILL.md")).toMatch(/^---\nname: tidy\n/);
  expect(JSON.parse(await user.output("load", "skill://team/tidy/_manifest")).files).toHaveLength(3);
  expect(await user.refusal("load", "skill://team/tidy/nope.md")).toContain("It has: logo.png, ref/house style.md.");
  expect(server.requests().join()).not.toMatch(/deploy\/|triage\//);
});

test("an edit on a FastMCP server asks for approval again", { timeout: TIMEOUT_MS }, async () => {
  const folder = skills();
  const user = await User.allowing({ team: await fastMcpServer(4, "resources", folder).http() });
  await approve(user, "tidy");
  expect((await user.prompt(MESSAGE)).text).toContain("Sort by date.");

  writeFiles(folder, { "tidy/SKILL.md": skillText("tidy", "Tidy a changelog", "Sort by size.\n") });
  await user.servers();
  expect((await user.list()).skills.find(({ name }) => name === "tidy")?.approval).toBe("changed");
  expect((await user.prompt(MESSAGE)).text).not.toContain("Sort by");
  await approve(user, "tidy");
  expect((await user.prompt(MESSAGE)).text).toContain("Sort by size.");
});

test("a prompt runs only when it is loaded, with its arguments", { timeout: TIMEOUT_MS }, async () => {
  const server = fastMcpServer(4, "extension", skills());
  const user = await User.allowing({ team: await server.http() });
  expect((await user.list()).skills.at(-1)).toMatchObject({ name: "review", isPrompt: true, approval: "each-time" });
  expect((await user.prompt("review some code with skill://team/review")).text).not.toContain("review");
  expect(await user.refusal("load", "review")).toContain("needs the argument language");
  expect(server.requests("prompts/get")).toEqual([]);

  expect(await user.output("load", "review", "Rust")).toBe("Review this Rust code for anything.\n");
  const { text } = await user.prompt('/use review focus="error handling" Go');
  expect(text).toContain("Review this Go code for error handling.");
});
