import { readdirSync, readFileSync, realpathSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import type { RootsPlan } from "#core";
import { knowhowJson } from "../support/cli";
import { corpus } from "../support/datasets";
import { scratchFolder } from "../support/scratch";
import { list } from "../support/skills";

/** A folder of samples above a skill's own folder, which may have any name. */
const SAMPLE = /\/(fixtures|test-data|tests|examples|templates|evals)\/.*\//;

test.skipIf(corpus.absent)(
  "after init, 29 of 30 real repositories show their skills",
  { timeout: 600_000 },
  async () => {
    const top = corpus.unpack();
    const home = scratchFolder({}, "home");
    // Every SKILL.md counts, even the fixtures that must stay out.
    const expected = corpus.records<{ path: string }>("expected.jsonl.xz").map((record) => record.path);
    const incomplete: string[] = [];
    for (const repository of readdirSync(top)) {
      const cwd = path.join(top, repository);
      const before = new Set((await list(cwd, { home })).skills.map(({ location }) => realpathSync(location!)));
      const { folders } = await knowhowJson<{ folders: RootsPlan[] }>(["init", "--yes"], { cwd, home });
      expect(folders[0].roots.length, repository).toBeLessThanOrEqual(5);
      if (folders[0].roots.length > 0) {
        expect(await knowhowJson(["init"], { cwd, home }), repository).toMatchObject({ changed: false });
      }

      const files = (await list(cwd, { home })).skills.map(({ location }) => realpathSync(location!));
      const added = files.filter((file) => !before.has(file)).map((file) => `/${path.relative(cwd, file)}`);
      expect(
        added.filter((file) => SAMPLE.test(file) || !/\/skill\.md$/i.test(file)),
        repository,
      ).toEqual([]);
      // Identical copies count as one skill, so a skill is known by its bytes.
      const shown = new Set(files.map((file) => readFileSync(file, "utf8")));
      const own = expected.filter((file) => file.startsWith(`${repository}/`));
      const found = own.filter((file) => shown.has(readFileSync(path.join(top, file), "utf8")));
      if (found.length < own.length * 0.8) incomplete.push(`${repository}: ${found.length} of ${own.length}`);
    }
    expect(incomplete.length, incomplete.join(", ")).toBeLessThanOrEqual(1);
  },
);
