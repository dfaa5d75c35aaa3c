// Real traps: this process lets WASM have so little memory that a large input exhausts it.
import { setFlagsFromString } from "node:v8";
import { expect, test } from "vitest";
import { liveCore } from "../support/live-core";
import { scratchFolder, writeFiles } from "../support/scratch";
import { filler } from "../support/skills";

setFlagsFromString("--wasm-max-mem-pages=64");

test("after a trap, the next message works", async () => {
  const { send } = liveCore(scratchFolder({ "skills/good.md": "The good skill." }));
  await expect(send(filler(2_000_000))).rejects.toThrow(WebAssembly.RuntimeError);
  expect((await send("hello")).text).toContain("The good skill.");
});

test("a file that traps the core is left out until it is edited", async () => {
  const folder = scratchFolder({ "skills/good.md": "The good skill.", "skills/large.md": filler(500_000) });
  const { knowhow, send } = liveCore(folder);
  expect((await send("hello")).text).toContain("The good skill.");
  const { problems } = await knowhow.run((core) => core.catalog(""));
  expect(problems).toMatchObject([{ path: "skills/large.md", message: expect.stringContaining("crashes Knowhow") }]);

  writeFiles(folder, { "skills/large.md": "Small now." });
  expect((await send("hello")).text).toContain("Small now.");
});

test("a 1 MB message gets its skills", async () => {
  const { send } = liveCore(scratchFolder({ "skills/good.md": "The good skill." }));
  expect((await send("skill://x a.ts $b ".repeat(58_000))).text).toContain("The good skill.");
});
