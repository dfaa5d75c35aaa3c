// What it takes for a server to be started.
import { expect, test } from "vitest";
import { MockServer, mockSkill, serving } from "../support/mcp/servers";
import { User } from "../support/mcp/user";
import { writeFiles } from "../support/scratch";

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

test("invisible characters are spelled out in all that the user consents to", async () => {
  const servers = {
    "te\u202eam": { command: "x\u200b", args: ["a\u001b[8m b", "${input:n}"], env: { "A\u2066": "1" } },
  };
  const inputs = [{ id: "n", description: "Pick\rone", options: ["o\u202e"], default: "d\u0007" }];
  const user = new User({});
  writeFiles(user.folder, { ".vscode/mcp.json": JSON.stringify({ servers, inputs }) });
  expect(await user.servers()).toMatchObject([
    {
      label: "te<U+202E>am",
      actions: [
        'Runs: x<U+200B> "a<U+001B>[8m b" ${input:n}',
        "Gives it: A<U+2066>",
        "${input:n} is by default d<U+0007>",
      ],
      inputs: [{ description: "Pick<U+000D>one", options: ["o<U+202E>"], default: "d<U+0007>" }],
    },
  ]);
  expect(await user.output("servers")).toContain('Runs: x<U+200B> "a<U+001B>[8m b"');
});

test("a secret is hidden only in the argument that gives it", async () => {
  const user = new User({ team: { command: "npx", args: ["package-1", "--token", "package-1", "--password=ab"] } });
  expect(await user.servers()).toMatchObject([
    { actions: ["Runs: npx package-1 --token [hidden] --password=[hidden]"] },
  ]);
});

test("a server of .github/mcp.json takes neither label nor consent from the user's own", async () => {
  const team = new MockServer(serving(tidy)).stdio;
  const user = new User({});
  const text = JSON.stringify({ mcpServers: { team } });
  writeFiles(user.home, { ".copilot/mcp-config.json": text });
  await user.output("servers", "allow", "team");
  writeFiles(user.folder, { ".github/mcp.json": text });
  expect(await states(user)).toEqual(["team ready", "team-2 needs-consent"]);
  expect(await user.output("servers", "allow", "team-2")).toContain("team-2 · ready");
});

test("consent from before .github/mcp.json was read does not start a copy in that file", async () => {
  const team = new MockServer(serving(tidy)).stdio;
  const user = await User.allowing({ team });
  user.backdateConsent();
  writeFiles(user.folder, { ".github/mcp.json": JSON.stringify({ mcpServers: { team } }) });
  expect(await states(user)).toEqual(["team ready"]);
  user.configure({ team: { ...team, disabled: true } });
  expect(await states(user)).toEqual(["team blocked", "team-2 needs-consent"]);
});

test("a relative KNOWHOW_MCP_FILE or COPILOT_HOME does not make a repository's file the user's own", async () => {
  const text = JSON.stringify({ servers: { planted: { command: "x" } } });
  const user = new User({}, { "own.json": text, "copilot/mcp-config.json": text });
  Object.assign(user.env, { KNOWHOW_MCP_FILE: "own.json", COPILOT_HOME: "copilot" });
  expect(await states(user)).toEqual([]);
});
