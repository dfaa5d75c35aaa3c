// Each case is a kind of fault that users of other agents report; its `source` links to one such report.
import { expect, test } from "vitest";
import cases from "../fixtures/skill-files.json";
import { knowhow } from "../support/cli";
import { scratchFolder } from "../support/scratch";
import { link, list } from "../support/skills";

test.for(cases)("$id", async ({ files, files_base64, symlinks, expect: expected }) => {
  const binary = Object.entries(files_base64).map(([file, content]) => [file, Buffer.from(content, "base64")]);
  const folder = scratchFolder({ ...files, ...Object.fromEntries(binary) });
  for (const [relative, target] of Object.entries(symlinks)) link(folder, relative, target);

  const active = (await list(folder)).skills.filter(({ state }) => state === "active");
  expect(active.map(({ name }) => name).sort()).toEqual(expected.skills.map(({ name }) => name).sort());
  for (const { body_contains, ...facts } of expected.skills) {
    expect(active).toContainEqual(expect.objectContaining(facts));
    expect((await knowhow(["-C", folder, "load", facts.name])).stdout).toContain(body_contains);
  }
});
