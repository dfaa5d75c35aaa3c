import {
  appendFileSync,
  constants,
  existsSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  statSync,
  unlinkSync,
  writeFileSync,
  type Stats,
} from "node:fs";
import { join } from "node:path";
import { openRegularFile, readRegularFile } from "./disk";
import { isAbandonedDraft, isDraft } from "./drafts";
import { isRunning } from "./is-running";
import { pause } from "./pause";
import { cacheFolder } from "./places";
import { makeFolder, PRIVATE_FILE, PRIVATE_FOLDER, useAndClose, writeCacheFile, type Content } from "./write-file";

/** Without O_NONBLOCK, a pipe in the file's place would hang the process. */
const APPEND = constants.O_WRONLY | constants.O_CREAT | constants.O_APPEND | constants.O_NONBLOCK;
const SMALL_FILE_BYTES = 64 * 1024;
const PRUNED_SHARE = 0.9;
const POLL_MS = 4;
const LOCK = ".lock";
const EMPTY_LOCK_MS = 1000;
const MAX_LOCK_AGE_MS = 10 * 60_000;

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
    // A missing file is usual, and an exception is slow.
    return this.ifPossible((file, maxBytes) => (existsSync(file) ? readRegularFile(file, maxBytes) : undefined), key);
  }

  /** In bytes. It is 0 for a file that is missing, or too large to be read. */
  size(key: string): number {
    const size = this.ifPossible((file) => statSync(file, { throwIfNoEntry: false })?.size, key) ?? 0;
    return size <= this.limits.bytes ? size : 0;
  }

  /** Fills `bytes` from the start of a file, as far as it can. */
  readInto(key: string, bytes: Uint8Array): void {
    this.ifPossible((file, maxBytes) => {
      useAndClose(openRegularFile(file, maxBytes).descriptor, (descriptor) => readSync(descriptor, bytes));
    }, key);
  }

  /** Blocks until there is such a file, or for about so long. */
  waitFor(key: string, milliseconds: number): void {
    const file = join(this.folder, key);
    for (let waited = 0; waited < milliseconds && !existsSync(file); waited += POLL_MS) pause(POLL_MS);
  }

  /** In milliseconds since 1970. */
  writtenAt(key: string): number | undefined {
    return this.ifPossible((file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs, key);
  }

  /** A reader sees the old content or the new, never a part. Returns the error if nothing could be written. */
  write(key: string, content: Content): Error | undefined {
    const isLarge = content.length > SMALL_FILE_BYTES;
    const isNew = this.writtenAt(key) === undefined;
    const error = this.put(key, content);
    // Pruning looks at every file, and one small file changes little.
    if (!error && (isLarge || (isNew && this.needsPruning()))) this.prune();
    return error;
  }

  /** Writes without pruning, for a file that will soon be removed. */
  put(key: string, content: Content): Error | undefined {
    try {
      writeCacheFile(join(this.folder, key), content);
      return undefined;
    } catch (error) {
      return error as Error;
    }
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
      useAndClose(openSync(file, APPEND, PRIVATE_FILE), (descriptor) => appendFileSync(descriptor, text));
    }, key);
  }

  /** Takes the lock of this name. Returns false only if another running process holds it. */
  lock(name: string): boolean {
    // Asking first is quicker than the exception.
    if (this.isLocked(name)) return false;
    const create = (): void => {
      makeFolder(this.folder, PRIVATE_FOLDER);
      writeFileSync(join(this.folder, name + LOCK), String(process.pid), { flag: "wx", mode: PRIVATE_FILE });
    };
    for (const isRetry of [false, true]) {
      try {
        create();
        break;
      } catch (error) {
        const { code, syscall } = error as NodeJS.ErrnoException;
        if (code !== "EEXIST" || syscall !== "open") break;
        const state = this.lockState(name);
        if (state === "held" || (state === "free" && isRetry)) return false;
        if (state === "abandoned") this.remove(name + LOCK);
      }
    }
    return true;
  }

  isLocked(name: string): boolean {
    return this.lockState(name) === "held";
  }

  /** Makes another process the holder of a lock that this one holds. */
  handOver(name: string, processId: number): void {
    this.put(name + LOCK, String(processId));
  }

  unlock(name: string): void {
    this.remove(name + LOCK);
  }

  /** The names of the files that were written longer ago. */
  olderThan(ageMs: number): string[] {
    return this.names().filter((name) => Date.now() - (this.writtenAt(name) ?? Infinity) > ageMs);
  }

  /** If it can. */
  remove(key: string): void {
    this.ifPossible(unlinkSync, key);
  }

  /** The names of its files. */
  names(): string[] {
    return this.ifPossible((folder) => (existsSync(folder) ? readdirSync(folder) : []), ".") ?? [];
  }

  /** Whether it has too many files, or the draft of a killed process. */
  private needsPruning(): boolean {
    const names = this.names();
    return names.length > this.limits.files || names.some(isAbandonedDraft);
  }

  private lockState(name: string): "free" | "held" | "abandoned" {
    const writtenAt = this.writtenAt(name + LOCK);
    const holder = writtenAt === undefined ? undefined : this.read(name + LOCK)?.toString();
    if (writtenAt === undefined || holder === undefined) return "free";
    const age = Date.now() - writtenAt;
    // The file is empty for a moment, and a holder's id may pass to another process.
    const isHeld = holder === "" ? age < EMPTY_LOCK_MS : age < MAX_LOCK_AGE_MS && isRunning(holder);
    return isHeld ? "held" : "abandoned";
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
    const names = this.names();
    // Room is left for more, so that the next files need no pruning.
    const keptFiles = Math.ceil(this.limits.files * PRUNED_SHARE);
    for (const name of names.filter(isAbandonedDraft)) this.remove(name);
    const folder = this.folder;
    const files = names.flatMap((name) => {
      const stats = isDraft(name) ? undefined : statIfPossible(join(folder, name));
      return stats?.isFile() ? [{ name, size: stats.size, written: stats.mtimeMs }] : [];
    });
    let bytes = 0;
    for (const [newer, file] of files.sort((a, b) => b.written - a.written).entries()) {
      bytes += file.size;
      if (newer >= keptFiles || bytes > this.limits.bytes) this.remove(file.name);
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
