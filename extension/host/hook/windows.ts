// How each editor window tells the hook what a hook's input does not say.
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { EditorWindow } from "#core";
import { Cache } from "../cache";
import { isRunning } from "../is-running";

const LIMITS = { files: 64, bytes: 4 * 1024 * 1024 };

/** The id of this window, in the editor's process. Its record is named after that process. */
export const WINDOW_ID = String(process.pid);

const windows = new Cache("windows", LIMITS);
/** Read by the launchers. */
const editor = new Cache("editor", LIMITS);

/** The variables reach the hooks that this process starts. The Copilot runtime's hooks have only the files. */
export function recordWindow(window: EditorWindow): Error | undefined {
  process.env.KNOWHOW_WINDOW = JSON.stringify({ ...window, id: WINDOW_ID });
  process.env.KNOWHOW_NODE = process.execPath;
  return windows.write(WINDOW_ID, JSON.stringify(window)) ?? editor.write("node.txt", process.execPath);
}

export function forgetWindow(): void {
  rmSync(join(windows.folder, WINDOW_ID), { force: true });
}

/** The record of each open window. */
export function windowRecords(): string[] {
  // An editor that crashed leaves its record behind.
  return windows
    .names()
    .filter((name) => /^[1-9]\d*$/.test(name) && isRunning(name))
    .flatMap((name) => windows.read(name)?.toString() ?? []);
}
