import type { Core, Task, Workspace } from "#core";
import { answer, type Files } from "./files";
import { Servers } from "./mcp/servers";
import { Quarantine } from "./quarantine";
import { snapshotFile, snapshotName, snapshots } from "./snapshots";
import { discardWasm, wasm, type Wasm } from "./wasm";

/** The longest that other work in this process is kept waiting, give or take one step of the core. */
const TIME_SLICE_MS = 30;

/** What a front end gives the core: its workspace and its files. */
export interface Host {
  workspace(): Workspace;
  files: Files;
  /** Called after a refresh that may have changed the library. */
  onChange?(): void;
}

/** The WASM instance and its engine, which last until a trap. */
interface Live {
  wasm: Wasm;
  core: Core;
  /** The name of the workspace's snapshot, once there has been a refresh. */
  snapshotName?: string;
}

/** The core with its host. Every call sees the files as they are when its turn comes. */
export class Knowhow {
  readonly servers = new Servers(this);
  private live: Live | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private mustSearchPackages = true;
  /** False after a trap, which the snapshot may have caused. */
  private usesSnapshot = true;
  private readonly quarantine = new Quarantine();

  constructor(private readonly host: Host) {}

  workspace(): Workspace {
    return this.host.workspace();
  }

  /** Refreshes the library, then runs the task that `start` returns. */
  run<T>(start: (core: Core) => Task<T>): Promise<T> {
    return this.exclusively(async (live) => {
      await this.refreshCore(live);
      return this.drive(start(live.core));
    });
  }

  /** Runs a task on the library as the last refresh left it, unless a trap has lost that. */
  runUnrefreshed<T>(start: (core: Core) => Task<T>): Promise<T> {
    return this.exclusively(async (live) => {
      if (!live.snapshotName) await this.refreshCore(live);
      return this.drive(start(live.core));
    });
  }

  refresh(): Promise<void> {
    return this.exclusively((live) => this.refreshCore(live));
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
    return this.exclusively(({ core, snapshotName: name }) => (name ? core.save(snapshotFile(name)) : undefined));
  }

  private async refreshCore(live: Live): Promise<void> {
    const refresh = { workspace: this.host.workspace(), now: Date.now(), searchPackages: this.mustSearchPackages };
    this.mustSearchPackages = false;
    live.snapshotName = snapshotName(refresh.workspace);
    const isChanged = await this.drive(live.core.refresh(refresh, this.servers.settings));
    if (isChanged) this.host.onChange?.();
  }

  private exclusively<T>(work: (live: Live) => T | Promise<T>): Promise<T> {
    const result = this.queue.then(() => this.survivingTraps(work));
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async survivingTraps<T>(work: (live: Live) => T | Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await work(this.revive());
      } catch (error) {
        // The core may be in the middle of a task, even if the error is not its own.
        discardWasm();
        this.searchPackages();
        const suspectsSnapshot = this.usesSnapshot && (error as Error).name === "RuntimeError";
        if (suspectsSnapshot) this.abandonSnapshot();
        if (!this.quarantine.findCulprits() && !suspectsSnapshot) throw error;
      }
    }
  }

  /** Removes the file too, since this process may have nothing to save in its place. */
  private abandonSnapshot(): void {
    this.usesSnapshot = false;
    snapshots.remove(snapshotName(this.host.workspace()));
  }

  private revive(): Live {
    if (this.live?.wasm !== wasm()) {
      const snapshot = this.usesSnapshot ? snapshotFile(snapshotName(this.host.workspace())) : undefined;
      this.live = { wasm: wasm(), core: new (wasm().Core)(snapshot) };
    }
    return this.live;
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
