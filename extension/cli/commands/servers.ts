import type { Problem, ServerEntry } from "#core";
import { causeOf } from "../../host/disk";
import { slowAfterMs } from "../../host/mcp/servers";
import { oneLine, serverState } from "../../host/wording";
import { EXIT, Failure, granted, type Command, type Invocation } from "../command";
import { print, printJson, problemLine, warn } from "../output";

const NO_SERVERS =
  "No MCP server is configured in .vscode/mcp.json, .mcp.json, .github/mcp.json, VS Code's own mcp.json or Copilot's mcp-config.json.";

const servers: Command = {
  usage: "servers [allow|deny NAME]",
  summary: "List the MCP servers with their state, or say whether Knowhow may connect to one",
  operands: [0, 2],
  examples: ["servers", "servers allow team", "servers deny team"],
  async run(invocation) {
    const { knowhow, operands } = invocation;
    const [verb, name] = operands;
    const problems = await knowhow.run((core) => core.serverFileProblems());
    if (verb === undefined) {
      show(invocation, await knowhow.servers.list("all", undefined, { onSlow }), problems);
      return EXIT.success;
    }
    if (name === undefined || (verb !== "allow" && verb !== "deny")) {
      throw new Failure(`Usage: knowhow ${this.usage}`, EXIT.misuse);
    }
    const server = await knowhow.runUnrefreshed((core) => core.server(name));
    // It may be in a file that could not be read.
    if ("Err" in server) problems.map(problemLine).forEach(warn);
    const { key } = granted(server);
    const summary = granted(await knowhow.servers.decide((core) => core.consent(key, verb === "allow")));
    if (invocation.json) warn(summary);
    else print(oneLine(summary), "");
    show(invocation, await knowhow.servers.list("all", key, { onSlow }), []);
    return EXIT.success;
  },
};

export const serverCommands: Command[] = [servers];

/** Refreshes the library. A server is asked only if the cache has nothing of it: a message waits for no fresher listing. */
export async function listUnlisted({ knowhow }: Invocation): Promise<void> {
  const entries = await knowhow.servers.list("unlisted-if-quick", undefined, { patienceMs: slowAfterMs() });
  for (const { label } of entries.filter(({ state }) => state === "waiting")) {
    warn(`The MCP server ${label} has not answered yet. To wait for its skills: knowhow list`);
  }
}

/** Refreshes the library, and asks each server whose listing is stale or failed, unless it has lately timed out. */
export async function listStale({ knowhow }: Invocation): Promise<void> {
  await knowhow.servers.list("doubtful-unless-hung", undefined, { onSlow });
}

export function onSlow(label: string): void {
  warn(`Waiting for the MCP server ${label}…`);
}

/** One line, with the next step if there is one. */
export function serverLine({ label, state, detail }: ServerEntry): string {
  const name = /^[\w.-]+$/.test(label) ? label : "NAME";
  const step = state === "needs-consent" ? ` To do so: knowhow servers allow ${name}` : "";
  return oneLine(`${label} · ${serverState(state)} · ${detail}${step}`);
}

function show({ knowhow, json }: Invocation, entries: ServerEntry[], problems: Problem[]): void {
  const { cacheError } = knowhow.servers;
  if (cacheError) warn(`No listing is kept, because the cache cannot be written: ${causeOf(cacheError)}.`);
  if (json) printJson({ servers: entries.map((server) => ({ name: server.label, ...server })), problems });
  else print([...entries.map(describe), ...problems.map(problemLine)].join("\n\n") || NO_SERVERS);
}

function describe(server: ServerEntry): string {
  const details = [`${server.source}:${String(server.line)}`, ...server.actions, ...server.warnings];
  return [serverLine(server), ...details.map((line) => `    ${oneLine(line)}`)].join("\n");
}
