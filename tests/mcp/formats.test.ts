// The formats that no real server speaks any more, and the one address scheme over all of them.
import { expect, test } from "vitest";
import { approve } from "../support/mcp/approval";
import { digest, EXTENSION, MockServer, mockSkill, serving, type Script } from "../support/mcp/servers";
import { User } from "../support/mcp/user";
import { skillText } from "../support/skills";

const URI = "skill://tidy/SKILL.md";
const TEXT = skillText("tidy", "Tidy a changelog", "Sort by date.\n");
const FRONTMATTER = { name: "tidy", description: "Tidy a changelog" };
const RESOURCE_LIST = { "resources/list": { resources: [{ uri: URI, name: "tidy/SKILL.md" }] } };
const tidy = mockSkill("tidy", "Tidy a changelog", "Sort by date.\n");

function index(...skills: object[]): Record<string, string> {
  return { "skill://index.json": JSON.stringify({ skills }) };
}

function draft(resources?: object[]): Script {
  return { capabilities: EXTENSION, results: { "skills/list": { skills: [{ ...tidy.entry, resources }] } } };
}

const FORMATS: [string, Script, string][] = [
  ["the draft extension", draft([{ uri: URI, digest: digest(TEXT) }]), "needed"],
  ["the draft extension, without resources", draft(), "each-time"],
  ["a dynamic skill", serving({ ...tidy, entry: { ...tidy.entry, resources: "dynamic" } }), "each-time"],
  ["index 2", { files: index({ url: URI, digest: digest(TEXT), frontmatter: FRONTMATTER }) }, "needed"],
  ["index 1", { files: index({ ...FRONTMATTER, type: "skill-md", url: URI }) }, "each-time"],
  ["an empty index beside resources", { files: index(), results: RESOURCE_LIST }, "each-time"],
  ["a refused extension beside resources", { capabilities: EXTENSION, results: RESOURCE_LIST }, "each-time"],
  ["a URI in the instructions", { instructions: `Start with ${URI}.` }, "each-time"],
];

test.for(FORMATS)("%s", async ([, script, approval]) => {
  const server = new MockServer({ ...script, files: { ...script.files, [URI]: TEXT } });
  const user = await User.allowing({ team: server.stdio });
  expect(server.requests(`resources/read ${URI}`)).toEqual([]);
  expect(await user.output("load", "skill://team/tidy")).toBe("Sort by date.\n");
  expect((await user.list()).skills).toMatchObject([{ name: "tidy", source: "team", approval }]);
  expect((await user.run("approve", "tidy")).status).toBe(approval === "needed" ? 0 : 1);
});

test("the index and the resource list are merged, and archives are reported", async () => {
  const other = { name: "other", type: "skill-md", url: "docs://other/SKILL.md" };
  const files = index(other, { name: "zipped", type: "archive", url: "skill://zipped.zip" });
  const server = new MockServer({ files, results: RESOURCE_LIST });
  const { skills, problems } = await (await User.allowing({ team: server.stdio })).list();
  expect(skills.map(({ name }) => name)).toEqual(["other", "tidy"]);
  expect(problems[0].message).toBe(
    "MCP server team: skill://zipped.zip was left out, because archives are not supported.",
  );
  expect(server.requests("skills/")).toEqual([]);
});

test("a manifest of names confines what is read", async () => {
  const manifest = JSON.stringify({ name: "tidy", files: ["SKILL.md", "ref/a.md", ".env"] });
  const files = {
    [URI]: TEXT,
    "skill://tidy/_manifest": manifest,
    "skill://tidy/ref/a.md": "A.",
    "skill://tidy/b.md": "B.",
  };
  const user = await User.allowing({ team: new MockServer({ files, results: RESOURCE_LIST }).stdio });
  expect(await user.output("load", "skill://team/tidy/ref/a.md")).toBe("A.");
  expect(await user.refusal("load", "skill://team/tidy/b.md")).toContain("It has: ref/a.md.");
  expect(await user.refusal("load", "skill://team/tidy/.env")).toContain("hidden");
});

test("a skill that nothing lists loads by its URI, and can be approved", async () => {
  const script = serving(mockSkill("docs/tidy", "Tidy a changelog", "Sort by date.\n"));
  const modern = new MockServer({ ...script, results: { ...script.results, "skills/list": { skills: [] } } });
  const user = await User.allowing({ modern: modern.stdio, old: new MockServer({ files: { [URI]: TEXT } }).stdio });
  expect((await user.list()).skills).toEqual([]);
  expect(await user.output("load", "skill://old/tidy")).toBe("Sort by date.\n");
  await approve(user, "skill://modern/docs/tidy/SKILL.md");
  await user.servers();
  expect((await user.prompt("see skill://modern/tidy")).text).toContain("Sort by date.");
});

test("HTTP status 500 for one format does not keep the next from being tried", async () => {
  const faults = { "skills/list": "status-500", "resources/read": "status-500" } as const;
  const server = new MockServer({ capabilities: EXTENSION, results: RESOURCE_LIST, faults });
  const user = await User.allowing({ team: await server.http() });
  expect(await user.list()).toMatchObject({ skills: [{ name: "tidy" }], servers: [{ state: "ready" }] });
});

test("the older transport over server-sent events is tried too", async () => {
  const user = await User.allowing({ team: await new MockServer({ ...serving(tidy), isSse: true }).http() });
  expect(await user.output("load", "tidy")).toBe("Sort by date.\n");
});

test("a short name goes to the local skill, then to servers in order, and a URI overrides that", async () => {
  const server = (label: string) =>
    new MockServer(serving(mockSkill("tidy", "Tidy", label), mockSkill("deploy", "Ship", label))).stdio;
  const local = { "skills/tidy/SKILL.md": skillText("tidy", "Tidy", "local") };
  const user = new User({ zeta: server("zeta"), alpha: server("alpha") }, local);
  for (const label of ["alpha", "zeta"]) await user.output("servers", "allow", label);

  const loads = ["tidy", "deploy", "skill://deploy/SKILL.md", "skill://alpha/deploy", "skill://alpha/tidy"];
  const bodies = await Promise.all(loads.map((target) => user.output("load", target)));
  expect(bodies.map((body) => body.split("\n").at(-1))).toEqual(["local", "zeta", "zeta", "alpha", "alpha"]);
  expect(await user.refusal("load", "skill://local/deploy")).toContain("No skill is named");
  expect(await user.refusal("load", "skill://alpha/deplyo")).toContain("Did you mean deploy?");
  expect(await user.output("list")).toMatch(/MCP server alpha\n {2}tidy .* shadowed by skills\/tidy\/SKILL.md/);
});

test("namesakes on one server stay apart, and none is favoured", async () => {
  const script = serving(mockSkill("web/tidy", "Tidy", "web"), mockSkill("api/tidy", "Tidy", "api"));
  const results = { ...script.results, "prompts/list": { prompts: [{ name: "tidy" }] } };
  const server = new MockServer({ ...script, results, capabilities: { ...EXTENSION, prompts: {} } });
  const user = await User.allowing({ team: server.stdio });
  const [web, api, prompt] = (await user.list()).skills.map(({ uri }) => uri);
  expect(prompt).toBe("skill://team/tidy~prompt");
  expect(await user.refusal("load", "tidy")).toContain(`Use ${web} or ${api}`);
  expect([await user.output("load", web), await user.output("load", api)]).toEqual(["web", "api"]);
});

const page = (name: string, nextCursor?: string) => ({ skills: [mockSkill(name, "Paged", "").entry], nextCursor });

test.for<[string, Record<string, object>, string[]]>([
  ["leads on", { "": page("b", "2"), 2: page("c") }, ["a", "b", "c"]],
  ["comes twice", { "": page("b", "") }, ["a", "b"]],
  ["leads back to the start", {}, ["a"]],
])("an empty cursor that %s loses no page and repeats none", async ([, later, names]) => {
  const pages = Object.entries(later).map(([cursor, result]) => [`skills/list after "${cursor}"`, result]);
  const results = { "skills/list": page("a", ""), ...Object.fromEntries(pages) };
  const user = await User.allowing({ team: new MockServer({ ...serving(), results }).stdio });
  expect(await user.list()).toMatchObject({ skills: names.map((name) => ({ name })), problems: [] });
});
