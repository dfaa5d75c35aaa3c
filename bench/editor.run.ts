// Runs under Vitest only to borrow the tests' editor.
import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { test, vi } from "vitest";
import { bundleProgram } from "../scripts/lib/bundle.mjs";
import { Editor } from "../tests/support/editor";
import { Workbench } from "../tests/support/editor/workbench";
import { HookSession } from "../tests/support/hook";
import { ROOT, scratchFolder } from "../tests/support/scratch";
import { writeUsage } from "../tests/support/usage";
import { makeLibrary, yearOfUsage } from "./library";
import { printTable } from "./measure";

const MANIFEST = {
  publisher: "bench",
  name: "timer",
  version: "1.0.0",
  engines: { vscode: "^1.100.0" },
  main: "extension.js",
  imports: { "#core": "./wasm/knowhow.js" },
  contributes: { commands: [{ command: "bench.run", title: "Run the benchmark" }] },
};

test("1,500 skills in the editor", async () => {
  const extension = scratchFolder({ "package.json": JSON.stringify(MANIFEST) }, "bench.timer-1.0.0");
  await bundleProgram("bench/editor-extension.ts", path.join(extension, "extension.js"));
  cpSync(path.join(ROOT, "dist/wasm"), path.join(extension, "wasm"), { recursive: true });
  const result = path.join(scratchFolder(), "result.json");
  const { folder, names } = makeLibrary(process.env.BENCH_SKILLS ?? "", 1500);
  const home = scratchFolder({}, "home");
  writeUsage(home, folder, yearOfUsage(names));
  await new HookSession("claude", folder, home).say("hello");
  const editor = await Editor.start({
    folders: [folder],
    home,
    extensions: [extension],
    env: { BENCH_RESULT: result },
  });
  try {
    await editor.command("Run the benchmark");
    const read = () => JSON.parse(readFileSync(result, "utf8")) as Record<string, number>;
    const { knowhow, findFiles, firstIndex, longestStall } = await vi.waitFor(read, {
      timeout: 170_000,
      interval: 1000,
    });
    await editor.command("Knowhow: Show Library Report");
    const opened = performance.now();
    await new Workbench(editor.page).webview().locator(".name").first().waitFor();
    const report = performance.now() - opened;
    printTable([
      ["In VS Code, 1,500 skills", "Figure"],
      ["One message", `${knowhow.toFixed(1)} ms`],
      ["Four `findFiles` and parallel `readFile`", `${findFiles.toFixed(0)} ms`],
      ["Times faster", (findFiles / knowhow).toFixed(0)],
      ["First index, and its longest stall", `${firstIndex.toFixed(0)} ms, ${longestStall.toFixed(0)} ms`],
      ["The Library Report opens, with a year of usage", `${report.toFixed(0)} ms`],
    ]);
  } finally {
    await editor.stop();
  }
});
