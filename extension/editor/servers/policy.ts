// Which MCP servers VS Code forbids or has disabled.
import { createHash } from "node:crypto";
import { join } from "node:path";
import * as vscode from "vscode";
import type { McpCacheFolder, Policy, SavedPolicy, ServerRule } from "#core";
import { Cache } from "../../host/cache";
import { disabledServers } from "../../host/mcp/enablement";
import { homeFolder } from "../../host/places";
import { toLocation } from "../locations";
import type { Services } from "../services";

const cache = new Cache("editor-policy" satisfies McpCacheFolder, { files: 64, bytes: 4 * 1024 * 1024 });

/** The folder of the user's profile. No API names it, but an extension's storage is two folders below it. */
export function profileFolder({ globalStorageUri }: vscode.ExtensionContext): string {
  return join(globalStorageUri.fsPath, "..", "..");
}

/** VS Code's databases of state for this window: the profile's, and then the workspace's if there is one. */
export function stateDatabases({ globalStorageUri, storageUri }: vscode.ExtensionContext): string[] {
  return [globalStorageUri, storageUri].flatMap((storage) =>
    storage ? join(storage.fsPath, "..", "state.vscdb") : [],
  );
}

/** Throws if one of the databases is there but cannot be read. */
export function readDisabledServers(context: vscode.ExtensionContext): Policy["disabledServers"] {
  return disabledServers(stateDatabases(context), folders(), join(profileFolder(context), "mcp.json"));
}

/** The `chat.mcp.*` settings. */
export function readSettings(): Policy {
  const settings = vscode.workspace.getConfiguration("chat.mcp");
  const rules = (name: string): ServerRule[] | undefined => {
    const value = settings.get(name);
    return Array.isArray(value) ? (value as unknown[]).map(rule) : undefined;
  };
  const access = settings.get("access");
  return {
    access: typeof access === "string" && access !== "all" ? access : undefined,
    allowManagedServersOnly: settings.get("allowManagedServersOnly") === true,
    allowedServers: rules("allowedServers"),
    deniedServers: rules("deniedServers"),
  };
}

/** Saves the policy where the prompt hook and the commands find it. A window without folders runs its hooks at home. */
export function savePolicy({ log }: Services, policy: Policy): void {
  const { disabledServers: disabled = [], ...settings } = policy;
  const forbidsAny = Object.values(settings).some(Boolean) || disabled.length > 0;
  for (const folder of folders().length > 0 ? folders() : [homeFolder()]) {
    const key = `${createHash("sha256").update(folder).digest("hex")}.json`;
    const json = JSON.stringify({ folder, policy } satisfies SavedPolicy);
    if (!forbidsAny) {
      cache.remove(key);
    } else if (cache.read(key)?.toString() !== json) {
      const error = cache.write(key, json);
      if (error) log.warn(`The prompt hook was not told which MCP servers are forbidden: ${error.message}`);
    }
  }
}

function folders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => toLocation(uri));
}

/** A setting can hold anything, and the core throws at a value of the wrong type. */
function rule(typed: unknown): ServerRule {
  const { serverName, serverUrl, serverCommand } = (typed ?? {}) as Record<string, unknown>;
  return {
    serverName: typeof serverName === "string" ? serverName : undefined,
    serverUrl: typeof serverUrl === "string" ? serverUrl : undefined,
    serverCommand: Array.isArray(serverCommand) ? serverCommand.map(String) : undefined,
  };
}
