import type { Launch, PeerRequest, Refusable, ServerResponse, ServerError, QueuedRequest } from "#core";
import { causeOf, readRegularFile } from "../disk";
import { homeFolder } from "../places";
import { wasm } from "../wasm";
import type * as Bundle from "./client";

/** The SDK's own default. A first `npx -y` or image pull takes a good part of it. */
const DEFAULT_TIMEOUT_MS = 60_000;
const MAX_TIMEOUT_SECONDS = 3600;
/** Each MCP request has the time limit. All those of one queued request, such as a listing's pages, have this many times it. */
const TIMEOUTS_PER_QUEUED_REQUEST = 10;
const MAX_ENV_FILE_BYTES = 1024 * 1024;

/** What a long-lived host adds. With it, connections stay open. */
export interface LongLivedHost {
  /** The user's answers to a server's `${input:…}` variables. */
  inputs(server: string): Promise<Record<string, string>>;
  /** The server's listing may be out of date. */
  onStale(server: string): void;
  /** The time limit that the user has set, in seconds. */
  timeoutSeconds?(): unknown;
}

interface OpenConnection {
  launch: Launch;
  connection: Bundle.Connection;
}

export function clientBundle(): typeof Bundle {
  return require("./mcp-client.js") as typeof Bundle;
}

/** At most one connection to each server, opened when a request needs it. */
export class Connections {
  host: LongLivedHost | undefined;
  private readonly open = new Map<string, OpenConnection>();
  private handlesSignals = false;

  async send(request: QueuedRequest): Promise<ServerResponse> {
    const inputs = (await this.host?.inputs(request.server)) ?? {};
    const kept = this.open.get(request.server);
    if (kept && !kept.connection.failure) {
      const response = await this.sendOver(kept, request);
      if (!kept.connection.isLost) return response;
    }
    const launch = launchOf(request, inputs);
    if ("Err" in launch) return sendRequest(request, undefined, () => ({ kind: "broken", cause: launch.Err }));
    const forbidden = checkPolicy(request, launch.Ok);
    if (forbidden) return sendRequest(request, undefined, () => forbidden);
    return this.sendOver(this.connect(request, launch.Ok), request);
  }

  async close(isUnwanted: (server: string) => boolean = () => true): Promise<void> {
    const unwanted = [...this.open].filter(([server]) => isUnwanted(server));
    for (const [server] of unwanted) this.open.delete(server);
    await Promise.all(unwanted.map(([, { connection }]) => connection.close()));
  }

  private connect({ server, isListing }: QueuedRequest, launch: Launch): OpenConnection {
    const { host } = this;
    const kept = this.open.get(server);
    if (kept && !kept.connection.failure) return kept;
    void kept?.connection.close();
    if (!host && !this.handlesSignals) clientBundle().exitOnSignals();
    this.handlesSignals = true;
    // What was listed over an earlier connection may not hold for this one.
    if (!isListing) host?.onStale(server);
    const options = {
      timeoutMs: this.timeoutMs(),
      inherited: launch.inherited,
      onListChanged: host?.onStale.bind(host, server),
    };
    const opened = { launch, connection: new (clientBundle().Connection)(launch.definition, options) };
    this.open.set(server, opened);
    return opened;
  }

  private timeoutMs(): number {
    return timeoutFromEnvironment() ?? asTimeoutMs(this.host?.timeoutSeconds?.()) ?? DEFAULT_TIMEOUT_MS;
  }

  private async sendOver({ launch, connection }: OpenConnection, request: QueuedRequest): Promise<ServerResponse> {
    const deadline = Date.now() + TIMEOUTS_PER_QUEUED_REQUEST * this.timeoutMs();
    const response = await sendRequest(request, launch, (step) => connection.answer(step, deadline - Date.now()));
    if (response.error?.kind === "broken" || connection.failure) await connection.close();
    return response;
  }
}

async function sendRequest(
  request: QueuedRequest,
  launch: Launch | undefined,
  answer: (step: PeerRequest) => unknown,
): Promise<ServerResponse> {
  const task = wasm().sendRequest(request, launch);
  for (let step = task.step(undefined); step;) step = task.step(await answer(step));
  return task.finish();
}

function launchOf({ definition, isConsentCurrent }: QueuedRequest, inputs: Record<string, string>): Refusable<Launch> {
  const launch = wasm().launch(definition, {
    env: { ...process.env } as Record<string, string>,
    inputs,
    home: homeFolder(),
    isConsentCurrent,
  });
  if ("Err" in launch || !launch.Ok.definition.envFile) return launch;
  return wasm().withEnvFile(launch.Ok, readEnvFile(launch.Ok.definition.envFile));
}

/** A URL is judged by where `fetch` would really go, however it is spelled. */
function checkPolicy(request: QueuedRequest, { definition }: Launch): ServerError | undefined {
  const parsed = URL.canParse(definition.url) ? new URL(definition.url) : undefined;
  const url = parsed ? parsed.origin + parsed.pathname + parsed.search : definition.url;
  return wasm().forbidden(request, { ...definition, url });
}

function readEnvFile(file: string): Refusable<Uint8Array> {
  try {
    return { Ok: readRegularFile(file, MAX_ENV_FILE_BYTES) };
  } catch (error) {
    return { Err: causeOf(error) };
  }
}

/** The time limit that KNOWHOW_MCP_TIMEOUT sets, in milliseconds. */
export function timeoutFromEnvironment(): number | undefined {
  return asTimeoutMs(process.env.KNOWHOW_MCP_TIMEOUT);
}

function asTimeoutMs(setting: unknown): number | undefined {
  const seconds = Number(setting);
  return seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS ? seconds * 1000 : undefined;
}
