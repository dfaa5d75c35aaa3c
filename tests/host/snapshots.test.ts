import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { knowhow } from "../support/cli";
import { liveCore } from "../support/live-core";
import { scratchFolder, writeFiles } from "../support/scratch";
import { filler, skillText } from "../support/skills";

const MESSAGE = "Rotate the signing keys";
/** So that the index is a fair share of the snapshot. */
const MANY_WORDS = Array.from({ length: 100 }, (_, number) => `word${number}`).join(" ");
const OPEN_FILES = "/proc/self/fd";

/** A library that must be ranked, and its snapshot. */
async function cached() {
  const folder = scratchFolder({
    "skills/rotate-keys/SKILL.md": skillText("rotate-keys", "Rotate the signing keys.", filler(6000)),
    "skills/invoices/SKILL.md": skillText("invoices", "Total an invoice.", `${filler(6000)} ${MANY_WORDS}`),
  });
  // Until then the files are too new for their stats to be trusted.
  await sleep(2200);
  const home = scratchFolder({}, "home");
  const run = (...args: string[]) => knowhow(args, { cwd: folder, home });
  const expected = await run("prompt", MESSAGE);
  expect(expected.stdout).toContain('name="rotate-keys"');
  const cache = path.join(home, ".cache/knowhow/libraries");
  return { folder, home, run, expected, file: path.join(cache, readdirSync(cache)[0]) };
}

function isOpen(file: string) {
  const links = readdirSync(OPEN_FILES).map((name) => path.join(OPEN_FILES, name));
  return links.some((link) => existsSync(link) && readlinkSync(link).startsWith(file));
}

test("damage to any part changes no answer, and is mended by the command that meets it", async () => {
  const { run, expected, file } = await cached();
  const intact = readFileSync(file);
  const listed = await run("list", "keys");
  let mended = 0;
  for (let step = 0; step < 24; step++) {
    const damaged = Buffer.from(intact);
    damaged[Math.floor((intact.length * step) / 24)] ^= 0xff;
    writeFileSync(file, damaged);
    expect(await run("prompt", MESSAGE)).toEqual(expected);
    if (!readFileSync(file).equals(damaged)) mended++;
    expect(await run("list", "keys")).toEqual(listed);
    expect(readFileSync(file).equals(damaged)).toBe(false);
  }
  // A message reads all but the scan.
  expect(mended).toBeGreaterThan(0);
  expect(mended).toBeLessThan(24);
});

test("damage that is first met while saving does not stay", async () => {
  const { folder, run, file } = await cached();
  const intact = readFileSync(file);
  writeFiles(folder, { "skills/new.md": "New." });
  for (let step = 0; step < 12; step++) {
    const damaged = Buffer.from(intact);
    damaged[Math.floor((intact.length * step) / 12)] ^= 0xff;
    writeFileSync(file, damaged);
    expect(await run("load", "new")).toMatchObject({ status: 0, stdout: expect.stringContaining("New.") });
    expect(existsSync(file) && readFileSync(file).equals(damaged)).toBe(false);
  }
});

test("a snapshot that cannot take its name leaves no draft", async () => {
  const { run, expected, file } = await cached();
  rmSync(file);
  mkdirSync(file);
  expect(await run("prompt", MESSAGE)).toEqual(expected);
  expect(readdirSync(path.dirname(file))).toEqual([path.basename(file)]);
});

test("a brief process keeps its own snapshot when another process replaces it", async () => {
  const { folder, home, run, file } = await cached();
  const { knowhow: brief } = liveCore(folder, { home, isBrief: true });
  await brief.refresh();
  writeFiles(folder, { "skills/new.md": "Rotate other keys." });
  const { ino } = statSync(file);
  await run("list");
  expect(statSync(file).ino).not.toBe(ino);

  const { injected, listed } = await brief.runUnrefreshed((core) => core.prompt({ text: MESSAGE }));
  expect([...injected, ...listed].map(({ name }) => name)).toEqual(["rotate-keys", "invoices"]);
});

test.skipIf(!existsSync(OPEN_FILES))("only a brief process leaves its snapshot open", async () => {
  const { folder, home, file } = await cached();
  await liveCore(folder, { home }).send(MESSAGE);
  expect(isOpen(file)).toBe(false);

  await liveCore(folder, { home, isBrief: true }).send(MESSAGE);
  expect(isOpen(file)).toBe(true);
});
