// `knowhow serve`, judged by the MCP SDK's strict client and by FastMCP's.
import { execFile, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { CLI, knowhow, knowhowJson } from "../support/cli";
import { corpus } from "../support/datasets";
import { pythonWith, REQUIREMENTS } from "../../scripts/lib/test-tools.mjs";
import { homeEnvironment, scratchFolder, writeFiles } from "../support/scratch";

vi.setConfig({ testTimeout: 300_000, hookTimeout: 600_000 });

const VALID = "\ufeff---\r\nname: tidy\r\ndescription: >\r\n  Tidy a changelog\r\ntags: [a, b]\r\n---\r\nTIDY-BODY\r\n";
const LIBRARY = {
  ".claude/skills/tidy/SKILL.md": VALID,
  ".claude/skills/tidy/notes/a b#é.md": "Notes.",
  ".claude/skills/tidy/logo.png": new Uint8Array([0x89, 0xff, 0]),
  ".claude/skills/tidy/.env": "SECRET",
  "skills/tidy/SKILL.md": "---\nname: tidy\ndescription: The shadowed one\n---\nSHADOWED-BODY",
  "skills/colon/SKILL.md": "---\nname: Café Menu\ndescription: Use when: hungry #1\nargument-hint: [a] [b]\n---\nBODY",
  "skills/yaml/SKILL.md":
    '---\nname: yaml\ndescription: "Two\n  lines"\nflag: yes\nday: 2026-01-02\nempty:\nmetadata:\n  version: 1.10\n---\nBODY',
  "skills/long/SKILL.md": `---\nname: long\ndescription: ${"word ".repeat(300)}\n---\nBODY`,
  "skills/manual/SKILL.md": "---\ndescription: Manual\ndisable_model_invocation: yes\n---\nBODY",
  "skills/bare/SKILL.md": "BARE-BODY",
  "skills/off/SKILL.md": "---\nname: off\ndescription: Off\n---\nBODY",
  "knowhow.json": '{"disabled": ["off"]}',
};
const STANDARD_NAMES = ["cafe-menu", "long", "manual", "tidy", "tidy", "yaml"];
const OPEN_TO_THE_MODEL = STANDARD_NAMES.filter((name) => name !== "manual");

async function connect(folder: string, mode: "auto" | "legacy" = "auto") {
  const env = homeEnvironment(scratchFolder({}, "home")) as Record<string, string>;
  const args = [CLI, "-C", folder, "serve"];
  const transport = new StdioClientTransport({ command: process.execPath, args, env, stderr: "pipe" });
  let stderr = "";
  transport.stderr?.on("data", (chunk) => (stderr += chunk));
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return {
    client,
    skills: new SkillsClient(client),
    stderr: () => stderr,
    read: async (uri: string) => ((await client.readResource({ uri })).contents[0] as { text: string }).text,
    async tool(name: string, input: Record<string, unknown>) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      return `${isError ? "Error: " : ""}${(content[0] as { text: string }).text}`;
    },
  };
}

/** The client checks each file's size and digest, and the frontmatter against the listing. */
async function namesReadBySdk(skills: SkillsClient): Promise<string[]> {
  const { skills: entries } = await skills.list();
  for (const entry of entries) {
    for (const { uri } of entry.resources as { uri: string }[]) await skills.read(entry, uri);
  }
  return entries.map((entry) => entry.frontmatter.name).sort();
}

async function namesReadByFastMcp(folder: string): Promise<{ byExtension: string[]; byManifest: string[] }> {
  const env = { ...homeEnvironment(scratchFolder()), FASTMCP_CHECK_FOR_UPDATES: "off", FASTMCP_TELEMETRY_MODE: "off" };
  const args = [path.join(__dirname, "../support/read-skills.py"), process.execPath, CLI, "-C", folder, "serve"];
  const { stdout } = await promisify(execFile)(pythonWith(REQUIREMENTS.fastMcp4), args, { env });
  return JSON.parse(stdout);
}

test.each(["auto", "legacy"] as const)("the SDK's client verifies every skill (%s protocol)", async (mode) => {
  const { skills } = await connect(scratchFolder(LIBRARY), mode);
  expect(await namesReadBySdk(skills)).toEqual(STANDARD_NAMES);
});

test("FastMCP's client verifies every skill", async () => {
  expect(await namesReadByFastMcp(scratchFolder(LIBRARY))).toEqual({
    byExtension: STANDARD_NAMES,
    byManifest: OPEN_TO_THE_MODEL,
  });
});

test("a valid file is served to the byte, and an invalid one repaired or left to the tools", async () => {
  const { client, skills, read, tool, stderr } = await connect(scratchFolder(LIBRARY));
  expect(await read("skill://local/tidy/SKILL.md")).toBe(VALID);
  const frontmatter = async (name: string) => (await skills.get(`skill://local/${name}/SKILL.md`)).skill.frontmatter;
  expect(await frontmatter("Caf%C3%A9%20Menu/cafe-menu")).toMatchObject({ description: "Use when: hungry #1" });
  expect(await frontmatter("yaml")).toMatchObject({ flag: "yes", empty: null, metadata: { version: "1.10" } });
  expect(await frontmatter("manual")).toMatchObject({ "disable-model-invocation": true });

  await skills.list();
  await expect.poll(stderr).toContain("skills/bare/SKILL.md is left out");
  expect(await tool("list_skills", {})).toContain("skill://local/bare");
  expect(await tool("load_skill", { name: "bare" })).toContain("BARE-BODY");
  expect(await tool("load_skill", { name: "manual" })).toMatch(/^Error: Only the user/);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["list_skills", "load_skill"]);
  const listed = (await client.listResources()).resources.map(({ name }) => name);
  expect(listed.sort()).toEqual(OPEN_TO_THE_MODEL);
});

test("a manifest has the digests of what is served", async () => {
  const { read } = await connect(scratchFolder(LIBRARY));
  const hash = `sha256:${createHash("sha256")
    .update(await read("skill://local/yaml/SKILL.md"))
    .digest("hex")}`;
  expect(JSON.parse(await read("skill://local/yaml/_manifest")).files).toMatchObject([{ path: "SKILL.md", hash }]);
  const { files } = JSON.parse(await read("skill://local/tidy/_manifest"));
  expect(files.map((file: { path: string }) => file.path)).toEqual(["SKILL.md", "logo.png", "notes/a b#é.md"]);
});

test("only published files are read", async () => {
  const folder = scratchFolder(LIBRARY);
  symlinkSync(path.join(folder, "knowhow.json"), path.join(folder, ".claude/skills/tidy/link.md"));
  const { read, skills } = await connect(folder);
  for (const rest of ["tidy/.env", "tidy/link.md", "tidy/..%2F..%2F..%2Fknowhow.json", "off/SKILL.md", "no/SKILL.md"]) {
    await expect(read(`skill://local/${rest}`)).rejects.toMatchObject({ code: -32602 });
  }
  await expect(skills.get("skill://local/bare/SKILL.md")).rejects.toMatchObject({ code: -32602 });
});

test("every request sees the files as they are, over several pages", async () => {
  const file = (name: string, body = "BODY") => ({ [`skills/${name}.md`]: `---\ndescription: About\n---\n${body}` });
  const folder = scratchFolder(Object.assign({}, ...Array.from({ length: 250 }, (_, n) => file(`s${n}`))));
  const { skills, read } = await connect(folder);
  const names = async () => (await skills.list()).skills.map((entry) => entry.frontmatter.name);
  expect(new Set(await names()).size).toBe(250);

  writeFiles(folder, { ...file("s0", "EDITED"), ...file("added") });
  rmSync(path.join(folder, "skills/s1.md"));
  expect(await read("skill://local/s0/SKILL.md")).toContain("EDITED");
  expect(await names()).toContain("added");
  expect(await names()).not.toContain("s1");
});

test.each(["auto", "legacy"] as const)(
  "a large library is paged, and edits show at once (%s protocol)",
  async (mode) => {
    const file = (name: string, body = "BODY") => ({ [`skills/${name}.md`]: `---\ndescription: About\n---\n${body}` });
    const folder = scratchFolder(
      Object.assign({}, ...Array.from({ length: 600 }, (_, n) => file(`s${n}`, `BODY ${n}`))),
    );
    const { client, read } = await connect(folder, mode);
    const first = await client.request({ method: "resources/list", params: {} });
    expect([first.resources.length, first.nextCursor]).toEqual([500, expect.any(String)]);
    expect((await client.listResources()).resources).toHaveLength(600);

    writeFiles(folder, file("s0", "EDITED"));
    expect(await read("skill://local/s0/SKILL.md")).toContain("EDITED");
    writeFiles(folder, file("added"));
    expect(await read("skill://local/added/SKILL.md")).toContain("BODY");
    writeFiles(folder, { "knowhow.json": '{"disabled": ["s1"]}' });
    await expect(read("skill://local/s1/SKILL.md")).rejects.toMatchObject({ code: -32602 });
  },
);

test("a client is told of standing skills, and of a knowhow.json that breaks", async () => {
  const folder = scratchFolder({ "skills/tone/SKILL.md": "---\ndescription: Tone\nalwaysApply: true\n---\nBODY" });
  const { client, skills, tool, stderr } = await connect(folder);
  const named = /standing skills.*skill:\/\/local\/tone/;
  expect(client.getInstructions()).toMatch(named);
  expect(await tool("list_skills", { query: "invoices" })).toMatch(named);
  const _meta = { "knowhow/standing": true };
  expect((await skills.list()).skills).toMatchObject([{ _meta }]);
  expect((await client.listResources()).resources).toMatchObject([{ _meta, annotations: { priority: 1 } }]);

  writeFiles(folder, { "knowhow.json": '{"disabled": [' });
  expect(await tool("list_skills", {})).toMatch(/^Tell the user: .*knowhow\.json/);
  await expect.poll(stderr).toContain("knowhow.json");
});

test("the server ends with its input", async () => {
  expect(await knowhow(["serve"], { stdin: "" })).toEqual({ status: 0, stdout: "", stderr: "" });
});

describe("requests that are open when the input ends", () => {
  const clientInfo = { name: "test", version: "1" };
  const load = { method: "tools/call", params: { name: "load_skill", arguments: { name: "bare" } } };
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": clientInfo,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  // More than a pipe holds.
  const body = "BODY ".repeat(40_000);

  /** The result of each request, in order. The last has no line end. */
  async function pipe(requests: object[]): Promise<unknown[]> {
    const stdin = requests.map((request, id) => JSON.stringify({ jsonrpc: "2.0", id, ...request })).join("\n");
    const { status, stdout, stderr } = await knowhow(["serve"], {
      cwd: scratchFolder({ "skills/bare.md": body }),
      stdin,
    });
    expect([status, stderr]).toEqual([0, ""]);
    const messages = stdout.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
    return requests.map((_, id) => messages.find((message) => message.id === id)?.result);
  }
  const loaded = { content: [{ text: expect.stringContaining(body) }] };

  test("are answered", async () => {
    const initialize = {
      method: "initialize",
      params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo },
    };
    expect(await pipe([initialize, load, load])).toMatchObject([{ serverInfo: { name: "knowhow" } }, loaded, loaded]);
  });

  test("do not keep the server running if they are subscriptions", async () => {
    const listen = { method: "subscriptions/listen", params: { notifications: { toolsListChanged: true }, _meta } };
    const results = await pipe([listen, { ...load, params: { ...load.params, _meta } }]);
    expect(results).toMatchObject([{ resultType: "complete" }, loaded]);
  });
});

test("the server ends when its output is closed, though its input stays open", async () => {
  const child = spawn(process.execPath, [CLI, "-C", scratchFolder(), "serve"], {
    env: homeEnvironment(scratchFolder()),
  });
  onTestFinished(() => void child.kill());
  child.stdout.destroy();
  child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" })}\n`);
  expect(await once(child, "exit")).toEqual([0, null]);
});

describe.skipIf(corpus.absent)("a real repository with invalid frontmatter", () => {
  test("is listed and read by both clients", async () => {
    const folder = path.join(corpus.unpack(), "anthonylee991__gemini-superpowers-antigravity");
    writeFiles(folder, { "knowhow.json": '{"roots": [".agent/skills"]}' });
    const listing = await knowhowJson<{ skills: { name: string }[]; problems: { code: string }[] }>([
      "-C",
      folder,
      "list",
    ]);
    expect(listing.problems.map(({ code }) => code)).toContain("invalid-yaml");
    const names = listing.skills.map(({ name }) => name).sort();

    expect(await namesReadBySdk((await connect(folder)).skills)).toEqual(names);
    expect(await namesReadByFastMcp(folder)).toEqual({ byExtension: names, byManifest: names });
  });
});

test("the tools take the URIs that are served, and see a new package", async () => {
  const folder = scratchFolder(LIBRARY);
  const { tool } = await connect(folder);
  expect(await tool("load_skill", { name: "skill://local/Caf%C3%A9%20Menu/cafe-menu/SKILL.md" })).toMatch(
    /^<skill.*BODY/s,
  );
  writeFiles(folder, { "app/.claude/skills/fresh/SKILL.md": "" });
  expect(await tool("list_skills", {})).toContain("- fresh");
});
