import {
  appendFileSync,
  closeSync,
  constants,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from "node:fs";
import { join } from "node:path";
import { openRegularFile, readRegularFile, type OpenFile } from "./disk";
import { isAbandonedDraft, isDraft } from "./drafts";
import { isRunning } from "./is-running";
import { cacheFolder } from "./places";
import { makeFolder, PRIVATE_FILE, PRIVATE_FOLDER, writeCacheFile, type Content } from "./write-file";

/** Without O_NONBLOCK, a pipe in the file's place would hang the process. */
const APPEND = constants.O_WRONLY | constants.O_CREAT | constants.O_APPEND | constants.O_NONBLOCK;

export interface CacheLimits {
  files: number;
  bytes: number;
}

/** A bounded folder of files, private to the user. Any of them may be missing or damaged at any time. */
export class Cache {
  constructor(
    private readonly name: string,
    private readonly limits: CacheLimits,
  ) {}

  get folder(): string {
    return join(cacheFolder(), this.name);
  }

  read(key: string): Buffer | undefined {
    return this.ifPossible(readRegularFile, key);
  }

  /** The caller closes it. */
  open(key: string): OpenFile | undefined {
    return this.ifPossible(openRegularFile, key);
  }

  /** In milliseconds since 1970. */
  writtenAt(key: string): number | undefined {
    return this.ifPossible((file) => statSync(file).mtimeMs, key);
  }

  /** A reader sees the old content or the new, never a part. Returns the error if nothing could be written. */
  write(key: string, content: Content): Error | undefined {
    try {
      writeCacheFile(join(this.folder, key), content);
    } catch (error) {
      return error as Error;
    }
    this.prune();
    return undefined;
  }

  /** Adds to a log if it can. Several processes may do so at once. A full log is set aside under a name of its own. */
  append(key: string, text: string): void {
    this.ifPossible((file) => {
      if (statSync(file).size < this.limits.bytes / this.limits.files) return;
      renameSync(file, `${file}.${String(Date.now())}-${String(process.pid)}`);
      this.prune();
    }, key);
    this.ifPossible((file) => {
      makeFolder(this.folder, PRIVATE_FOLDER);
      const descriptor = openSync(file, APPEND, PRIVATE_FILE);
      try {
        appendFileSync(descriptor, text);
      } finally {
        closeSync(descriptor);
      }
    }, key);
  }

  /** Creates a file as a lock, which `remove` releases. Returns false only if another running process holds it. */
  claim(key: string): boolean {
    try {
      makeFolder(this.folder, PRIVATE_FOLDER);
      writeFileSync(join(this.folder, key), String(process.pid), { flag: "wx", mode: PRIVATE_FILE });
      return true;
    } catch (error) {
      const { code, syscall } = error as NodeJS.ErrnoException;
      if (code !== "EEXIST" || syscall !== "open") return true;
      // The file is empty for a moment, and gone once its holder has finished.
      const holder = this.read(key)?.toString();
      return holder ? !isRunning(holder) : false;
    }
  }

  /** If it can. */
  remove(key: string): void {
    this.ifPossible((file) => {
      rmSync(file);
    }, key);
  }

  private ifPossible<T>(use: (file: string, maxBytes: number) => T, key: string): T | undefined {
    try {
      return use(join(this.folder, key), this.limits.bytes);
    } catch {
      return undefined;
    }
  }

  /** Removes the drafts of killed processes, and then the least recently written files that are over the limits. */
  private prune(): void {
    const names = this.ifPossible((folder) => readdirSync(folder), ".") ?? [];
    for (const name of names.filter(isAbandonedDraft)) this.remove(name);
    const folder = this.folder;
    const files = names.flatMap((name) => {
      const stats = isDraft(name) ? undefined : statIfPossible(join(folder, name));
      return stats?.isFile() ? [{ name, size: stats.size, written: stats.mtimeMs }] : [];
    });
    let bytes = 0;
    for (const [newer, file] of files.sort((a, b) => b.written - a.written).entries()) {
      bytes += file.size;
      if (newer >= this.limits.files || bytes > this.limits.bytes) this.remove(file.name);
    }
  }
}

function statIfPossible(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
