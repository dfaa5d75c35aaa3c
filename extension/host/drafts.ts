// A draft is the temporary file that takes a file's place once it is complete. A killed process leaves its draft behind.
import { readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isRunning } from "./is-running";

const DRAFT = /^\.knowhow-(\d+)-[a-z0-9]*\.tmp$/;
/** How earlier versions named their drafts. So does every other program that uses the library `atomically`. */
const OLD_DRAFT = /^(.*)\.tmp-\d{10}[a-f0-9]{6}$/;

/** By folder. Each is listed once, or fixing all the files of a folder would take quadratic time. */
const draftsFound = new Map<string, string[]>();

/** A new path beside `file`. It is hidden, so it never counts as a skill or as one of a skill's files. */
export function draftPath(file: string): string {
  return join(dirname(file), `.knowhow-${String(process.pid)}-${Math.random().toString(36).slice(2)}.tmp`);
}

export function isDraft(name: string): boolean {
  return DRAFT.test(name);
}

/** Whether this is the name of a draft whose process has ended. */
export function isAbandonedDraft(name: string): boolean {
  const processId = DRAFT.exec(name)?.[1];
  return processId !== undefined && !isRunning(processId);
}

/** Removes the drafts that killed processes left beside `file`. `isOwnFolder` says that only Knowhow writes there. */
export function removeAbandonedDrafts(file: string, isOwnFolder = false): void {
  const folder = dirname(file);
  try {
    const drafts =
      draftsFound.get(folder) ?? readdirSync(folder).filter((name) => isDraft(name) || OLD_DRAFT.test(name));
    draftsFound.set(folder, drafts);
    for (const name of drafts) {
      const original = OLD_DRAFT.exec(name)?.[1];
      const isOwnOldDraft = original !== undefined && (isOwnFolder || original === basename(file));
      if (isOwnOldDraft || isAbandonedDraft(name)) rmSync(join(folder, name), { force: true });
    }
  } catch {
    // Tidying must not stop a write, which reports any fault of the folder itself.
  }
}
