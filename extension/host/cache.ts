import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { withRegularFile } from "./disk";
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
    return this.open(key, (descriptor) => readFileSync(descriptor));
  }

  open<T>(key: string, use: (descriptor: number, size: number) => T): T | undefined {
    try {
      return withRegularFile(join(this.folder, key), this.limits.bytes, use);
    } catch {
      return undefined;
    }
  }

  /** A reader sees the old content or the new, never a part. Returns the error if nothing could be written. */
  write(key: string, content: Uint8Array | string): Error | undefined {
    const file = join(this.folder, key);
    const draft = `${file}.${String(process.pid)}.tmp`;
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(draft, content, { mode: 0o600 });
      renameSync(draft, file);
      this.prune();
      return undefined;
    } catch (error) {
      return error as Error;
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
