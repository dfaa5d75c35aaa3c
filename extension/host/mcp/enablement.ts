// The servers that the user disabled in VS Code's interface. No API tells them, so they are read from where VS Code keeps
// them: the `mcp.enablement` row of its SQLite databases, a JSON list of `[server id, is enabled]`.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { DisabledServer } from "#core";
import { copilotServersFile } from "./settings";

/** The part of `node:sqlite` that is used. The editor's Node has that module, and Node 20 does not. */
interface Sqlite {
  DatabaseSync: new (
    file: string,
    options: { readOnly: boolean },
  ) => { prepare(sql: string): { get(): { value: string } | undefined }; close(): void };
}

/** A later database overrides an earlier one. `folders` are the workspace's, in order. */
export function disabledServers(databases: string[], folders: string[], profileFile: string): DisabledServer[] {
  // A server's id is the prefix of its file, and then its name.
  const filesByPrefix: [string, string][] = [
    ["mcp.config.usrlocal.", profileFile],
    ["copilot.null.", copilotServersFile()],
    ...folders.flatMap((folder, index): [string, string][] => [
      [`mcp.config.ws${String(index)}.`, join(folder, ".vscode", "mcp.json")],
      [`workspace-dot-mcp.${String(index)}.`, join(folder, ".mcp.json")],
    ]),
  ];
  const switches = new Map(databases.filter((file) => existsSync(file)).flatMap(readSwitches));
  const disabledIds = [...switches].filter(([, isEnabled]) => !isEnabled).map(([id]) => id);
  return filesByPrefix.flatMap(([prefix, file]) =>
    disabledIds.filter((id) => id.startsWith(prefix)).map((id) => ({ file, name: id.slice(prefix.length) })),
  );
}

function readSwitches(file: string): [string, boolean][] {
  const { DatabaseSync } = process.getBuiltinModule("node:sqlite") as Sqlite;
  const database = new DatabaseSync(file, { readOnly: true });
  try {
    const row = database
      .prepare("SELECT CAST(value AS TEXT) AS value FROM ItemTable WHERE key = 'mcp.enablement'")
      .get();
    return row ? (JSON.parse(row.value) as [string, boolean][]) : [];
  } finally {
    database.close();
  }
}
