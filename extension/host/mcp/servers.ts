import type {
  Core,
  Decision,
  McpSettings,
  PendingWork,
  QueuedRequest,
  Refusable,
  Relist,
  RequestResult,
  ServerEntry,
  Task,
} from "#core";
import { causeOf } from "../disk";
import { forget, store } from "./caches";
import { clientBundle, Connections, timeoutFromEnvironment, type LongLivedHost } from "./connections";
import { describeSettings } from "./settings";

/** A load may have to list, find, refresh and fetch, and to do the last two again after an edit. */
const MAX_ROUNDS = 8;
const DEFAULT_SLOW_AFTER_MS = 2000;
/** Servers have this many times `slowAfterMs` to show that an unknown name is theirs, and not a typo. */
const UNKNOWN_NAME_FACTOR = 3;

/** How long a command waits without a word: 2 s, unless the user has said that their servers are slow. */
export function slowAfterMs(): number {
  const timeoutMs = timeoutFromEnvironment();
  return timeoutMs === undefined ? DEFAULT_SLOW_AFTER_MS : timeoutMs / 10;
}

export interface RunOptions {
  /**
   * How long to wait, in all, for requests that are not explicit. They go on afterwards, for the next task.
   * Without this, only the wait for such a listing is bounded.
   */
  patienceMs?: number;
  /** Called when the task must wait for a server. */
  onWait?: (label: string) => void;
  /** Called when a request has kept the task waiting for `slowAfterMs`. */
  onSlow?: (label: string) => void;
  /** Starts from the library as the last refresh left it. */
  unrefreshed?: boolean;
}

/** What `Servers` needs of `Knowhow`. */
interface TaskRunner {
  run<T>(start: (core: Core) => Task<T>): Promise<T>;
  runUnrefreshed<T>(start: (core: Core) => Task<T>): Promise<T>;
  refresh(): Promise<void>;
}

/** Runs the tasks that may connect to MCP servers. `Knowhow.run` never does. */
export class Servers {
  /** Undefined in a host that uses no servers. */
  settings: McpSettings | undefined = describeSettings();
  /** Why the cache could not be written, if the last attempt failed. */
  cacheError: Error | undefined;
  private readonly connections = new Connections();
  private readonly inFlight = new Map<string, Promise<RequestResult>>();
  private runs = 0;

  constructor(private readonly knowhow: TaskRunner) {}

  /** Keeps connections open from now on. Otherwise each run ends the servers that it started. */
  keepConnections(host: LongLivedHost): void {
    this.connections.host = host;
  }

  /** Runs a task, sends the requests that it queued, and repeats until it queues none. */
  async run<T>(start: (core: Core) => Task<T>, options: RunOptions = {}): Promise<T> {
    const results: RequestResult[] = [];
    let patience: Promise<unknown> | undefined;
    let isOutOfPatience = false;
    const mustFinish = ({ isExplicit, isListing }: QueuedRequest): boolean =>
      isExplicit || (!isListing && options.patienceMs === undefined);
    this.runs++;
    try {
      for (let round = 1; ; round++) {
        const { result, requests, records } = await this.runRound(start, results, options.unrefreshed);
        const awaited = requests.filter((request) => mustFinish(request) || !isOutOfPatience);
        if (awaited.length === 0 || round === MAX_ROUNDS) {
          for (const record of records) clientBundle().writeRecordIfPossible(record);
          return result;
        }
        const { patienceMs = UNKNOWN_NAME_FACTOR * slowAfterMs(), onWait, onSlow } = options;
        patience ??= new Promise((resolve) => setTimeout(resolve, patienceMs).unref()).then(
          () => (isOutOfPatience = true),
        );
        const waitFor = async (label: string): Promise<void> => {
          const own = awaited.filter((request) => request.label === label);
          if (own.some(({ isExplicit }) => isExplicit)) onWait?.(label);
          const slow = onSlow && setTimeout(onSlow, slowAfterMs(), label).unref();
          await Promise.all(
            own.map((request) => {
              const done = this.share(request).then((result) => results.push(result));
              return mustFinish(request) ? done : Promise.race([done, patience]);
            }),
          );
          clearTimeout(slow);
        };
        await Promise.all(Array.from(new Set(awaited.map(({ label }) => label)), waitFor));
      }
    } finally {
      if (--this.runs === 0 && !this.connections.host) {
        await this.connections.close();
        // The next run must not join a request that has just lost its connection.
        if (this.inFlight.size > 0) await Promise.allSettled(this.inFlight.values());
      }
    }
  }

  /** Describes every server, or the one with this key, after listing those that `relist` includes. */
  async list(relist: Relist, key?: string, options?: RunOptions): Promise<ServerEntry[]> {
    const servers = await this.run((core) => core.servers(relist, key), options);
    const allowed = servers.filter(({ isAllowed }) => isAllowed);
    // Loading the bundle blocks the process, so that is done before any message needs it.
    if (this.connections.host && allowed.length > 0) clientBundle();
    if (!key) await this.connections.close((server) => !allowed.some((entry) => entry.key === server));
    return servers;
  }

  /** Stores the decision that the task makes, and returns what to tell the user. */
  async decide(start: (core: Core) => Task<Refusable<Decision>>, options?: RunOptions): Promise<Refusable<string>> {
    const decision = await this.run(start, options);
    if ("Err" in decision) return decision;
    const { record, summary, forget: server } = decision.Ok;
    try {
      const damaged = clientBundle().writeRecord(record);
      if (server) forget(server);
      return { Ok: damaged ? `${summary} The earlier record was damaged, and is kept as ${damaged}.` : summary };
    } catch (error) {
      return { Err: `${record.location} cannot be written: ${causeOf(error)}.` };
    } finally {
      await this.knowhow.refresh();
    }
  }

  /** Ends every connection, or that to the server with this key. */
  disconnect(key?: string): Promise<void> {
    return this.connections.close((server) => (key ?? server) === server);
  }

  private runRound<T>(
    start: (core: Core) => Task<T>,
    results: RequestResult[],
    unrefreshed = false,
  ): Promise<{ result: T } & PendingWork> {
    return this.knowhow[unrefreshed ? "runUnrefreshed" : "run"]((core) => {
      core.openQueue(results);
      return mapTask(start(core), (result) => ({ result, ...core.closeQueue() }));
    });
  }

  /** All tasks that need the same thing wait for one request. */
  private share(request: QueuedRequest): Promise<RequestResult> {
    const { id } = request;
    const result = this.inFlight.get(id) ?? this.send(request).finally(() => this.inFlight.delete(id));
    this.inFlight.set(id, result);
    return result;
  }

  private async send(request: QueuedRequest): Promise<RequestResult> {
    const response = await this.connections.send(request);
    // Written within the task's turn, so that the next response is stored on top of this one.
    const { result, listing } = await this.knowhow.run((core) =>
      mapTask(core.storeResponse(response), (update) => {
        this.cacheError = store(response, update);
        const cause = this.cacheError && `the cache cannot be written: ${causeOf(this.cacheError)}`;
        if (cause) update.result.error = { kind: "invalid", cause };
        return update;
      }),
    );
    if (listing) await this.knowhow.refresh();
    return result;
  }
}

function mapTask<T, U>(task: Task<T>, next: (result: T) => U): Task<U> {
  return { step: (answer) => task.step(answer), finish: () => next(task.finish()) };
}
