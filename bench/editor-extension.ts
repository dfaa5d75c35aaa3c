// An extension that times Knowhow's path against the editor's own search, inside the extension host.
import { writeFileSync } from "node:fs";
import { monitorEventLoopDelay } from "node:perf_hooks";
import * as vscode from "vscode";
import { editorFiles } from "../extension/editor/files";
import { Knowhow } from "../extension/host/knowhow";
import { describeWorkspace } from "../extension/host/places";
import { MESSAGE, race } from "./measure";

const ROOTS = [".claude/skills", "skills", ".github/skills", ".ai/skills"];
const ROUNDS = 61;

export function activate(): void {
  vscode.commands.registerCommand("bench.run", async () => {
    writeFileSync(process.env.BENCH_RESULT ?? "", JSON.stringify(await measure()));
  });
}

async function measure(): Promise<Record<string, number>> {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  // Spelled differently, so that the installed extension's snapshot is not taken and the first index is a real one.
  const workspace = describeWorkspace(
    folders.map((folder) => `${folder}/.`),
    true,
  );
  const knowhow = new Knowhow({ files: editorFiles, workspace: () => workspace });
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  const first = await race(1, { firstIndex: { run: () => knowhow.refresh() } });
  delays.disable();
  const times = await race(ROUNDS, {
    knowhow: { run: () => knowhow.run((core) => core.prompt({ text: MESSAGE })) },
    findFiles: { run: findAndRead },
  });
  return { ...first, longestStall: delays.max / 1e6, ...times };
}

async function findAndRead(): Promise<void> {
  const found = await Promise.all(ROOTS.map((root) => vscode.workspace.findFiles(`${root}/**/*.md`)));
  await Promise.all(found.flat().map((uri) => vscode.workspace.fs.readFile(uri)));
}
