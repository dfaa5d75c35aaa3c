// Writes the records of what the user has allowed, read and approved.
import { copyFileSync, rmSync } from "node:fs";
import type { RecordWrite } from "#core";
import { writeWholeFile } from "../write-file";

/** Writes one record, whole or not at all. If that replaces a damaged one, returns where that is kept. */
export function writeRecord({ location, content, setAside }: RecordWrite): string | undefined {
  const aside = setAside ? `${location}.damaged-${String(Date.now())}` : undefined;
  // Not moved: a second process that saw the same damage would find no file, or take away the new record.
  if (aside) copyFileSync(location, aside);
  if (content === undefined) rmSync(location, { force: true });
  else writeWholeFile(location, content, { isPrivate: true });
  return aside;
}

/** For a record that is no decision. Reading a skill must not fail because the folder cannot be written. */
export function writeRecordIfPossible(record: RecordWrite): void {
  try {
    writeRecord(record);
  } catch {
    // An approval, which goes in the same folder, reports the cause.
  }
}
