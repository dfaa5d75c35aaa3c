import { dirname, join } from "node:path";
import * as vscode from "vscode";
import type { Due, Policy, Rule } from "#core";
import { describeSetting, noteProfileFile } from "../../host/mcp/setting";
import { Delayed } from "../delayed";
import type { Services } from "../services";
import { storedInputs } from "./inputs";

const SETTLE_MS = 300;
/** A server that sends notices all the time is listed no more often than this. */
const NOTICE_INTERVAL_MS = 2000;

/** Keeps the listings on disk fresh, on need and in the background. No message waits for this. */
export function keepListings(services: Services): void {
  const { context, knowhow, log } = services;
  // No API names the profile's folder, but an extension's storage is two folders below it.
  const profileFile = join(dirname(dirname(context.globalStorageUri.fsPath)), "mcp.json");
  const configure = (): void => {
    knowhow.servers.setting = { ...describeSetting(profileFile), policy: policy() };
  };
  configure();
  noteProfileFile(profileFile);

  const notices = new Map<string, NodeJS.Timeout>();
  knowhow.servers.reside({
    inputs: (server) => storedInputs(context, server),
    onStale(server) {
      const list = (): void => {
        notices.delete(server);
        void listInBackground(services, "all", server);
      };
      if (!notices.has(server)) notices.set(server, setTimeout(list, NOTICE_INTERVAL_MS));
    },
  });

  const listStale = new Delayed(SETTLE_MS, log, async () => {
    await knowhow.refresh();
    await listInBackground(services, "stale");
  });
  const listNew = new Delayed(SETTLE_MS, log, () => listInBackground(services, "unlisted"));
  const watcher = vscode.workspace.createFileSystemWatcher("**/{mcp.json,.mcp.json}");
  context.subscriptions.push(
    listStale,
    listNew,
    watcher,
    watcher.onDidCreate(listStale.schedule),
    watcher.onDidChange(listStale.schedule),
    watcher.onDidDelete(listStale.schedule),
    services.onDidChangeLibrary(listNew.schedule),
    vscode.window.onDidChangeWindowState(({ active }) => {
      if (active) listStale.schedule();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (!change.affectsConfiguration("chat.mcp")) return;
      configure();
      listStale.schedule();
    }),
    new vscode.Disposable(() => {
      notices.forEach(clearTimeout);
      void knowhow.servers.disconnect();
    }),
  );
  listStale.schedule();
}

/** Starts from the last refresh, so it costs next to nothing when no server is due. It never rejects. */
export async function listInBackground({ knowhow, log }: Services, due: Due, key?: string): Promise<void> {
  try {
    const asked = new Set<string>();
    const servers = await knowhow.servers.list(due, key, { unrefreshed: true, onWait: (label) => asked.add(label) });
    for (const { label, state, detail } of servers.filter(({ label }) => asked.has(label))) {
      log[state === "failed" ? "warn" : "info"](`MCP server ${label}: ${detail}`);
    }
    const { cacheError } = knowhow.servers;
    if (cacheError && asked.size > 0) log.warn(`No listing was kept: ${cacheError.message}`);
  } catch (error) {
    log.error(error as Error);
  }
}

function policy(): Policy {
  const settings = vscode.workspace.getConfiguration("chat.mcp");
  const rules = (name: string): Rule[] | undefined => {
    const value = settings.get(name);
    return Array.isArray(value) ? (value as unknown[]).map(rule) : undefined;
  };
  const access = settings.get("access");
  return {
    access: typeof access === "string" ? access : undefined,
    allowManagedServersOnly: settings.get("allowManagedServersOnly") === true,
    allowedServers: rules("allowedServers"),
    deniedServers: rules("deniedServers"),
  };
}

/** A setting can hold anything, and the core throws at a value of the wrong type. */
function rule(typed: unknown): Rule {
  const { serverName, serverUrl, serverCommand } = (typed ?? {}) as Record<string, unknown>;
  return {
    serverName: typeof serverName === "string" ? serverName : undefined,
    serverUrl: typeof serverUrl === "string" ? serverUrl : undefined,
    serverCommand: Array.isArray(serverCommand) ? serverCommand.map(String) : undefined,
  };
}
