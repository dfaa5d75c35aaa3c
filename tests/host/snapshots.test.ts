import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { knowhow } from "../support/cli";
import { scratchFolder } from "../support/scratch";
import { filler, skillText } from "../support/skills";

const MESSAGE = "Rotate the signing keys";
/** So that the index is a fair share of the snapshot. */
const MANY_WORDS = Array.from({ length: 100 }, (_, number) => `word${number}`).join(" ");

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

test("a damaged snapshot changes no answer, and is replaced", async () => {
  const { run, expected, file } = await cached();
  const damaged = readFileSync(file);
  damaged[damaged.length >> 1] ^= 0xff;
  writeFileSync(file, damaged);
  expect(await run("prompt", MESSAGE)).toEqual(expected);
  expect(readFileSync(file).equals(damaged)).toBe(false);
});

test("a snapshot that cannot take its name leaves no draft", async () => {
  const { run, expected, file } = await cached();
  rmSync(file);
  mkdirSync(file);
  expect(await run("prompt", MESSAGE)).toEqual(expected);
  expect(readdirSync(path.dirname(file))).toEqual([path.basename(file)]);
});
