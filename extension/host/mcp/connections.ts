import { homedir } from "node:os";
import type { Launch, PeerRequest, Refusable, Report, Want } from "#core";
import { causeOf, readRegularFile } from "../disk";
import { wasm } from "../wasm";
import type * as Bundle from "./client";

const DEFAULT_TIMEOUT_MS = 20_000;
const MAX_ENV_FILE_BYTES = 1024 * 1024;

/** What a long-lived host adds. With it, connections stay open. */
export interface Resident {
  /** The user's answers to a server's `${input:…}` variables. */
  inputs(server: string): Promise<Record<string, string>>;
  /** The server's listing may be out of date. */
  onStale(server: string): void;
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
  resident: Resident | undefined;
  private readonly links = new Map<string, Link>();
  private handlesSignals = false;

  async run(want: Want): Promise<Report> {
    const inputs = (await this.resident?.inputs(want.server)) ?? {};
    const kept = this.links.get(want.server);
    if (kept && !kept.connection.failure) {
      const report = await this.runOver(kept, want);
      if (!kept.connection.isLost) return report;
    }
    const launch = launchOf(want, inputs);
    if ("Err" in launch) return runErrand(want, undefined, () => ({ kind: "broken", cause: launch.Err }));
    return this.runOver(this.link(want, launch.Ok), want);
  }

  async close(isUnwanted: (server: string) => boolean = () => true): Promise<void> {
    const unwanted = [...this.links].filter(([server]) => isUnwanted(server));
    for (const [server] of unwanted) this.links.delete(server);
    await Promise.all(unwanted.map(([, { connection }]) => connection.close()));
  }

  private link({ server, isListing }: Want, launch: Launch): Link {
    const { resident } = this;
    const kept = this.links.get(server);
    if (kept && !kept.connection.failure) return kept;
    void kept?.connection.close();
    if (!resident && !this.handlesSignals) clientBundle().exitOnSignals();
    this.handlesSignals = true;
    // What was listed over an earlier connection may not hold for this one.
    if (!isListing) resident?.onStale(server);
    const options = { timeoutMs: timeoutMs(), onListChanged: resident?.onStale.bind(resident, server) };
    const link = { launch, connection: new (clientBundle().Connection)(launch.definition, options) };
    this.links.set(server, link);
    return link;
  }

  /** Connecting has its own time, and then all of the errand's requests share theirs. */
  private async runOver({ launch, connection }: Link, want: Want): Promise<Report> {
    let deadline = Date.now() + timeoutMs();
    const report = await runErrand(want, launch, async (request) => {
      const answer = await connection.answer(request, deadline - Date.now());
      if (request.method === "connect") deadline = Date.now() + timeoutMs();
      return answer;
    });
    if (report.trouble?.kind === "broken" || connection.failure) await connection.close();
    return report;
  }
}

async function runErrand(
  want: Want,
  launch: Launch | undefined,
  answer: (request: PeerRequest) => unknown,
): Promise<Report> {
  const task = wasm().runErrand(want, launch);
  for (let request = task.step(undefined); request;) request = task.step(await answer(request));
  return task.finish();
}

function launchOf({ definition }: Want, inputs: Record<string, string>): Refusable<Launch> {
  const launch = wasm().launch(definition, {
    env: { ...process.env } as Record<string, string>,
    inputs,
    home: homedir(),
  });
  if ("Err" in launch || !launch.Ok.definition.envFile) return launch;
  return wasm().withEnvFile(launch.Ok, readEnvFile(launch.Ok.definition.envFile));
}

function readEnvFile(file: string): Refusable<Uint8Array> {
  try {
    return { Ok: readRegularFile(file, MAX_ENV_FILE_BYTES) };
  } catch (error) {
    return { Err: causeOf(error) };
  }
}

export function timeoutMs(): number {
  const seconds = Number(process.env.KNOWHOW_MCP_TIMEOUT);
  return seconds > 0 && seconds <= 3600 ? seconds * 1000 : DEFAULT_TIMEOUT_MS;
}
