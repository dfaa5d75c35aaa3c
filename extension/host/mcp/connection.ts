import { existsSync } from "node:fs";
import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import type { Definition, PeerRequest, ServerError, ServerErrorKind } from "#core";
import { version } from "../../../package.json";
import { withoutLoneSurrogates } from "../json";
import { innermostMessage, isTimeout, statusOf, transportCause } from "./errors";
import { ServerProcess } from "./stdio";

/** Room for a file of the largest size, in base64. */
const MAX_REPLY_BYTES = 32 * 1024 * 1024;
const TOO_LARGE = "it sent more than the limit of 32 MiB";
/** Some old servers ignore the question about their protocol, so it must leave time for a handshake. */
const PROBE_SHARE_OF_TIMEOUT = 0.75;
/** Such a server costs this much on every start, so a process is first given less. */
const FIRST_PROBE_SHARE_OF_TIMEOUT = 0.25;
/** A review asks for hundreds of files, which must not all reach the server at once. */
const MAX_CONCURRENT_REQUESTS = 6;
const ANY_RESULT = z.looseObject({});

export interface ConnectionOptions {
  /** For connecting, and for each request. */
  timeoutMs: number;
  /** The variables that a started server gets beside those of its definition. */
  inherited: Record<string, string>;
  onListChanged?: () => void;
}

/** One connection to one server. The first thing that breaks ends it, and is the answer to all that is waiting. */
export class Connection {
  /** Why the connection ended, if it has. */
  failure: ServerError | undefined;
  /** The connection ended in a way that a restarted server would explain. */
  isLost = false;
  private client: Client | undefined;
  private transport: Transport | undefined;
  private greeting: Promise<object> | undefined;
  private receivedBytes = 0;
  private running = 0;
  private readonly waiting: (() => void)[] = [];
  private readonly ended = new AbortController();

  constructor(
    private readonly definition: Definition,
    private readonly options: ConnectionOptions,
  ) {}

  /** Answers in the forms that `PeerRequest` describes. `remainingMs` is what is left of the queued request's time. */
  async answer(request: PeerRequest, remainingMs: number): Promise<string | ServerError | undefined> {
    if (this.running < MAX_CONCURRENT_REQUESTS) this.running++;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return this.failure ?? (await this.answerNow(request, remainingMs));
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.running--;
    }
  }

  async close(): Promise<void> {
    this.end("its connection was closed", "dropped");
    // Closing a transport reports that it has closed, which would lead back here.
    if (this.client) this.client.onclose = undefined;
    await this.transport?.close().catch(() => undefined);
  }

  private async answerNow(
    { method, params, maxBytes }: PeerRequest,
    remainingMs: number,
  ): Promise<string | ServerError | undefined> {
    const timer =
      remainingMs < this.options.timeoutMs
        ? setTimeout(() => this.end("its answers took too long in all", "hung"), remainingMs)
        : setTimeout(() => this.giveUp(), this.options.timeoutMs);
    try {
      const result = method === "connect" ? (this.greeting ??= this.open()) : this.request(method, params);
      const json = withoutLoneSurrogates(JSON.stringify(await this.unlessEnded(result)));
      return json.length > maxBytes ? undefined : json;
    } catch (error) {
      if (!this.failure && method !== "connect" && this.isRefusal(error)) {
        return { kind: "refused", cause: `it answered: ${(error as Error).message}` };
      }
      if (isTimeout(error)) return this.giveUp();
      this.isLost ||= !this.failure;
      return this.end(this.explain(error));
    } finally {
      clearTimeout(timer);
      this.receivedBytes = 0;
    }
  }

  private giveUp(): ServerError {
    return this.end(`it did not answer within ${String(this.options.timeoutMs / 1000)} s`, "hung");
  }

  private end(cause: string, kind: ServerErrorKind = "broken"): ServerError {
    this.failure ??= { kind, cause };
    this.ended.abort();
    return this.failure;
  }

  private unlessEnded<T>(work: Promise<T>): Promise<T> {
    const { signal } = this.ended;
    return new Promise((resolve, reject) => {
      const onEnd = (): void => {
        reject(new Error(this.failure?.cause));
      };
      if (signal.aborted) onEnd();
      signal.addEventListener("abort", onEnd);
      void work.then(resolve, reject).finally(() => {
        signal.removeEventListener("abort", onEnd);
      });
    });
  }

  private async request(method: string, params: string): Promise<unknown> {
    const request = { method, params: JSON.parse(params) as Record<string, unknown> };
    return this.client?.request(request, ANY_RESULT, { timeout: 2 * this.options.timeoutMs });
  }

  private async open(): Promise<object> {
    const client = await (this.definition.transport === "stdio" ? this.start() : this.reach());
    client.onclose = () => {
      this.isLost ||= !this.failure;
      this.end(this.stopped());
      void this.close();
    };
    if (this.transport instanceof ServerProcess) this.transport.tree.scan();
    this.client = client;
    const name = client.getServerVersion()?.name;
    return { name, capabilities: client.getServerCapabilities(), instructions: client.getInstructions() };
  }

  private async start(): Promise<Client> {
    const { cwd } = this.definition;
    if (cwd && !existsSync(cwd)) throw new Error(this.end(`its working folder ${cwd} does not exist`).cause);
    const env = { ...this.options.inherited, ...this.definition.env };
    const launch = (): Transport => new ServerProcess({ ...this.definition, env }, MAX_REPLY_BYTES);
    return this.connect(launch(), "auto", FIRST_PROBE_SHARE_OF_TIMEOUT).catch((error: unknown) => {
      // A new server that was slow to start has been taken for an old one, and has refused the handshake.
      if (error instanceof ProtocolError) return this.connect(launch(), "auto");
      // Some old servers exit when they are asked for their protocol.
      if (!(error instanceof SdkError && error.code === SdkErrorCode.EraNegotiationFailed)) throw error;
      return this.connect(launch(), "legacy");
    });
  }

  private async reach(): Promise<Client> {
    const url = new URL(this.definition.url);
    const options = { requestInit: { headers: this.definition.headers }, fetch: this.fetchWithinLimit };
    const overSse = (): Promise<Client> => this.connect(new SSEClientTransport(url, options), "legacy");
    if (this.definition.transport === "sse") return overSse();
    return this.connect(new StreamableHTTPClientTransport(url, options), "auto").catch((error: unknown) => {
      if (![400, 404, 405].includes(statusOf(error))) throw error;
      return overSse().catch(() => Promise.reject(error as Error));
    });
  }

  private async connect(
    transport: Transport,
    mode: "auto" | "legacy",
    probeShare = PROBE_SHARE_OF_TIMEOUT,
  ): Promise<Client> {
    this.ended.signal.throwIfAborted();
    const { timeoutMs, onListChanged: onChanged } = this.options;
    const watch = onChanged && { autoRefresh: false, onChanged };
    const client = new Client(
      { name: "knowhow", version },
      {
        versionNegotiation: { mode, probe: { timeoutMs: timeoutMs * probeShare } },
        listChanged: watch && { resources: watch, prompts: watch },
      },
    );
    transport.onerror = (error) => {
      if (error.message.includes("exceeded maximum size")) this.end(TOO_LARGE);
    };
    this.transport = transport;
    await client.connect(transport, { timeout: 2 * timeoutMs }).catch(async (error: unknown) => {
      await transport.close();
      throw error;
    });
    return client;
  }

  /** The SDK would read a body of any size. */
  private readonly fetchWithinLimit = async (url: string | URL, init?: RequestInit): Promise<Response> => {
    const response = await fetch(url, init);
    if (!response.body || (response.status >= 300 && response.status < 400)) return response;
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, stream) => {
        this.receivedBytes += chunk.length;
        if (this.receivedBytes > MAX_REPLY_BYTES) stream.error(new Error(this.end(TOO_LARGE).cause));
        else stream.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(meter), response);
  };

  /** Modern HTTP refuses with a status. In a legacy session, the same status means that the session is gone. */
  private isRefusal(error: unknown): boolean {
    const status = statusOf(error);
    return (
      error instanceof ProtocolError || status === 500 || ([400, 404].includes(status) && !this.transport?.sessionId)
    );
  }

  private explain(error: unknown): string {
    const hasStopped =
      this.transport instanceof ServerProcess && this.transport.pid === null && error instanceof SdkError;
    return (
      transportCause(error, this.definition) ?? (hasStopped ? this.stopped() : `it failed: ${innermostMessage(error)}`)
    );
  }

  private stopped(): string {
    const lastError = this.transport instanceof ServerProcess && this.transport.lastError;
    return lastError ? `it stopped, saying: ${lastError}` : "it stopped";
  }
}
