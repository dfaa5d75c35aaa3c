// Opens the library for a hook. An agent may kill a hook at any time, so a long job of indexing goes to a process apart.
import type * as ChildProcess from "node:child_process";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { disk } from "../../host/disk";
import type { Files } from "../../host/files";
import { indexers } from "../../host/hook/records";
import { Knowhow } from "../../host/knowhow";
import { describeWorkspace } from "../../host/places";
import { wasm } from "../../host/wasm";

/** A hook lists and reads so many folders and files by itself, which takes about as long as starting a process. */
const MAX_PATHS_IN_HOOK = 600;
const MAX_BYTES_IN_HOOK = 4 * 1024 * 1024;
/** Since the process started. The rest of three seconds is for the answer. */
const MAX_WAIT_SECONDS = 2.5;
const POLL_MS = 20;

class TooMuchToRead extends Error {}

/** The library, up to date. `undefined` if it is still being indexed when the message can wait no longer. */
export async function openLibrary(folders: string[], host: string, isNew: boolean): Promise<Knowhow | undefined> {
  const name = wasm().snapshotName(folders);
  if (!indexers.isLocked(name)) {
    try {
      const files = limitedDisk();
      const knowhow = await refreshed(folders, files, isNew);
      Object.assign(files, disk);
      return knowhow;
    } catch (error) {
      if (!(error instanceof TooMuchToRead)) throw error;
    }
    // Without a cache folder there is no lock, and another process could not pass on its index.
    if (indexers.lock(name) && indexers.isLocked(name)) startIndexer(folders, host, name);
  }
  while (indexers.isLocked(name)) {
    if (process.uptime() > MAX_WAIT_SECONDS) return undefined;
    await sleep(POLL_MS);
  }
  return refreshed(folders, disk, isNew);
}

/** The work of the process apart, which is handed the lock. */
export async function buildIndex(folders: string[]): Promise<void> {
  try {
    const error = await (await refreshed(folders, disk, true)).save();
    if (error) throw error;
  } finally {
    indexers.unlock(wasm().snapshotName(folders));
  }
}

/** The user has started an agent in the workspace, and the core has ignored a window that the editor does not trust. */
async function refreshed(folders: string[], files: Files, searchesPackages: boolean): Promise<Knowhow> {
  const workspace = describeWorkspace(folders, true);
  const knowhow = new Knowhow({ workspace: () => workspace, files });
  if (!searchesPackages) knowhow.skipPackageSearch();
  await knowhow.refresh();
  return knowhow;
}

function startIndexer(folders: string[], host: string, name: string): void {
  const { spawn } = require("node:child_process") as typeof ChildProcess;
  const args = [__filename, "hook", host, "--index", ...folders.map((folder) => `--directory=${folder}`)];
  // On Windows, a folder cannot be deleted while it is a process's working directory.
  const cwd = dirname(process.execPath);
  const child = spawn(process.execPath, args, { cwd, detached: true, stdio: "ignore", windowsHide: true });
  child.on("error", () => indexers.unlock(name)).unref();
  if (child.pid !== undefined) indexers.handOver(name, child.pid);
}

/** The disk, for as long as there is little to read. */
function limitedDisk(): Files {
  let [paths, bytes] = [0, 0];
  const count = (more: string[]): string[] => {
    paths += more.length;
    if (paths > MAX_PATHS_IN_HOOK || bytes > MAX_BYTES_IN_HOOK) throw new TooMuchToRead();
    return more;
  };
  return {
    ...disk,
    list: (folders) => disk.list(count(folders)),
    read(files, maxBytes) {
      const contents = disk.read(count(files), maxBytes);
      for (const content of contents) if (!(content instanceof Error)) bytes += content.length;
      return contents;
    },
  };
}
