// What it takes for a server to be started.
import { expect, test } from "vitest";
import { MockServer, mockSkill, serving } from "../support/mcp/servers";
import { User } from "../support/mcp/user";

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
