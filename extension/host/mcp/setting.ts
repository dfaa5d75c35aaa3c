import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { McpSettings } from "#core";
import { Cache } from "../cache";
import { agentFolder, cacheFolder, configFolder, homeFolder } from "../places";

const notes = new Cache("editor-profile", { files: 1, bytes: 4096 });
const PROFILE_NOTE = "mcp-file";

/** `profileFile` is the `mcp.json` of the editor's profile, which only the editor knows for sure. */
export function describeSetting(profileFile = notedProfileFile()): McpSettings {
  const override = process.env.KNOWHOW_MCP_FILE;
  return {
    // A relative path starts at home. From the working directory, a repository's file would pass for the user's own.
    userFiles: [override ? resolve(homeFolder(), override) : profileFile, copilotServersFile()],
    configFolder: configFolder(),
    cacheFolder: cacheFolder(),
  };
}

export function copilotServersFile(): string {
  return join(agentFolder("copilot"), "mcp-config.json");
}

/** Tells the command line and the prompt hook which profile is in use. */
export function noteProfileFile(file: string): void {
  if (file !== notedProfileFile()) notes.write(PROFILE_NOTE, file);
}

function notedProfileFile(): string {
  // A failed read costs a cold start more than this check.
  const noted = existsSync(notes.folder) ? notes.read(PROFILE_NOTE)?.toString() : undefined;
  return noted && isAbsolute(noted) ? noted : join(dirname(configFolder()), "Code", "User", "mcp.json");
}
