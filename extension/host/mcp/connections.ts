import type { Launch, PeerRequest, Refusable, ServerResponse, ServerError, QueuedRequest } from "#core";
import { causeOf, readRegularFile } from "../disk";
import { homeFolder } from "../places";
import { wasm } from "../wasm";
import type * as Bundle from "./client";

/** The SDK's own default. A first `npx -y` or image pull takes a good part of it. */
const DEFAULT_TIMEOUT_MS = 60_000;
const MAX_TIMEOUT_SECONDS = 3600;
/** Each request has the time limit, and all of an errand's requests together have this many times as long. */
const TIMEOUTS_PER_ERRAND = 10;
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

interface Link {
  launch: Launch;
  connection: Bundle.Connection;
}

export function clientBundle(): typeof Bundle {
  return require("./mcp-client.js") as typeof Bundle;
}

/** At most one connection to each server, opened when an errand needs it. */
export class Connections {
  resident: LongLivedHost | undefined;
  private readonly links = new Map<string, Link>();
  private handlesSignals = false;

  async run(want: QueuedRequest): Promise<ServerResponse> {
    const inputs = (await this.resident?.inputs(want.server)) ?? {};
    const kept = this.links.get(want.server);
    if (kept && !kept.connection.failure) {
      const report = await this.runOver(kept, want);
      if (!kept.connection.isLost) return report;
    }
    const launch = launchOf(want, inputs);
    if ("Err" in launch) return runErrand(want, undefined, () => ({ kind: "broken", cause: launch.Err }));
    const forbidden = checkPolicy(want, launch.Ok);
    if (forbidden) return runErrand(want, undefined, () => forbidden);
    return this.runOver(this.link(want, launch.Ok), want);
  }

  async close(isUnwanted: (server: string) => boolean = () => true): Promise<void> {
    const unwanted = [...this.links].filter(([server]) => isUnwanted(server));
    for (const [server] of unwanted) this.links.delete(server);
    await Promise.all(unwanted.map(([, { connection }]) => connection.close()));
  }

  private link({ server, isListing }: QueuedRequest, launch: Launch): Link {
    const { resident } = this;
    const kept = this.links.get(server);
    if (kept && !kept.connection.failure) return kept;
    void kept?.connection.close();
    if (!resident && !this.handlesSignals) clientBundle().exitOnSignals();
    this.handlesSignals = true;
    // What was listed over an earlier connection may not hold for this one.
    if (!isListing) resident?.onStale(server);
    const options = {
      timeoutMs: this.timeoutMs(),
      inherited: launch.inherited,
      onListChanged: resident?.onStale.bind(resident, server),
    };
    const link = { launch, connection: new (clientBundle().Connection)(launch.definition, options) };
    this.links.set(server, link);
    return link;
  }

  private timeoutMs(): number {
    return timeoutFromEnvironment() ?? asTimeoutMs(this.resident?.timeoutSeconds?.()) ?? DEFAULT_TIMEOUT_MS;
  }

  private async runOver({ launch, connection }: Link, want: QueuedRequest): Promise<ServerResponse> {
    const deadline = Date.now() + TIMEOUTS_PER_ERRAND * this.timeoutMs();
    const report = await runErrand(want, launch, (request) => connection.answer(request, deadline - Date.now()));
    if (report.trouble?.kind === "broken" || connection.failure) await connection.close();
    return report;
  }
}

async function runErrand(
  want: QueuedRequest,
  launch: Launch | undefined,
  answer: (request: PeerRequest) => unknown,
): Promise<ServerResponse> {
  const task = wasm().runErrand(want, launch);
  for (let request = task.step(undefined); request;) request = task.step(await answer(request));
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
function checkPolicy(want: QueuedRequest, { definition }: Launch): ServerError | undefined {
  const parsed = URL.canParse(definition.url) ? new URL(definition.url) : undefined;
  const url = parsed ? parsed.origin + parsed.pathname + parsed.search : definition.url;
  return wasm().forbidden(want, { ...definition, url });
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
