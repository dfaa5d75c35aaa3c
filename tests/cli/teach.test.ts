import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { knowhow } from "../support/cli";
import { scratchFolder } from "../support/scratch";
import { prompt, skillText } from "../support/skills";

const RELEASE = ".claude/skills/release/SKILL.md";

function project() {
  const cwd = scratchFolder({
    "knowhow.json": '{\n  // Ours.\n  "sendAll": false\n}\n',
    [RELEASE]: skillText("release", "Publish a version.", "Tag, then upload."),
    ".claude/skills/postmortem/SKILL.md": skillText("postmortem", "Look back on an outage.", "Start with a timeline."),
  });
  const teach = (args: string[], stdin?: string) => knowhow(["teach", ...args], { cwd, stdin });
  return { cwd, teach, read: (file: string) => readFileSync(path.join(cwd, file), "utf8") };
}

test("a taught phrase gets its skill, and one that would not work is refused", async () => {
  const { cwd, teach, read } = project();
  const before = read(RELEASE);
  expect((await teach(["release", "ship it", "--dry-run"])).stdout).toContain('+  triggers: "ship it"');
  expect(read(RELEASE)).toBe(before);

  const { status, stdout, stderr } = await teach(["release", "ship it", "fix this"]);
  expect([status, stdout]).toEqual([1, `"ship it" now gets release (saved in ${RELEASE}).\n`]);
  expect(stderr).toContain('"fix this" was not saved for release. It is too general');
  expect((await prompt(cwd, "ok ship it")).injected).toMatchObject([{ name: "release", reason: "ranked" }]);
  expect((await teach(["release"])).status).toBe(2);
});

test("an agent can work through a library with --suggest and --from", async () => {
  const { teach, read } = project();
  const { stdout } = await teach(["--suggest", "--limit", "1"]);
  expect(stdout).toMatch(/name="postmortem"[^]*teach --from FILE\n.*other 1 skill .*--suggest --limit 1\n$/);

  const saved = await teach(["--from", "-", "--config"], '```json\n{"postmortem": ["five whys", "thanks"]}\n```');
  expect([saved.status, saved.stdout]).toEqual([0, "Taught 1 skill 1 phrase, in 1 file.\n"]);
  expect(read("knowhow.json")).toMatch(/\/\/ Ours\.[^]*"postmortem": \["five whys"\]/);
  expect(JSON.parse((await teach(["--suggest", "--json"])).stdout)).toMatchObject({
    skills: ["release"],
    remaining: 0,
  });
});
