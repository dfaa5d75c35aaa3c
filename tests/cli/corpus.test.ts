import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import path from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { beforeAll, describe, expect, test } from "vitest";
import type { Catalog } from "#core";
import { corpus } from "../support/datasets";
import { scratchFolder } from "../support/scratch";
import { list, prompt } from "../support/skills";

interface Expected {
  path: string;
  name: string | null;
  description: string | null;
}

const SAMPLE = /\/(assets|evals)\/.*SKILL\.md$/;
const IN_DEFAULT_ROOT = /^[^/]+\/(skills|([^./][^/]*\/){0,4}\.(claude|github|ai|agents)\/skills)\//;

describe.skipIf(corpus.absent)("30 real repositories", () => {
  let top: string;
  let expected: Expected[];
  const home = scratchFolder({}, "home");
  const catalogs = new Map<string, Catalog>();
  const widened = new Map<string, Catalog>();

  beforeAll(async () => {
    top = corpus.unpack();
    expected = corpus.records("expected.jsonl.xz");
    for (const repository of readdirSync(top)) {
      const folder = path.join(top, repository);
      const catalog = await list(folder, { home });
      catalogs.set(repository, catalog);
      const roots = catalog.suggestions.map(({ root }) => root);
      writeFileSync(path.join(folder, "knowhow.json"), JSON.stringify({ roots }));
      widened.set(repository, await list(folder, { home }));
    }
  }, 600_000);

  /** A copy or link that was merged into another skill is found by its bytes. */
  function loaded(among: Map<string, Catalog>, files: Expected[]) {
    const byBytes = new Map(
      [...among].flatMap(([repository, { skills }]) =>
        skills.map((skill) => [repository + readFileSync(skill.location!, "utf8"), skill] as const),
      ),
    );
    return files.map((file) => byBytes.get(file.path.split("/")[0] + readFileSync(path.join(top, file.path), "utf8")));
  }

  function misread(among: Map<string, Catalog>, files: Expected[]): string[] {
    const skills = loaded(among, files);
    const isRight = ({ name, description }: Expected, position: number) =>
      skills[position] &&
      (name === null || skills[position].name === name) &&
      (description === null ||
        skills[position].description === description ||
        skills[position].description.startsWith(`${description} #`));
    return files.filter((file, position) => !isRight(file, position)).map((file) => file.path);
  }

  test("every skill under a root reads as strict YAML reads it", () => {
    const files = expected.filter((file) => IN_DEFAULT_ROOT.test(file.path) && !SAMPLE.test(file.path));
    expect(files.length).toBeGreaterThan(850);
    const problems = [...catalogs.values()].flatMap((catalog) => catalog.problems);
    const backups = problems
      .filter(({ code }) => code === "backup-copy")
      .map(({ location }) => path.relative(top, location));
    // Older versions of four live skills, in a folder named archive.
    expect(backups).toEqual(Array(4).fill(expect.stringContaining("/archive/")));
    expect(misread(catalogs, files)).toEqual(backups);
  });

  test("with the suggested roots, so does nearly every other", () => {
    const files = expected.filter((file) => !SAMPLE.test(file.path));
    const skills = loaded(widened, files);
    const found = files.filter((_, position) => skills[position]);
    expect(misread(widened, found)).toEqual([]);
    expect(found.length / files.length).toBeGreaterThan(0.99);
  });

  test("the seven that strict YAML refuses load, with a warning", () => {
    const valid = new Set(expected.map((file) => path.join(top, file.path)));
    const rescued = [...widened.values()].flatMap(({ skills, problems }) =>
      skills.filter(({ location }) => problems.some((p) => p.code === "invalid-yaml" && p.location === location)),
    );
    expect(rescued.filter(({ location }) => valid.has(realpathSync(location!)))).toEqual([]);
    const skillFiles = rescued.filter(({ location }) => realpathSync(location!).endsWith("/SKILL.md"));
    expect(skillFiles.map(({ description }) => description.includes(": "))).toEqual(Array(7).fill(true));
  });

  test("no supporting file is taken for a skill", () => {
    const isInSkill = (folder: string): boolean =>
      folder !== top &&
      (["SKILL.md", "skill.md"].some((name) => existsSync(path.join(folder, name))) || isInSkill(path.dirname(folder)));
    const locations = [...catalogs.values()].flatMap(({ skills }) => skills.map(({ location }) => location!));
    const isSupporting = (file: string) =>
      /\/skill\.md$/i.test(file) ? SAMPLE.test(file) : isInSkill(path.dirname(file));
    expect(locations.filter(isSupporting)).toEqual([]);
  });

  test("no prompt passes the budget, by a real tokenizer's count too", { timeout: 300_000 }, async () => {
    for (const [repository, { skills }] of widened) {
      const largest = skills.toSorted((a, b) => b.tokens - a.tokens)[0];
      for (const message of ["hello", `Please help: ${largest?.description}`]) {
        const { text, tokens } = await prompt(path.join(top, repository), message, { home });
        expect(Math.max(tokens, countTokens(text, { allowedSpecial: "all" })), repository).toBeLessThanOrEqual(16_000);
      }
    }
  });
});
