// Where servers come from, and what it takes for one to be started.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI } from "../support/cli";
import { MockServer, mockSkill, serving } from "../support/mcp/servers";
import { User } from "../support/mcp/user";
import { homeEnvironment, writeFiles } from "../support/scratch";

const tidy = mockSkill("tidy", "Tidy a changelog", "Sort by date.\n");
const states = async (user: User) => (await user.servers()).map(({ label, state }) => `${label} ${state}`);

test("nothing is started before consent, which holds for one definition in one workspace", async () => {
  const server = new MockServer(serving(tidy));
  const user = new User({ team: server.stdio });
  expect(await user.output("servers")).toContain(`Runs: ${process.execPath}`);
  expect(await user.refusal("load", "skill://team/tidy")).toContain("not used until you allow it");
  await Promise.all([user.list(), user.prompt("tidy the changelog")]);
  expect(server.requests()).toEqual([]);

  await user.output("servers", "allow", "team");
  expect(await states(user)).toEqual(["team ready"]);
  expect(await states(new User({ team: server.stdio }, {}, user.home))).toEqual(["team needs-consent"]);
  user.configure({ team: { ...server.stdio, env: { NODE_OPTIONS: "--no-warnings" } } });
  expect(await states(user)).toEqual(["team needs-consent"]);
  expect((await user.list()).skills).toEqual([]);
});

test("denying a server removes its skills and all that was cached of it", async () => {
  const user = await User.allowing({ team: new MockServer(serving(tidy)).stdio });
  await user.output("load", "tidy");
  await user.output("servers", "deny", "team");
  expect((await user.list()).skills).toEqual([]);
  expect(Object.values(user.stored()).join()).not.toMatch(/Sort by date|Tidy a changelog/);
  expect(await user.refusal("servers", "allow", "taem")).toContain("Configured: team.");
});

test("every file is read as people save it, in order, and a bad server costs no other", async () => {
  const user = new User({});
  const windows =
    '\ufeff{\r\n  // Ours\r\n  "servers": { "a": { "command": "a", "env": { "N": 1, "X": null }, }, "bad": 3 }\r\n}';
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

test("variables are filled in, and one that has no value is an error", async () => {
  const { url } = await new MockServer({ ...serving(tidy), token: "from-the-environment" }).http();
  const user = await User.allowing({
    team: { url, headers: { Authorization: "Bearer ${env:TEAM_TOKEN}" } },
    fallback: { url, headers: { Authorization: "Bearer ${NO_SUCH:-wrong}" } },
  });
  expect((await user.servers()).map(({ detail }) => detail)).toEqual([
    "It uses ${env:TEAM_TOKEN}, which is not set.",
    expect.stringContaining("It needs sign-in"),
  ]);
  user.env.TEAM_TOKEN = "from-the-environment";
  expect(await user.output("load", "tidy")).toBe("Sort by date.\n");
});

test("Knowhow's own server, and one that asks for a sandbox, are never used", async () => {
  const user = new User({
    own: { command: "npx", args: ["-y", "knowhow", "serve"] },
    boxed: { command: "x", sandboxEnabled: true },
    disguised: new MockServer({ ...serving(tidy), name: "knowhow" }).stdio,
  });
  expect(await user.refusal("servers", "allow", "own")).toContain("Knowhow's own server");
  expect(await user.refusal("servers", "allow", "boxed")).toContain("sandbox");
  expect(await user.output("servers", "allow", "disguised")).toContain("Knowhow's own server");
  expect((await user.list()).skills).toEqual([]);
});

test("twenty processes that decide at once lose nothing, though others are killed meanwhile", async () => {
  const labels = Array.from({ length: 20 }, (_, number) => `server${number}`);
  const user = new User(Object.fromEntries(labels.map((label) => [label, { command: label }])));
  const doomed = labels.slice(0, 4).map((label) => {
    const child = spawn(process.execPath, [CLI, "servers", "deny", label], {
      cwd: user.folder,
      env: homeEnvironment(user.home),
    });
    return { child, exit: once(child, "exit") };
  });
  const decided = labels.map((label) => user.output("servers", "deny", label));
  await Promise.race(decided);
  doomed.forEach(({ child }) => child.kill("SIGKILL"));
  await Promise.all([...decided, ...doomed.map(({ exit }) => exit)]);
  expect(await states(user)).toEqual(labels.map((label) => `${label} denied`));
});

test("a damaged record allows nothing and is kept; a newer one is left alone", async () => {
  const user = await User.allowing({ team: new MockServer(serving(tidy)).stdio });
  const [record] = Object.keys(user.stored(".config"));
  writeFileSync(record, '{"version": 1, "allo');
  expect(await user.servers()).toMatchObject([
    { state: "needs-consent", warnings: [expect.stringContaining("damaged")] },
  ]);
  expect(await user.output("servers", "allow", "team")).toContain("is kept as");
  expect(Object.values(user.stored(".config"))).toContain('{"version": 1, "allo');

  writeFileSync(record, '{"version": 2}');
  expect(await user.refusal("servers", "allow", "team")).toContain("newer Knowhow");
});
