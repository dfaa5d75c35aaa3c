import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
} from "node:fs";
import { getSystemErrorMap } from "node:util";
import { KIND, NUMBERS_PER_STAT, type Files } from "./files";

const MISSING_IS_NO_ERROR = { throwIfNoEntry: false } as const;
const { S_IFDIR, S_IFMT, S_IFREG } = constants;

/** Synchronous, since for thousands of small calls the thread pool costs several times more than the calls. */
export const disk = {
  stat(paths: string[]): Float64Array {
    const numbers = new Float64Array(paths.length * NUMBERS_PER_STAT);
    let at = 0;
    for (const path of paths) {
      try {
        const stats = statSync(path, MISSING_IS_NO_ERROR);
        if (stats) {
          // Not `kindOf`: thousands of calls to a method count in a process that is too short to optimise them.
          const type = stats.mode & S_IFMT;
          numbers[at] = type === S_IFREG ? KIND.file : type === S_IFDIR ? KIND.folder : KIND.special;
          numbers[at + 1] = stats.size;
          numbers[at + 2] = stats.mtimeMs;
          numbers[at + 3] = stats.ctimeMs;
          numbers[at + 4] = stats.ino;
        }
      } catch (error) {
        numbers[at] = (error as NodeJS.ErrnoException).code === "ENOTDIR" ? KIND.missing : KIND.unknown;
      }
      at += NUMBERS_PER_STAT;
    }
    return numbers;
  },
  list: (folders: string[]) =>
    each(folders, (folder) =>
      readdirSync(folder, { withFileTypes: true }).map((entry) => ({ name: entry.name, kind: kindOf(entry) })),
    ),
  resolve: (paths: string[]) => each(paths, (path) => realpathSync.native(path)),
  read: (files: string[], maxBytes: number) => each(files, (file) => readRegularFile(file, maxBytes)),
} satisfies Files;

/** The system's words for an error, without the call and path that Node adds. */
export function causeOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

export function readRegularFile(file: string, maxBytes: number): Buffer {
  const { descriptor } = openRegularFile(file, maxBytes);
  try {
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export interface OpenFile {
  descriptor: number;
  size: number;
}

/** Checks the open file, which may not be the one that was there when it was found. */
export function openRegularFile(file: string, maxBytes: number): OpenFile {
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > maxBytes) throw new Error("it is too large");
    return { descriptor, size: stats.size };
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
}

function each<T>(paths: string[], operation: (path: string) => T): (T | Error)[] {
  return paths.map((path) => {
    try {
      return operation(path);
    } catch (error) {
      return new Error(causeOf(error));
    }
  });
}

function kindOf(entry: Dirent): number {
  if (entry.isFile()) return KIND.file;
  if (entry.isDirectory()) return KIND.folder;
  return entry.isSymbolicLink() ? KIND.link : KIND.special;
}
