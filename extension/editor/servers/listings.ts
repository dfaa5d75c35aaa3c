import { unwatchFile, watchFile } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Relist, Policy } from "#core";
import { describeSettings, saveProfileFile } from "../../host/mcp/settings";
import { Delayed } from "../delayed";
import type { Services } from "../services";
import { storedInputs } from "./inputs";
import { savePolicy, profileFolder, readDisabledServers, readSettings, stateDatabases } from "./policy";

const SETTLE_MS = 300;
const DATABASE_POLL_MS = 1000;
/** A server that sends notices all the time is listed no more often than this. */
const NOTICE_INTERVAL_MS = 2000;

/** Keeps the listings on disk fresh, on need and in the background. No message waits for this. */
export function keepListings(services: Services): void {
  const { context, knowhow, log } = services;
  const profileFile = join(profileFolder(context), "mcp.json");
  let disabledServers: Policy["disabledServers"];
  /** Tells whether the policy has changed. */
  const configure = (): boolean => {
    try {
      disabledServers = readDisabledServers(context);
    } catch (error) {
      // VS Code may be writing to its database, and the last answer holds until it has.
      log.warn(`VS Code's list of disabled MCP servers was not read: ${(error as Error).message}`);
    }
    const policy = { ...readSettings(), disabledServers };
    const isChanged = !isDeepStrictEqual(policy, knowhow.servers.settings?.policy);
    knowhow.servers.settings = { ...describeSettings(profileFile), policy };
    savePolicy(services, policy);
    return isChanged;
  };
  configure();
  saveProfileFile(profileFile);

  const notices = new Map<string, NodeJS.Timeout>();
  knowhow.servers.keepConnections({
    inputs: (server) => storedInputs(context, server),
    timeoutSeconds: () => vscode.workspace.getConfiguration("knowhow").get("mcpTimeout"),
    onStale(server) {
      const list = (): void => {
        notices.delete(server);
        void listInBackground(services, "all", server);
      };
      if (!notices.has(server)) notices.set(server, setTimeout(list, NOTICE_INTERVAL_MS));
    },
  });

  const listStale = new Delayed(SETTLE_MS, log, async () => {
    configure();
    await knowhow.refresh();
    await listInBackground(services, "stale");
  });
  // A rule may match only what a server's variables stand for, and that shows when the server is connected to.
  const reconnect = new Delayed(SETTLE_MS, log, async () => {
    await knowhow.servers.disconnect();
    await knowhow.refresh();
    await listInBackground(services, "all");
  });
  const onDatabaseChange = (): void => {
    if (configure()) listStale.schedule();
  };
  for (const file of stateDatabases(context)) watchFile(file, { interval: DATABASE_POLL_MS }, onDatabaseChange);
  const listNew = new Delayed(SETTLE_MS, log, () => listInBackground(services, "unlisted"));
  const watcher = vscode.workspace.createFileSystemWatcher("**/{mcp.json,.mcp.json}");
  context.subscriptions.push(
    listStale,
    listNew,
    reconnect,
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
      if (configure()) reconnect.schedule();
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(configure),
    new vscode.Disposable(() => {
      notices.forEach(clearTimeout);
      for (const file of stateDatabases(context)) unwatchFile(file, onDatabaseChange);
      void knowhow.servers.disconnect();
    }),
  );
  listStale.schedule();
}

/** Lists the servers that `relist` includes. This costs next to nothing if there are none, and never rejects. */
export async function listInBackground({ knowhow, log }: Services, relist: Relist, key?: string): Promise<void> {
  try {
    const asked = new Set<string>();
    const servers = await knowhow.servers.list(relist, key, { unrefreshed: true, onWait: (label) => asked.add(label) });
    for (const { label, state, detail } of servers.filter(({ label }) => asked.has(label))) {
      log[state === "failed" ? "warn" : "info"](`MCP server ${label}: ${detail}`);
    }
    const { cacheError } = knowhow.servers;
    if (cacheError && asked.size > 0) log.warn(`No listing was kept: ${cacheError.message}`);
  } catch (error) {
    log.error(error as Error);
  }
}
