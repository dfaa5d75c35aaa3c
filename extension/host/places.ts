import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { Workspace } from "#core";

/** For what the user wrote or decided. */
export function configFolder(): string {
  return userFolder("XDG_CONFIG_HOME", {
    win32: process.env.APPDATA ?? join(homedir(), "AppData", "Roaming"),
    darwin: join(homedir(), "Library", "Application Support"),
    other: join(homedir(), ".config"),
  });
}

/** For what may be deleted at any time. */
export function cacheFolder(): string {
  return userFolder("XDG_CACHE_HOME", {
    win32: process.env.LOCALAPPDATA ?? join(homedir(), "AppData", "Local"),
    darwin: join(homedir(), "Library", "Caches"),
    other: join(homedir(), ".cache"),
  });
}

export function describeWorkspace(folders: string[], trusted: boolean): Workspace {
  return { folders, trusted, home: homedir(), userConfig: join(configFolder(), "knowhow.json") };
}

function userFolder(variable: string, defaults: Record<"win32" | "darwin" | "other", string>): string {
  const override = process.env[variable];
  const platform = process.platform === "win32" || process.platform === "darwin" ? process.platform : "other";
  // A relative value would point into the workspace; the XDG specification says to ignore it.
  return join(override && isAbsolute(override) ? override : defaults[platform], "knowhow");
}
