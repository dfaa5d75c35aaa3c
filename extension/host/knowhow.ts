import { readSync } from "node:fs";
import type { Core, SnapshotBuffer, Task, Workspace } from "#core";
import { Cache } from "./cache";
import { answer, type Files } from "./files";
import { Servers } from "./mcp/servers";
import { Quarantine } from "./quarantine";
import { discardWasm, wasm, type Wasm } from "./wasm";

/** The longest that other work in this process is kept waiting, give or take one step of the core. */
const TIME_SLICE_MS = 30;

const snapshots = new Cache("libraries", { files: 32, bytes: 512 * 1024 * 1024 });

export interface Host {
  workspace(): Workspace;
  files: Files;
  /** Called after a refresh that may have changed the library. */
  onChange?(): void;
}

/** The core with its host. Every call sees the files as they are when its turn comes. */
export class Knowhow {
  readonly servers = new Servers(this);
  private live: { wasm: Wasm; core: Core; snapshotName: string } | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private mustSearchPackages = true;
  /** Until a trap, which it may have caused. */
  private usesSnapshot = true;
  private readonly quarantine = new Quarantine();

  constructor(private readonly host: Host) {}

  /** Refreshes the library, then runs the task that `start` returns. */
  run<T>(start: (core: Core) => Task<T>): Promise<T> {
    return this.exclusively(async (core) => {
      await this.refreshCore(core);
      return this.drive(start(core));
    });
  }

  /** Runs a task on the library as the last refresh left it. */
  runUnrefreshed<T>(start: (core: Core) => Task<T>): Promise<T> {
    return this.live?.wasm === wasm() ? this.exclusively((core) => this.drive(start(core))) : this.run(start);
  }

  refresh(): Promise<void> {
    return this.exclusively((core) => this.refreshCore(core));
  }

  /** Makes the next refresh look for new package roots too. */
  searchPackages(): void {
    this.mustSearchPackages = true;
  }

  /** For a short-lived process in the middle of a conversation, which can trust the package roots in the snapshot. */
  skipPackageSearch(): void {
    this.mustSearchPackages = false;
  }

  /** Saves what was learned, for the next process. Returns the error if the cache could not be written. */
  async save(): Promise<Error | undefined> {
    if (!this.live) return undefined;
    return this.exclusively((core) => {
      const snapshot = core.snapshot();
      const error = snapshot && this.live && snapshots.write(this.live.snapshotName, snapshot.view());
      snapshot?.free();
      return error;
    });
  }

  private async refreshCore(core: Core): Promise<void> {
    const refresh = { workspace: this.host.workspace(), now: Date.now(), searchPackages: this.mustSearchPackages };
    this.mustSearchPackages = false;
    if (this.live) this.live.snapshotName = wasm().snapshotName(refresh.workspace);
    if (await this.drive(core.refresh(refresh, this.servers.setting))) this.host.onChange?.();
  }

  private exclusively<T>(work: (core: Core) => T | Promise<T>): Promise<T> {
    const result = this.queue.then(() => this.survivingTraps(work));
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async survivingTraps<T>(work: (core: Core) => T | Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await work(this.core());
      } catch (error) {
        discardWasm();
        this.searchPackages();
        const suspectsSnapshot = this.usesSnapshot && (error as Error).name === "RuntimeError";
        if (suspectsSnapshot) this.usesSnapshot = false;
        if (!this.quarantine.findCulprits() && !suspectsSnapshot) throw error;
      }
    }
  }

  private core(): Core {
    if (this.live?.wasm !== wasm()) {
      const snapshotName = wasm().snapshotName(this.host.workspace());
      const snapshot = this.usesSnapshot ? snapshots.open(snapshotName, readSnapshot) : undefined;
      const core = new (wasm().Core)(snapshot ?? new (wasm().SnapshotBuffer)(0));
      this.live = { wasm: wasm(), core, snapshotName };
    }
    return this.live.core;
  }

  private async drive<T>(task: Task<T>): Promise<T> {
    let sliceEnd = Date.now() + TIME_SLICE_MS;
    for (let request = task.step(undefined); request;) {
      if (Date.now() > sliceEnd) {
        await new Promise(setImmediate);
        sliceEnd = Date.now() + TIME_SLICE_MS;
      }
      request = task.step(this.quarantine.screen(request, await answer(this.host.files, request)));
    }
    return task.finish();
  }
}

function readSnapshot(descriptor: number, size: number): SnapshotBuffer {
  const buffer = new (wasm().SnapshotBuffer)(size);
  readSync(descriptor, buffer.view());
  return buffer;
}
