import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { disk } from "../host/disk";
import { KIND } from "../host/files";
import { Knowhow } from "../host/knowhow";
import { describeWorkspace, homeFolder } from "../host/places";
import { EXIT, Failure } from "./command";

/** Each folder given with -C, or else the repository around the working directory. */
export function workspaceFolders(given: string[]): string[] {
  for (const folder of given) {
    if (disk.stat([folder])[0] !== KIND.folder) throw new Failure(`-C ${folder}: no such folder.`, EXIT.misuse);
  }
  return given.length > 0 ? [...new Set(given.map((folder) => resolve(folder)))] : [repositoryAround(process.cwd())];
}

/** The nearest folder at or above `start` that holds `.git`, or else `start`. A home folder's dotfiles are no project. */
export function repositoryAround(start: string): string {
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return isHome(folder) ? start : folder;
    if (dirname(folder) === folder) return start;
  }
}

function isHome(folder: string): boolean {
  const home = homeFolder();
  return existsSync(home) && realpathSync.native(home) === realpathSync.native(folder);
}

/** Whoever runs a command in a folder has chosen to trust it. */
export function openWorkspace(folders: string[]): Knowhow {
  return new Knowhow({ workspace: () => describeWorkspace(folders, true), files: disk });
}
