// The user's own folders. None is ever a relative path: that would point into the working directory, where a cloned
// repository could supply its own configuration, consent and caches.
import { homedir, userInfo } from "node:os";
import { isAbsolute, join } from "node:path";
import type { Workspace } from "#core";

/** The variable that moves each agent's own folder. */
const AGENT_FOLDER_VARIABLES = { copilot: "COPILOT_HOME" };

/** The user's home folder. An empty or relative HOME (USERPROFILE on Windows) counts as unset. */
export function homeFolder(): string {
  const home = absolutePathFrom(homedir) ?? absolutePathFrom(() => userInfo().homedir);
  if (home === undefined) {
    const variable = process.platform === "win32" ? "USERPROFILE" : "HOME";
    throw new Error(`Your home folder is not known. Set ${variable} to an absolute path.`);
  }
  return home;
}

/** The folder that an environment variable names. An empty or relative value counts as unset. */
export function folderFromVariable(variable: string): string | undefined {
  return absolutePathFrom(() => process.env[variable]);
}

/** The folder where an agent keeps the user's settings, such as `~/.claude`. */
export function agentFolder(host: keyof typeof AGENT_FOLDER_VARIABLES): string {
  return folderFromVariable(AGENT_FOLDER_VARIABLES[host]) ?? join(homeFolder(), `.${host}`);
}

/** Knowhow's folder for what the user wrote or decided. */
export function configFolder(): string {
  return join(folderFromVariable("XDG_CONFIG_HOME") ?? systemConfigFolder(), "knowhow");
}

/** Knowhow's folder for what may be deleted at any time. */
export function cacheFolder(): string {
  return join(folderFromVariable("XDG_CACHE_HOME") ?? systemCacheFolder(), "knowhow");
}

export function describeWorkspace(folders: string[], trusted: boolean): Workspace {
  return {
    folders,
    trusted,
    home: homeFolder(),
    userConfig: join(configFolder(), "knowhow.json"),
    ignoresCase: process.platform === "darwin" || process.platform === "win32",
    environment: { ...process.env },
  };
}

function systemConfigFolder(): string {
  if (process.platform === "win32") return folderFromVariable("APPDATA") ?? join(homeFolder(), "AppData", "Roaming");
  if (process.platform === "darwin") return join(homeFolder(), "Library", "Application Support");
  return join(homeFolder(), ".config");
}

function systemCacheFolder(): string {
  if (process.platform === "win32") return folderFromVariable("LOCALAPPDATA") ?? join(homeFolder(), "AppData", "Local");
  if (process.platform === "darwin") return join(homeFolder(), "Library", "Caches");
  return join(homeFolder(), ".cache");
}

function absolutePathFrom(lookUp: () => string | undefined): string | undefined {
  try {
    const path = lookUp();
    return path !== undefined && isAbsolute(path) ? path : undefined;
  } catch {
    // The system has no record of this account, as in many containers.
    return undefined;
  }
}
