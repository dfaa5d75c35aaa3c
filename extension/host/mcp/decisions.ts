import { copyFileSync, rmSync } from "node:fs";
import type { RecordWrite } from "#core";
import { writeWholeFile } from "../write-file";

/** Writes one decision, whole or not at all. Returns what to tell the user. */
export function record({ location, content, setAside, summary }: RecordWrite): string {
  const aside = `${location}.damaged-${String(Date.now())}`;
  // Not moved: a second process that saw the same damage would find no file, or take away the new record.
  if (setAside) copyFileSync(location, aside);
  if (content === undefined) rmSync(location, { force: true });
  else writeWholeFile(location, content, { isPrivate: true });
  return setAside ? `${summary} The earlier record was damaged, and is kept as ${aside}.` : summary;
}

/** For what was shown. Reading a skill must not fail over a folder in which nothing could be approved either. */
export function recordIfPossible(decision: RecordWrite): void {
  try {
    record(decision);
  } catch {
    // An approval reports the cause.
  }
}
