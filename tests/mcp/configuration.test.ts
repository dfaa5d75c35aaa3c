// `mcp.json` and `envFile`, as people and Windows save them.
import { expect, test } from "vitest";
import { MockServer, mockSkill, serving } from "../support/mcp/servers";
import { User } from "../support/mcp/user";
import { writeFiles } from "../support/scratch";

function userWith(text: string): User {
  const user = new User({});
  writeFiles(user.folder, { ".vscode/mcp.json": text });
  return user;
}

const team = (fields: string) => `{ "servers": {\n"team": { ${fields} }\n} }`;

test("every file is read as people save it, in order, and a bad server costs no other", async () => {
  const user = new User({});
  const windows =
    '\ufeff{\r\n  // Ours\r\n  "servers": { "a": { "command": "a", "env": { "N": 1, "X": null }, }, "bad": { "command": "a\\q" } }\r\n}';
  const shared = { a: { url: "http://127.0.0.1:1/mcp" }, local: { command: "b" } };
  writeFiles(user.folder, {
    ".vscode/mcp.json": windows,
    ".mcp.json": Buffer.from(`\ufeff${JSON.stringify({ mcpServers: shared })}`, "utf16le"),
  });
  writeFiles(user.home, {
    ".config/Code/User/mcp.json": '{ "servers": {\n "x": { "command" "x" } } }',
    ".copilot/mcp-config.json": JSON.stringify({ mcpServers: { c: { type: "local", command: "c" } } }),
  });
  const { servers, problems } = await user.list();
  expect(servers.map(({ label, state, source }) => `${label} ${state} ${source}`)).toEqual([
    "a needs-consent .vscode/mcp.json",
    "bad blocked .vscode/mcp.json",
    "a-2 needs-consent .mcp.json",
    "local-2 needs-consent .mcp.json",
    "c needs-consent ~/.copilot/mcp-config.json",
  ]);
  expect(problems).toMatchObject([{ path: "~/.config/Code/User/mcp.json", line: 2 }]);
});

test.for([
  ["a backslash that is no escape", team(String.raw`"command": "C:\Users\me"`), "It is not valid JSON: a backslash"],
  [
    "a backslash at the end",
    team(String.raw`"command": "x", "cwd": "C:\", "args": []`),
    "a backslash hides a closing quote",
  ],
  ["a tab in a command", team(String.raw`"command": "bin\tool"`), 'In "command", JSON reads a backslash'],
  ["a line break in a path", team(String.raw`"command": "x", "args": ["--in=C:\new"]`), 'In "args", JSON reads'],
  ["a return in a file's name", team(String.raw`"command": "x", "args": ["src\run.js"]`), 'In "args", JSON reads'],
  ["curly quotes", team(`"command": “x”`), "2: warning: It is not valid JSON: it has curly quotes"],
  ["a code block", ["```json", team('"command": "x"'), "```"].join("\n"), "in a Markdown code block"],
  ["servers under another key", `{ "mcp": ${team('"command": "x"')} }`, 'It has "mcp" at its top'],
])("the cause is named: %s", async ([, text, cause]) => {
  const user = userWith(text);
  expect(await user.output("servers")).toContain(cause);
  expect(await user.refusal("servers", "allow", "team")).toContain(cause);
});

test("doubled backslashes and a script of several lines are taken as they are", async () => {
  const user = new User({ team: { command: "C:\\tools\\node.exe", args: ["-e", "start()\n\tserve()"] } });
  expect(await user.servers()).toMatchObject([
    { state: "needs-consent", actions: [expect.stringContaining("C:\\tools\\node.exe")] },
  ]);
});

test("a Windows-1252 byte costs nothing in a comment, and only its own server in a value", async () => {
  const text = '// don\x92t\n{"servers": {"team": {"command": "x"}, "cafe": {"command": "caf\xe9"}}}';
  expect(await userWith(Buffer.from(text, "latin1")).servers()).toMatchObject([
    { label: "team", state: "needs-consent" },
    { label: "cafe", state: "blocked", detail: expect.stringContaining("not UTF-8") },
  ]);
});

test("a key counts in any letter case and with underscores", async () => {
  const user = new User({ team: { type: " stdio ", command: "x", Args: ["y"], env_file: ".env" } });
  expect(await user.servers()).toMatchObject([{ actions: ["Runs: x y", "Gives it: all of .env"] }]);
});

test("a second list adds its servers, and the last server of a name has it", async () => {
  const user = userWith(`{
    "servers": { "team": { "command": "old" }, "docs": { "command": "docs" } },
    "servers": { "team": { "command": "new" } }
  }`);
  expect(await user.servers()).toMatchObject([
    { label: "team", actions: ["Runs: new"] },
    { label: "docs", actions: ["Runs: docs"] },
    { label: "team-2", state: "blocked", detail: "Line 3 has the same name, and replaces it." },
  ]);
});

test("a name in both kinds of list is two servers, and a plugin's flat file is no problem", async () => {
  const user = userWith(`{ "mcpServers": { "team": { "command": "b" } }, "servers": { "team": { "command": "a" } } }`);
  writeFiles(user.folder, { ".mcp.json": '{ "github": { "command": "x" } }' });
  expect(await user.list()).toMatchObject({
    servers: [
      { label: "team", actions: ["Runs: a"] },
      { label: "team-2", actions: ["Runs: b"] },
    ],
    problems: [],
  });
});

test("an envFile may be UTF-16, gives way to env, and a bad line of it is named", async () => {
  const server = new MockServer({ ...serving(mockSkill("tidy", "Tidy", "")), echoes: ["FIRST", "SECOND", "THIRD"] });
  const text = '\ufeffFIRST=café\r\n\t\r\nSECOND="C:\\new"\r\nTHIRD=file\r\n';
  const team = { ...server.stdio, env: { THIRD: "env" }, envFile: ".env" };
  const user = await User.allowing({ team }, { ".env": Buffer.from(text, "utf16le") });
  expect(server.requests("env ")).toEqual(["env FIRST=café", "env SECOND=C:\\new", "env THIRD=env"]);

  writeFiles(user.folder, { ".env": "FIRST=1\nset SECOND=2\n" });
  expect(await user.servers()).toMatchObject([
    {
      state: "ready",
      warnings: [expect.stringMatching(/^Line 2 of its envFile .* It is not of the form NAME=value\.$/)],
    },
  ]);
});
