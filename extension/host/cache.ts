import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openRegularFile, readRegularFile, type OpenFile } from "./disk";
import { cacheFolder } from "./places";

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
  write(key: string, content: Uint8Array | string): Error | undefined {
    const file = join(this.folder, key);
    const draftKey = `${key}.${String(process.pid)}.tmp`;
    const draft = join(this.folder, draftKey);
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(draft, content, { mode: 0o600 });
      renameSync(draft, file);
      this.prune();
      return undefined;
    } catch (error) {
      this.remove(draftKey);
      return error as Error;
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

  /** The least recently written go first, and with them, in time, the drafts of killed processes. */
  private prune(): void {
    const files = readdirSync(this.folder).flatMap((name) => {
      const path = join(this.folder, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isFile() ? [{ path, size: stats.size, written: stats.mtimeMs }] : [];
    });
    let bytes = 0;
    for (const [newer, file] of files.sort((a, b) => b.written - a.written).entries()) {
      bytes += file.size;
      if (newer >= this.limits.files || bytes > this.limits.bytes) rmSync(file.path, { force: true });
    }
  }
}
