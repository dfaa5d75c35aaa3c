import { chmodSync, lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import type { Finding } from "#core";
import { knowhow, knowhowJson } from "../support/cli";
import { ROOT, scratchFolder } from "../support/scratch";
import { link, skillText } from "../support/skills";

const SKILL = "skills/a/SKILL.md";
const COLON = skillText("a", "Use when: asked 🐞", "Body.\n");
const QUOTED = skillText("a", '"Use when: asked 🐞"', "Body.\n");

test("an error fails the check, and a warning only with --strict", async () => {
  const run = (files: Record<string, string | Uint8Array>, ...flags: string[]) =>
    knowhow(["-C", scratchFolder(files), "check", ...flags]);
  expect(await run({ [SKILL]: QUOTED }, "--strict")).toEqual({ status: 0, stdout: "No problems.\n", stderr: "" });
  expect((await run({ [SKILL]: COLON }, "--strict")).status).toBe(1);

  const warned = await run({ [SKILL]: COLON });
  expect(warned.status).toBe(0);
  expect(warned.stdout).toMatch(/^skills\/a\/SKILL\.md:3: warning: .*Copilot CLI.* \[invalid-yaml\]\n/);
  expect(warned.stdout).toContain("0 errors, 1 warning. 1 can be fixed with knowhow check --fix.");

  const failed = await run({ [SKILL]: Buffer.from("caf\xe9", "latin1") }, "--fix");
  expect(failed).toMatchObject({ status: 1, stdout: expect.stringContaining("[not-text]") });
});

test("--json gives each problem's code, place and range", async () => {
  const { problems } = await knowhowJson<{ problems: Finding[] }>(["-C", scratchFolder({ [SKILL]: COLON }), "check"]);
  const range = { start: { line: 2, character: 13 }, end: { line: 2, character: 31 } };
  expect(problems).toMatchObject([{ code: "invalid-yaml", severity: "warning", path: SKILL, line: 3, range }]);
});

test("--fix keeps a file's encoding, line ends, mode and links, and stays inside the workspace", async () => {
  const utf16 = (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  const folder = scratchFolder({ "shared/a/SKILL.md": utf16(COLON) });
  const home = scratchFolder({ ".claude/skills/a/SKILL.md": COLON, "elsewhere/a/SKILL.md": COLON }, "home");
  const real = path.join(folder, "shared/a/SKILL.md");
  chmodSync(real, 0o660);
  link(folder, SKILL, real);
  link(folder, ".agents/skills/a", path.join(home, "elsewhere/a"));

  const { stdout } = await knowhow(["-C", folder, "check", "--fix"], { home });
  expect(stdout).toContain(`${SKILL}: fixed: Put the value in quotes`);
  expect(stdout).toContain("--fix edits only writable files inside the workspace.");
  expect(readFileSync(real)).toEqual(utf16(QUOTED));
  expect(statSync(real).mode & 0o777).toBe(0o660);
  expect(lstatSync(path.join(folder, SKILL)).isSymbolicLink()).toBe(true);
  expect(readdirSync(path.dirname(real))).toEqual(["SKILL.md"]);
  const outside = (folder: string) => readFileSync(path.join(home, folder, "a/SKILL.md"), "utf8");
  expect([outside(".claude/skills"), outside("elsewhere")]).toEqual([COLON, COLON]);

  await knowhow(["-C", home, "check", "--fix"], { home });
  expect(outside(".claude/skills")).toBe(QUOTED);
});

test("--fix leaves a read-only file, and says so", async () => {
  const folder = scratchFolder({ [SKILL]: COLON });
  chmodSync(path.join(folder, SKILL), 0o444);
  const { status, stderr } = await knowhow(["-C", folder, "check", "--fix"]);
  expect([status, stderr]).toEqual([1, `knowhow: ${SKILL} was not fixed: it is read-only.\n`]);
  expect(readFileSync(path.join(folder, SKILL), "utf8")).toBe(COLON);
});

test("--fix --dry-run shows the change and writes nothing", async () => {
  const folder = scratchFolder({ [SKILL]: COLON });
  const { stdout } = await knowhow(["-C", folder, "check", "--fix", "--dry-run"]);
  expect(stdout).toContain('-description: Use when: asked 🐞\n+description: "Use when: asked 🐞"\n');
  expect(stdout).toContain("Would fix 1 file; nothing was written.");
  expect(readFileSync(path.join(folder, SKILL), "utf8")).toBe(COLON);
});

test("paths and ignored codes limit both the report and --fix", async () => {
  const other = "skills/b/SKILL.md";
  const cwd = scratchFolder({ [SKILL]: COLON, [other]: "---\ndescription: Other: words\n---\n", "README.md": "" });
  const run = (...args: string[]) => knowhow(["check", "--strict", ...args], { cwd });
  expect(await run("README.md")).toEqual({ status: 0, stdout: "No problems.\n", stderr: "" });
  expect((await run("--ignore", "invalid-yaml,missing-name")).status).toBe(0);
  expect((await run("skills/b", "--fix", "--ignore", "missing-name")).status).toBe(0);
  expect([SKILL, other].map((file) => readFileSync(path.join(cwd, file), "utf8"))).toEqual([
    COLON,
    '---\ndescription: "Other: words"\n---\n',
  ]);
});

test("--format github writes one annotation for each problem, whatever its text", async () => {
  const cwd = scratchFolder({ "app/skills/a,b%/SKILL.md": skillText("a", "Fine.", "") });
  const { stdout } = await knowhow(["-C", "app", "check", "--format", "github"], { cwd });
  expect(stdout).toMatch(
    /^::warning file=app\/skills\/a%2Cb%25\/SKILL.md,line=2,title=knowhow%3A name-mismatch::.*"a,b%25".*\n0 errors/,
  );
});

test("the examples pass a strict check", async () => {
  expect((await knowhow(["-C", path.join(ROOT, "examples"), "check", "--strict"])).stdout).toBe("No problems.\n");
});

test("docs/problems.md has one entry for each code", () => {
  const read = (file: string) => readFileSync(path.join(ROOT, file), "utf8");
  const codes = /^export type Code = (.*);$/m.exec(read("dist/wasm/knowhow.d.ts"))?.[1].match(/[a-z-]+/g);
  const entries = read("docs/problems.md").match(/(?<=^### ).*/gm);
  expect(codes).toContain("invalid-yaml");
  expect(entries?.sort()).toEqual(codes?.sort());
});
