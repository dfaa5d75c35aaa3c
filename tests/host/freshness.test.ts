import { renameSync, statSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "../support/scratch";
import { liveCore } from "../support/live-core";

/** Past this, a file's stat is trusted and the file is no longer read with every message. */
const SETTLED_MS = 2300;

test("a same-size edit straight after a message is seen by the next", async () => {
  const folder = scratchFolder({ "skills/a/SKILL.md": "" });
  const { send } = liveCore(folder);
  for (let edit = 100; edit < 300; edit++) {
    writeFiles(folder, { "skills/a/SKILL.md": `---\nname: n${edit}\n---\n` });
    expect((await send("hello")).injected[0].name).toBe(`n${edit}`);
  }
});

test("so is one that keeps the modification time, in place or by rename", async () => {
  const folder = scratchFolder({ "skills/a.md": "---\nname: a1\n---\n", "skills/b.md": "---\nname: b1\n---\n" });
  const [a, b, draft] = ["skills/a.md", "skills/b.md", "draft"].map((file) => path.join(folder, file));
  for (const file of [a, b]) utimesSync(file, 1000, 1000);
  const { send } = liveCore(folder);
  await sleep(SETTLED_MS);
  await send("hello");

  writeFileSync(a, "---\nname: a2\n---\n");
  writeFileSync(draft, "---\nname: b2\n---\n");
  for (const file of [a, draft]) utimesSync(file, 1000, 1000);
  renameSync(draft, b);
  expect(statSync(b).mtimeMs).toBe(1_000_000);
  expect((await send("hello")).injected.map(({ name }) => name)).toEqual(["a2", "b2"]);
});

test("unrelated files add no work to a later message", async () => {
  const unrelated = Array.from({ length: 500 }, (_, number) => [`src/${number}/notes.md`, ""]);
  const folder = scratchFolder({ "skills/a/SKILL.md": "", ...Object.fromEntries(unrelated) });
  const { send, touched } = liveCore(folder);
  await send("hello");
  expect(touched.splice(0).some((file) => file.includes("/src/"))).toBe(true);
  await send("hello");
  expect(touched.filter((file) => file.includes("/src"))).toEqual([]);
});
