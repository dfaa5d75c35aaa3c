import type { SnapshotFile, Workspace } from "#core";
import { Cache } from "./cache";
import { wasm } from "./wasm";

/** What the core has learned of each workspace, so that a new process need not read every skill again. */
export const snapshots = new Cache("libraries", { files: 32, bytes: 512 * 1024 * 1024 });

/** The name of a workspace's snapshot, which also names the workspace in the hook's records. */
export function snapshotName({ folders }: Workspace): string {
  return wasm().snapshotName(folders);
}

export function snapshotFile(name: string): SnapshotFile {
  return {
    size: () => snapshots.size(name),
    readInto: (bytes) => snapshots.readInto(name, bytes),
    write: (bytes) => snapshots.write(name, bytes),
  };
}
