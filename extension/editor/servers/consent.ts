// The commands that allow, deny and list MCP servers.
import * as vscode from "vscode";
import type { ServerEntry } from "#core";
import { serverState } from "../../host/wording";
import { escapeLinks, tell, whileWaiting } from "../notify";
import type { Services } from "../services";
import { askForInputs, forgetInputs } from "./inputs";

export async function allowServer(services: Services, label: string | undefined): Promise<void> {
  const { knowhow, context } = services;
  const server = await chooseServer(services, label, "Allow an MCP server");
  if (!server) return;
  if (server.state !== "blocked" && !((await confirm(server)) && (await askForInputs(context, server)))) return;
  // By its key, so that consent goes to the definition that was shown.
  const decided = await knowhow.servers.decide((core) => core.consent(server.key, true));
  if ("Err" in decided) return tell(decided);
  await knowhow.servers.disconnect(server.key);
  const listed = await whileWaiting(`Connecting to ${server.label}…`, () => knowhow.servers.list("all", server.key));
  report(listed, decided.Ok);
}

export async function denyServer(services: Services, label: string | undefined): Promise<void> {
  const { knowhow, context } = services;
  const server = await chooseServer(services, label, "Deny an MCP server");
  if (!server) return;
  tell(await knowhow.servers.decide((core) => core.consent(server.key, false)));
  await Promise.all([knowhow.servers.disconnect(server.key), forgetInputs(context, server)]);
}

export async function refreshServers({ knowhow }: Services): Promise<void> {
  const servers = await whileWaiting("Asking the MCP servers for their skills…", () => knowhow.servers.list("all"));
  const asked = servers.filter(({ state }) => state === "ready" || state === "failed");
  report(asked, asked.length > 0 ? "" : "No MCP server is allowed yet.");
}

function report(servers: ServerEntry[], lead: string): void {
  const text = [lead, ...servers.map(({ label, detail }) => `${label}: ${detail}`)].join(" ");
  tell(servers.some(({ state }) => state === "failed") ? { Err: text } : { Ok: text });
}

async function confirm({ label, source, actions }: ServerEntry): Promise<boolean> {
  const detail = [
    ...actions,
    `Defined in: ${source}`,
    "",
    "Its skills' names and descriptions are then listed for the model. Their text is sent only with your approval.",
  ].join("\n");
  const question = `Let Knowhow use the MCP server ${label}?`;
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, "Allow")) === "Allow";
}

async function chooseServer(
  { knowhow }: Services,
  label: string | undefined,
  title: string,
): Promise<ServerEntry | undefined> {
  if (label !== undefined) {
    const found = await knowhow.run((core) => core.server(label));
    if ("Ok" in found) return found.Ok;
    tell(found);
    return undefined;
  }
  const servers = await knowhow.run((core) => core.servers("unlisted"));
  const items = servers.map((server) => ({
    label: escapeLinks(server.label),
    description: escapeLinks(`${serverState(server.state)} · ${server.source}`),
    detail: escapeLinks(server.actions[0] ?? server.detail),
    server,
  }));
  if (items.length > 0) return (await vscode.window.showQuickPick(items, { title }))?.server;
  const [problem] = await knowhow.runUnrefreshed((core) => core.serverFileProblems());
  if (problem) tell({ Err: `${problem.path}, line ${String(problem.line)}: ${problem.message}` });
  else tell({ Ok: "No MCP server is configured. Add one to .vscode/mcp.json or .mcp.json." });
  return undefined;
}
