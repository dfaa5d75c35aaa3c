// Where the user's own mcp.json files are, and where consent and listings go.
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { McpSettings } from "#core";
import { Cache } from "../cache";
import { agentFolder, cacheFolder, configFolder, homeFolder } from "../places";

const cache = new Cache("editor-profile", { files: 1, bytes: 4096 });
const PROFILE_KEY = "mcp-file";

/** `profileFile` is the `mcp.json` of the editor's profile, which only the editor knows for sure. */
export function describeSettings(profileFile = savedProfileFile()): McpSettings {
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
export function saveProfileFile(file: string): void {
  if (file !== savedProfileFile()) cache.write(PROFILE_KEY, file);
}

function savedProfileFile(): string {
  const saved = cache.read(PROFILE_KEY)?.toString();
  return saved && isAbsolute(saved) ? saved : join(dirname(configFolder()), "Code", "User", "mcp.json");
}
