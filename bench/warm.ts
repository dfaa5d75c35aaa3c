// A long-lived core. Each size gets a process of its own, since WASM memory never shrinks.
import { setTimeout as sleep } from "node:timers/promises";
import { openWorkspace } from "../extension/cli/workspace";
import { removeScratchFolders } from "../tests/support/scratch";
import { addUnrelatedFiles, makeLibrary } from "./library";
import { MESSAGE, race, SETTLE_MS, statAll } from "./measure";

const ROUNDS = 61;

export interface Warm {
  bytes: number;
  firstIndex: number;
  memory: number;
  stat: number;
  unchanged: number;
  statBesideEdits: number;
  edited: number;
}

export async function measureWarm(source: string, size: number, unrelatedFiles: number): Promise<Warm> {
  const library = makeLibrary(source, size);
  addUnrelatedFiles(library.folder, unrelatedFiles);
  await sleep(SETTLE_MS);
  const knowhow = openWorkspace([library.folder]);
  const message = { run: () => knowhow.run((core) => core.prompt({ text: MESSAGE })) };
  const stat = {
    run: (): void => {
      statAll(library.files);
    },
  };
  const { firstIndex } = await race(1, { firstIndex: message });
  await knowhow.save();
  const quiet = await race(ROUNDS, { stat, unchanged: message });
  const busy = await race(ROUNDS, { statBesideEdits: stat, edited: { ...message, prepare: library.edit } });
  removeScratchFolders();
  return { bytes: library.bytes, firstIndex, memory: process.memoryUsage().rss, ...quiet, ...busy };
}
