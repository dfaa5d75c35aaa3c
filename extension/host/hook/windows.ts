// How each editor window tells the hook what a hook's input does not say.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { EditorWindow, HookCall } from "#core";
import { Cache } from "../cache";
import { isRunning } from "../is-running";

const LIMITS = { files: 64, bytes: 4 * 1024 * 1024 };

/** Each record is named after the process that keeps it. */
const windows = new Cache("windows", LIMITS);
/** Read by the launchers. */
const editor = new Cache("editor", LIMITS);

/** The variables reach the hooks that this process starts. The Copilot runtime's hooks have only the files. */
export function recordWindow(window: EditorWindow): Error | undefined {
  const record = JSON.stringify(window);
  process.env.KNOWHOW_WINDOW = record;
  process.env.KNOWHOW_NODE = process.execPath;
  return windows.write(String(process.pid), record) ?? editor.write("node.txt", process.execPath);
}

export function forgetWindow(): void {
  rmSync(join(windows.folder, String(process.pid)), { force: true });
}

export function openWindows(): Pick<HookCall, "ownWindow" | "windows"> {
  // An editor that crashed leaves its record behind.
  const records = recordNames()
    .filter(isRunning)
    .flatMap((name) => windows.read(name)?.toString() ?? []);
  return { ownWindow: process.env.KNOWHOW_WINDOW, windows: records };
}

function recordNames(): string[] {
  try {
    return readdirSync(windows.folder).filter((name) => /^[1-9]\d*$/.test(name));
  } catch {
    return [];
  }
}
