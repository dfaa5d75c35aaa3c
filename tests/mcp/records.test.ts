// Consent and approvals outlast crowds, kills and damage.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { approve } from "../support/mcp/approval";
import { digest, MockServer, mockSkill, serving } from "../support/mcp/servers";
import { User } from "../support/mcp/user";

const CROWD = { timeout: 180_000 };
const NAMES = Array.from({ length: 20 }, (_, number) => `name${number}`);
const tidy = mockSkill("tidy", "Tidy a changelog", "Sort by date.\n");

test("twenty servers are allowed at once", CROWD, async () => {
  const server = await new MockServer(serving(tidy)).http();
  const user = new User(Object.fromEntries(NAMES.map((name) => [name, server])));
  await Promise.all(NAMES.map((name) => user.output("servers", "allow", name)));
  expect((await user.list()).servers).toMatchObject(NAMES.map((label) => ({ label, state: "ready", warnings: [] })));
});

test("twenty skills are approved at once, though each adds its manifest to the same listing", CROWD, async () => {
  const files = NAMES.flatMap((name) => {
    const manifest = { files: [{ path: "SKILL.md", hash: digest(name) }] };
    return [
      [`skill://${name}/_manifest`, JSON.stringify(manifest)],
      [`skill://${name}/SKILL.md`, name],
    ];
  });
  const results = { "resources/list": { resources: NAMES.map((name) => ({ uri: `skill://${name}/SKILL.md` })) } };
  const user = await User.allowing({
    team: await new MockServer({ files: Object.fromEntries(files), results }).http(),
  });
  await Promise.all(NAMES.map((name) => approve(user, name)));
  expect((await user.list()).skills).toMatchObject(NAMES.map((name) => ({ name, approval: "approved" })));
});

test.for(["writing", "renaming"])("a process that is killed while %s leaves the earlier decision", async (moment) => {
  const server = new MockServer(serving(tidy));
  const user = await User.allowing({ team: await server.http() });
  await approve(user, "tidy");
  const decisions = () => ["consent", "approvals"].map((folder) => user.stored(`.config/knowhow/${folder}`));
  const decided = decisions();
  server.follow(serving(mockSkill("tidy", "Tidy a changelog", "Sort by size.\n")));
  await user.output("review", "tidy");

  const { env } = user;
  const preload = JSON.stringify(path.join(__dirname, "../support/mcp/die.cjs"));
  user.env = { ...env, NODE_OPTIONS: `--require ${preload}`, DIE_WHILE: moment };
  expect((await user.run("approve", "tidy")).status).toBeNull();
  expect((await user.run("servers", "deny", "team")).status).toBeNull();
  user.env = env;
  expect(decisions()).toMatchObject(decided);
  expect(await user.list()).toMatchObject({ skills: [{ approval: "changed" }], problems: [] });

  await approve(user, "tidy");
  expect((await user.list()).skills).toMatchObject([{ approval: "approved" }]);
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
