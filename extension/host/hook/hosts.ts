// The agents that can run the hook. The core has the list, and all that differs between them.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { HookHost } from "#core";
import { readRegularFile } from "../disk";
import { configFolder, describeWorkspace } from "../places";
import { wasm } from "../wasm";

const EXTENSION_PREFIX = "knowhow.knowhow-";
const MAX_SETTINGS_BYTES = 16 * 1024 * 1024;

/** Every agent that can run the hook, with its files for a workspace of these folders. */
export function hookHosts(folders: string[]): HookHost[] {
  return wasm().hookHosts(describeWorkspace(folders, true));
}

/** Holds the launchers and their notes. */
export function launcherFolder(): string {
  return join(configFolder(), "hook");
}

/** A file that does not exist counts as empty. */
export function readSettings(file: string): Buffer {
  return existsSync(file) ? readRegularFile(file, MAX_SETTINGS_BYTES) : Buffer.alloc(0);
}

/** A sentence that names the setting which stops an agent's hook, if one does. */
export function whyBlocked({ id, switchFiles }: HookHost, folders: string[]): string | undefined {
  const files = Object.fromEntries(switchFiles.map((file) => [file, readIfPossible(file).toString()]));
  const blocker = wasm().hookBlocker(id, describeWorkspace(folders, true), files);
  return "Ok" in blocker ? blocker.Ok : blocker.Err;
}

/** Whether `setup` would add or remove an entry in the user's file, or in the project's. */
export function wouldChange(host: HookHost, action: "add" | "remove", isProject = false): boolean {
  const file = isProject ? host.projectFile : host.file;
  if (file === undefined) return false;
  const request = { host: host.id, removes: action === "remove", isProject, launchers: launcherFolder() };
  const edit = wasm().editSetup(readIfPossible(file), { ...request, emptyBefore: [] });
  return "Ok" in edit && edit.Ok.changes.length > 0;
}

/** Whether the user's own settings have the hook, and it can run. */
export function isInstalled(id: string): boolean {
  return hookHosts([]).some((host) => host.id === id && wouldChange(host, "remove")) && hasWorkingLauncher(id);
}

/** Whether the launcher is there, and so is the installation that it would run for this agent. */
export function hasWorkingLauncher(id: string): boolean {
  const launcher = join(launcherFolder(), process.platform === "win32" ? "hook.cmd" : "hook.sh");
  const program = readIfPossible(join(launcherFolder(), `program-${id}.txt`)).toString();
  if (!program || !existsSync(launcher)) return false;
  if (existsSync(join(program, "cli.js"))) return true;
  // After an update of the extension, the launcher takes the version beside the old one.
  const [extensions = "", version] = program.split(EXTENSION_PREFIX);
  if (version === undefined || !existsSync(extensions)) return false;
  return readdirSync(extensions).some((name) => name.startsWith(EXTENSION_PREFIX));
}

/** The agent cannot read such a file either, so it sets nothing. */
function readIfPossible(file: string): Buffer {
  try {
    return readSettings(file);
  } catch {
    return Buffer.alloc(0);
  }
}
