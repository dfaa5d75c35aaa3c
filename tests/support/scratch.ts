// Temporary folders, which are removed when the test file ends.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

/** File contents by relative path. A path that ends in `/` is an empty folder. */
export type Files = Record<string, string | Uint8Array>;

export const ROOT = path.resolve(__dirname, "../..");

const created: string[] = [];

/** A new folder that holds `files`. Its own name is `name`, which keeps screenshots and snapshots stable. */
export function scratchFolder(files: Files = {}, name = "project"): string {
  const parent = realpathSync(mkdtempSync(path.join(tmpdir(), "knowhow-")));
  created.push(parent);
  const folder = path.join(parent, name);
  mkdirSync(folder);
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files): void {
  for (const [relative, content] of Object.entries(files)) {
    const target = path.join(folder, relative);
    const isFolder = relative.endsWith("/");
    mkdirSync(isFolder ? target : path.dirname(target), { recursive: true });
    if (!isFolder) writeFileSync(target, content);
  }
}

/** An environment in which `home` holds all of a user's folders, and nothing of the developer's is inherited. */
export function homeEnvironment(home: string): Record<string, string | undefined> {
  return {
    PATH: process.env.PATH,
    SystemRoot: process.env.SystemRoot,
    HOME: home,
    USERPROFILE: home,
    XDG_CONFIG_HOME: path.join(home, ".config"),
    XDG_CACHE_HOME: path.join(home, ".cache"),
    XDG_DATA_HOME: path.join(home, ".local/share"),
    XDG_STATE_HOME: path.join(home, ".local/state"),
  };
}

export function removeScratchFolders(): void {
  for (const folder of created.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
