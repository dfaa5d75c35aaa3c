import type {
  Core,
  RecordWrite,
  Relist,
  PendingWork,
  RequestResult,
  Refusable,
  ServerEntry,
  McpSettings,
  Task,
  QueuedRequest,
} from "#core";
import { causeOf } from "../disk";
import type { Knowhow } from "../knowhow";
import { forget, store } from "./caches";
import { clientBundle, Connections, timeoutFromEnvironment, type LongLivedHost } from "./connections";
import { describeSetting } from "./setting";

/** A load may have to list, find, renew and fetch, and to do the last two again after an edit. */
const MAX_ROUNDS = 8;
const DEFAULT_MOMENT_MS = 2000;
/** How long servers have to show that an unknown name is theirs, and not a slip. */
const MOMENTS_FOR_UNKNOWN_NAME = 3;

/** As long as a command waits without a word: 2 s, unless the user has said that their servers are slow. */
export function slowAfterMs(): number {
  const timeoutMs = timeoutFromEnvironment();
  return timeoutMs === undefined ? DEFAULT_MOMENT_MS : timeoutMs / 10;
}

export interface RunOptions {
  /**
   * How long to wait, in all, for what nobody asked for by name. The errand goes on, for the next task.
   * Without it, only the wait for such a listing is bounded.
   */
  patienceMs?: number;
  /** Called when the task must wait for a server. */
  onWait?: (label: string) => void;
  /** Called when an errand has kept the task waiting for more than a moment. */
  onSlow?: (label: string) => void;
  /** Starts from the library as the last refresh left it. */
  unrefreshed?: boolean;
}

/** The way to run a task that may connect to MCP servers. `Knowhow.run` never does. */
export class Servers {
  setting: McpSettings = describeSetting();
  /** Why the cache could not be written, if the last attempt failed. */
  cacheError: Error | undefined;
  private readonly connections = new Connections();
  private readonly inFlight = new Map<string, Promise<RequestResult>>();
  private runs = 0;

  constructor(private readonly knowhow: Knowhow) {}

  /** Keeps connections open from now on. Otherwise each run ends the servers that it started. */
  reside(resident: LongLivedHost): void {
    this.connections.resident = resident;
  }

  /** Runs the task again and again, with its errands done in between, until it leaves none. */
  async run<T>(start: (core: Core) => Task<T>, options: RunOptions = {}): Promise<T> {
    const receipts: RequestResult[] = [];
    let patience: Promise<unknown> | undefined;
    let isOutOfPatience = false;
    const mustFinish = ({ asked, isListing }: QueuedRequest): boolean =>
      asked || (!isListing && options.patienceMs === undefined);
    this.runs++;
    try {
      for (let round = 1; ; round++) {
        const { result, wants, records } = await this.runAtDesk(start, receipts, options.unrefreshed);
        const awaited = wants.filter((want) => mustFinish(want) || !isOutOfPatience);
        if (awaited.length === 0 || round === MAX_ROUNDS) {
          for (const record of records) clientBundle().recordIfPossible(record);
          return result;
        }
        const { patienceMs = MOMENTS_FOR_UNKNOWN_NAME * slowAfterMs(), onWait, onSlow } = options;
        patience ??= new Promise((resolve) => setTimeout(resolve, patienceMs).unref()).then(
          () => (isOutOfPatience = true),
        );
        const waitFor = async (want: QueuedRequest): Promise<void> => {
          const done = this.share(want).then((receipt) => receipts.push(receipt));
          if (want.asked) onWait?.(want.label);
          const slow = onSlow && setTimeout(onSlow, slowAfterMs(), want.label).unref();
          await (mustFinish(want) ? done : Promise.race([done, patience]));
          clearTimeout(slow);
        };
        await Promise.all(awaited.map(waitFor));
      }
    } finally {
      if (--this.runs === 0 && !this.connections.resident) {
        await this.connections.close();
        // The next run must not join an errand that has just lost its connection.
        if (this.inFlight.size > 0) await Promise.allSettled(this.inFlight.values());
      }
    }
  }

  /** Lists the allowed servers that are `due`: all of them, or the one with this key. */
  async list(due: Relist, key?: string, options?: RunOptions): Promise<ServerEntry[]> {
    const servers = await this.run((core) => core.servers(due, key), options);
    const allowed = servers.filter(({ isAllowed }) => isAllowed);
    // Loading it blocks the process, so that is done before any message needs it.
    if (this.connections.resident && allowed.length > 0) clientBundle();
    if (!key) await this.connections.close((server) => !allowed.some((entry) => entry.key === server));
    return servers;
  }

  /** Records the decision that the task makes, and returns what to tell the user. */
  async decide(start: (core: Core) => Task<Refusable<RecordWrite>>, options?: RunOptions): Promise<Refusable<string>> {
    const decision = await this.run(start, options);
    if ("Err" in decision) return decision;
    try {
      const summary = clientBundle().record(decision.Ok);
      if (decision.Ok.forget) forget(decision.Ok.forget);
      return { Ok: summary };
    } catch (error) {
      return { Err: `${decision.Ok.location} cannot be written: ${causeOf(error)}.` };
    } finally {
      await this.knowhow.refresh();
    }
  }

  /** Ends every connection, or that to the server with this key. */
  disconnect(key?: string): Promise<void> {
    return this.connections.close((server) => (key ?? server) === server);
  }

  private runAtDesk<T>(
    start: (core: Core) => Task<T>,
    receipts: RequestResult[],
    unrefreshed = false,
  ): Promise<{ result: T } & PendingWork> {
    return this.knowhow[unrefreshed ? "runUnrefreshed" : "run"]((core) => {
      core.openDesk(receipts);
      return followed(start(core), (result) => ({ result, ...core.closeDesk() }));
    });
  }

  /** All tasks that want the same thing wait for one request. */
  private share(want: QueuedRequest): Promise<RequestResult> {
    const errand = this.inFlight.get(want.id) ?? this.fulfil(want).finally(() => this.inFlight.delete(want.id));
    this.inFlight.set(want.id, errand);
    return errand;
  }

  private async fulfil(want: QueuedRequest): Promise<RequestResult> {
    const report = await this.connections.run(want);
    // Written within the task's turn, so that the next report is filed on top of this one.
    const receipt = await this.knowhow.run((core) =>
      followed(core.file(report), (filing): RequestResult => {
        this.cacheError = store(report, filing);
        const cause = this.cacheError && `the cache cannot be written: ${causeOf(this.cacheError)}`;
        return cause ? { ...filing.receipt, trouble: { kind: "invalid", cause } } : filing.receipt;
      }),
    );
    await this.knowhow.refresh();
    return receipt;
  }
}

function followed<T, U>(task: Task<T>, next: (result: T) => U): Task<U> {
  return { step: (answer) => task.step(answer), finish: () => next(task.finish()) };
}
