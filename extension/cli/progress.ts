// Shows on a terminal how far long work has got. Such work is always the reading of many files, so that is counted.
import type { Files } from "../host/files";
import { counted } from "../host/wording";
import { showStatus } from "./output";

/** Quicker work shows nothing. */
const DELAY_MS = 400;
const INTERVAL_MS = 100;

let step = "Reading skills";
let filesRead = 0;
let nextUpdate: number | undefined;

/** Names the work that follows, and counts its files from 0. */
export function startStep(name: string): void {
  [step, filesRead] = [name, 0];
}

/** The same files, with each read counted. */
export function withProgress(files: Files): Files {
  return {
    ...files,
    read(paths, maxBytes) {
      const now = Date.now();
      nextUpdate ??= now + DELAY_MS;
      filesRead += paths.length;
      if (now >= nextUpdate && filesRead > 1) {
        nextUpdate = now + INTERVAL_MS;
        showStatus(`${step}… ${counted(filesRead, "file")}`);
      }
      return files.read(paths, maxBytes);
    },
  };
}
