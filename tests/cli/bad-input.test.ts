import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, cpSync, truncateSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import type { Catalog } from "#core";
import { knowhow } from "../support/cli";
import { homeEnvironment, ROOT, scratchFolder, writeFiles } from "../support/scratch";
import { link, list, prompt } from "../support/skills";

const GOOD = { "skills/good/SKILL.md": "The good skill." };
const BAD = "skills/bad/SKILL.md";
const NOBODY = 65534;
const CAPPED = { maxMegabytes: 300 };

const aliases = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`).join("\n");
const write = (content: string | Uint8Array) => (folder: string) => writeFiles(folder, { [BAD]: content });

const inputs: Record<string, [make: (folder: string) => void, codes: string[]]> = {
  "a pipe": [(folder) => execFileSync("mkfifo", [path.join(folder, BAD)]), ["special-file"]],
  "a link to a device": [(folder) => link(folder, BAD, "/dev/zero"), ["special-file"]],
  "a 60 MB file": [
    (folder) => {
      write("")(folder);
      truncateSync(path.join(folder, BAD), 60_000_000);
    },
    ["file-too-large"],
  ],
  "Latin-1 text": [write(Buffer.from("café", "latin1")), ["not-text"]],
  "17 KB of frontmatter": [write(`---\ndescription: ${"x".repeat(17_000)}\n---\n`), ["frontmatter-too-large"]],
  "a YAML alias bomb": [write(`---\nk0: &k0 x\n${aliases}\n---\n`), ["invalid-yaml"]],
  "deep YAML": [write(`---\nk:\n  ${"- ".repeat(7000)}x\n---\n`), ["invalid-yaml"]],
  "deep Markdown": [write(`---\npaths: none\n---\n${">".repeat(1_000_000)}`), []],
  "200 nested folders": [(folder) => writeFiles(folder, { [`skills/${"d/".repeat(200)}SKILL.md`]: "" }), ["too-deep"]],
  "an explosive glob": [write(`---\npaths: "${"{a,aa}*".repeat(60)}b"\n---\n`), []],
  "deeply nested braces": [write(`---\npaths: "${"{".repeat(250)}a${"}".repeat(250)}"\n---\n`), ["invalid-glob"]],
};

test.for(Object.entries(inputs))("%s costs only itself", async ([, [make, codes]]) => {
  const folder = scratchFolder({ ...GOOD, "skills/bad/": "" });
  make(folder);
  expect((await list(folder, CAPPED)).problems.map(({ code }) => code)).toEqual(codes);
  expect((await prompt(folder, `Fix ${"a".repeat(200)}.ts`, CAPPED)).text).toContain("The good skill.");
  const checked = await knowhow(["-C", folder, "check", "--json"], CAPPED);
  expect(JSON.parse(checked.stdout).problems).toEqual(
    expect.arrayContaining(codes.map((code) => expect.objectContaining({ code }))),
  );
});

const configs: Record<string, [make: (folder: string) => void, code: string]> = {
  "a pipe": [(folder) => execFileSync("mkfifo", [path.join(folder, "knowhow.json")]), "special-file"],
  "deep JSON": [(folder) => writeFiles(folder, { "knowhow.json": "[".repeat(500_000) }), "invalid-config"],
};

test.for(Object.entries(configs))(
  "%s as knowhow.json turns its skills off, with a notice",
  async ([, [make, code]]) => {
    const folder = scratchFolder(GOOD);
    make(folder);
    expect((await list(folder, CAPPED)).problems).toMatchObject([{ code }]);
    const { text, notices } = await prompt(folder, "hello", CAPPED);
    expect(text).toBe("");
    expect(notices[0]?.message).toMatch(/^knowhow\.json, line 1: .* the skills that this file governs are off/);
    const checked = await knowhow(["-C", folder, "check", "--json"], CAPPED);
    expect(JSON.parse(checked.stdout).problems).toMatchObject([{ code }, { code: "missing-frontmatter" }]);
  },
);

test("a 1 MB message gets its skills", async () => {
  const input = {
    hook_event_name: "UserPromptSubmit",
    cwd: scratchFolder(GOOD),
    prompt: "skill://x a.ts $b ".repeat(58_000),
  };
  const { stdout } = await knowhow(["hook", "claude"], { ...CAPPED, stdin: JSON.stringify(input) });
  expect(stdout).toContain("The good skill.");
});

test("an unreadable file or folder is one problem that names the cause", () => {
  const folder = scratchFolder({ ...GOOD, [BAD]: "", "skills/closed/": "" });
  for (const closed of [BAD, "skills/closed"]) chmodSync(path.join(folder, closed), 0);
  // Root reads anything, so the command runs as another user, from a copy that this user can reach.
  for (const part of ["dist", "package.json"])
    cpSync(path.join(ROOT, part), path.join(folder, ".tool", part), { recursive: true });
  chmodSync(path.dirname(folder), 0o755);
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  const options = { cwd: folder, env: homeEnvironment(path.join(folder, "home")), encoding: "utf8", ...user } as const;
  const { stdout } = spawnSync(process.execPath, [".tool/dist/cli.js", "list", "--json"], options);
  chmodSync(path.join(folder, "skills/closed"), 0o755);

  const { skills, problems } = JSON.parse(stdout) as Catalog;
  expect(skills.map(({ name }) => name)).toEqual(["good"]);
  expect(problems.map((problem) => `${problem.path}: ${problem.message}`)).toEqual([
    `${BAD}: It cannot be read: permission denied.`,
    "skills/closed: It cannot be read: permission denied.",
  ]);
});

test("no link or URI reads a private file", async () => {
  const home = scratchFolder({ "diary.md": "PRIVATE", ".ssh/key": "PRIVATE", "notes/plan.md": "PRIVATE" });
  const folder = scratchFolder({ ...GOOD, ".env": "PRIVATE", "skills/good/.env": "PRIVATE" });
  link(folder, BAD, path.join(home, "diary.md"));
  link(folder, "skills/env.md", "../.env");
  link(folder, "skills/notes", path.join(home, "notes"));
  link(folder, "skills/good/keys", path.join(home, ".ssh"));
  expect((await list(folder, { home })).skills.map(({ name }) => name)).toEqual(["good"]);
  for (const file of ["keys/key", ".env", "../../.env", "%2e%2e%2f%2e%2e%2f.env", path.join(home, "diary.md")]) {
    const result = await knowhow(["-C", folder, "load", `skill://local/good/${file}`], { home });
    expect(result, file).toMatchObject({ status: 1, stdout: "" });
  }
});
