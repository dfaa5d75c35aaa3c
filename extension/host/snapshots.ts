import { closeSync, readSync } from "node:fs";
import type { SnapshotFile, Workspace } from "#core";
import { Cache } from "./cache";
import type { OpenFile } from "./disk";
import { wasm } from "./wasm";

export const snapshots = new Cache("libraries", { files: 32, bytes: 512 * 1024 * 1024 });

/** It also names the workspace in the hook's records. */
export function snapshotName({ folders }: Workspace): string {
  return wasm().snapshotName(folders.join("\0"));
}

/** It stays the same while it is open, since a new snapshot is a new file that takes its name. */
export class OpenSnapshot implements SnapshotFile {
  readonly size: number;
  private descriptor: number | undefined;

  static of(name: string, isBrief = false): OpenSnapshot | undefined {
    const file = snapshots.open(name);
    // On Windows no process could replace the file meanwhile.
    return file && new OpenSnapshot(file, isBrief && process.platform !== "win32");
  }

  private constructor(
    file: OpenFile,
    readonly staysOpen: boolean,
  ) {
    this.size = file.size;
    this.descriptor = file.descriptor;
  }

  read(bytes: Uint8Array, position: number): void {
    try {
      if (this.descriptor !== undefined) readSync(this.descriptor, bytes, 0, bytes.length, position);
    } catch {
      // The core finds that the checksum is wrong.
    }
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}
