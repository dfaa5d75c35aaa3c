// What `check` says about other readers of a skill, held against those readers.
import { cpSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Code, Finding } from "#core";
import { knowhow } from "../support/cli";
import { Copilot } from "../support/copilot";
import { corpus } from "../support/datasets";
import { MockModel } from "../support/model";
import { scratchFolder } from "../support/scratch";
import { list, skillText } from "../support/skills";
import { validateWithReference } from "../support/skills-ref";

const SLOW_MS = 600_000;

/** The reference validator's complaints, and the code that Knowhow has for each. */
const COMPLAINTS: [RegExp, Code | "unknown keys" | "flow style"][] = [
  [/^Unexpected fields/, "unknown keys"],
  [/^Invalid YAML.*JSONesque flow/s, "flow style"],
  [/^Invalid YAML/, "invalid-yaml"],
  [/must start with YAML frontmatter/, "missing-frontmatter"],
  [/not properly closed/, "unclosed-frontmatter"],
  [/^Directory name/, "name-mismatch"],
  [/^Skill name/, "invalid-name"],
  [/^Missing required.*name|'name' must/, "missing-name"],
  [/^Missing required.*description|'description' must/, "missing-description"],
  [/^(Description|Compatibility) exceeds/, "value-too-long"],
  [/'compatibility' must be a string/, "not-a-string"],
];

let model: MockModel;
beforeAll(async () => {
  model = await MockModel.start();
});
afterAll(() => model.stop());

async function check(folder: string, ...flags: string[]) {
  const { stdout } = await knowhow(["-C", folder, "check", "--json", ...flags]);
  return JSON.parse(stdout) as { problems: Finding[]; fixed: { path: string }[] };
}

/** Each file on which the two differ, with the codes that only one of them gives. */
function disagreements(files: string[], problems: Finding[]): Record<string, string[]> {
  const compared = new Set<string>(COMPLAINTS.map(([, code]) => code));
  const reported = problems.filter(({ code }) => compared.has(code));
  const places = reported.map(({ location }) => realpathSync(location));
  const complaints = validateWithReference(files.map((file) => path.dirname(file)));
  const entries = files.map((file, position): [string, string[]] => {
    const ours = new Set<string>(reported.filter((_, at) => places[at] === file).map(({ code }) => code));
    const theirs = new Set(
      complaints[position].map((text) => COMPLAINTS.find(([form]) => form.test(text))?.[1] ?? text),
    );
    // It refuses `[a, b]`, which is valid YAML, and then looks no further.
    if (theirs.has("flow style")) return [file, []];
    // It refuses every key that the specification does not list, though agents define their own.
    theirs.delete("unknown keys");
    const only = (who: string, own: Set<string>, other: Set<string>) =>
      [...own].filter((code) => !other.has(code)).map((code) => `${who}: ${code}`);
    return [file, [...only("Knowhow", ours, theirs), ...only("reference", theirs, ours)]];
  });
  const differing = entries.filter(([, codes]) => codes.length > 0);
  return Object.fromEntries(differing.map(([file, codes]) => [path.basename(path.dirname(file)), codes]));
}

/** The names, among those of these skills, that Copilot offers to the model. */
async function loadedByCopilot(files: string[]): Promise<string[]> {
  const project = scratchFolder();
  const names = files.map((file) => path.basename(path.dirname(file)));
  files.forEach((file, position) => cpSync(file, path.join(project, ".github/skills", names[position], "SKILL.md")));
  const request = await new Copilot(model, project).say("hello");
  // Copilot goes by the frontmatter's name, which need not be the folder's.
  const listed = files.map((file, at) => /^name: *"?([^"\s]+)/m.exec(readFileSync(file, "utf8"))?.[1] ?? names[at]);
  return listed.filter((name) => request.includes(`<name>${name}</name>`));
}

function refusedByCopilot(problems: Finding[]): string[] {
  const refused = problems.filter(({ message }) => /unquoted colon|argument-hint as a list/.test(message));
  return refused.map(({ location }) => location);
}

describe("skills with one fault each", () => {
  const texts: Record<string, string> = {
    fine: skillText("fine", "Is fine.", ""),
    colon: skillText("colon", "Use when: asked", "").replaceAll("\n", "\r\n"),
    hint: skillText("hint", "Has a hint.\nargument-hint: [file]", ""),
    hints: skillText("hints", "Has two.\nargument-hint: [from] [to]", ""),
    bare: "Only a body.",
    open: "---\nname: open\ndescription: Never closed.\n",
    unnamed: "---\ndescription: No name.\n---\n",
    silent: "---\nname: silent\n---\n",
    moved: skillText("stayed", "Has another name.", ""),
    Bad__Name: skillText("Bad__Name", "Has capitals.", ""),
    café: skillText("café", "Has an accent.", ""),
    long: skillText("long", "é".repeat(1025), ""),
  };
  const project = () =>
    scratchFolder(Object.fromEntries(Object.entries(texts).map(([name, text]) => [`skills/${name}/SKILL.md`, text])));
  const fileIn = (folder: string) => (name: string) => path.join(folder, "skills", name, "SKILL.md");

  test("the reference validator agrees, but allows a name that Copilot refuses", { timeout: SLOW_MS }, async () => {
    const folder = project();
    const { problems } = await check(folder);
    expect(disagreements(Object.keys(texts).map(fileIn(folder)), problems)).toEqual({
      café: ["Knowhow: invalid-name"],
    });
  });

  test("Copilot loads what --fix has quoted, and still refuses what it cannot fix", { timeout: SLOW_MS }, async () => {
    const folder = project();
    const files = ["fine", "colon", "hint", "hints", "bare", "café", "long"].map(fileIn(folder));
    expect(await loadedByCopilot(files)).toEqual(["fine"]);
    await check(folder, "--fix");
    expect(await loadedByCopilot(files)).toEqual(["fine", "colon", "hint", "hints"]);
  });
});

describe.skipIf(corpus.absent)("30 real repositories", { timeout: SLOW_MS }, () => {
  let top: string;
  let files: string[];
  let problems: Finding[];

  beforeAll(async () => {
    top = corpus.unpack();
    files = skillFiles(top);
    const roots = files.map((file) => path.relative(top, path.dirname(file)));
    writeFileSync(path.join(top, "knowhow.json"), JSON.stringify({ roots }));
    ({ problems } = await check(top));
  }, SLOW_MS);

  test("the reference validator agrees", () => {
    expect(files.length).toBe(1911);
    expect(disagreements(files, problems)).toEqual({});
  });

  test("--fix changes no reading, ends in one run, and gets Copilot to load what it refused", async () => {
    const contents = () => files.map((file) => readFileSync(file, "utf8"));
    const readings = async () => ({
      skills: (await list(top)).skills.map(({ source, name, description, applies }) => [
        source,
        name,
        description,
        applies,
      ]),
      bodies: contents().map((text) => text.slice(text.indexOf("\n---", 3))),
    });
    const refused = refusedByCopilot(problems);
    // Eight are SKILL.md files, and twenty are commands that one repository links into .gemini/skills.
    expect(refused.length).toBe(28);
    expect(await loadedByCopilot(refused)).toEqual([]);
    const before = await readings();

    const first = await check(top, "--fix");
    expect(first.fixed.length).toBeGreaterThanOrEqual(refused.length);
    expect(first.problems.filter(({ fix }) => fix)).toEqual([]);
    expect(await readings()).toEqual(before);
    expect(await loadedByCopilot(refused)).toHaveLength(refused.length);

    const once = contents();
    expect((await check(top, "--fix")).fixed).toEqual([]);
    expect(contents()).toEqual(once);
  });
});

/** Regular files only: a link leads to one of them, or nowhere. */
function skillFiles(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const child = path.join(folder, entry.name);
    if (entry.isDirectory()) return skillFiles(child);
    return entry.isFile() && entry.name.toLowerCase() === "skill.md" ? [child] : [];
  });
}
