// Adds the hook to an agent's own settings, or removes it. They name a launcher in the user's folder, which outlives
// any one version of Knowhow.
import * as fs from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { writeFileSync as replaceAtomically } from "atomically";
import type { HookHost, Refusable, SetupChange, SetupEdit } from "#core";
import { causeOf, readRegularFile } from "../disk";
import { configFolder } from "../places";
import { wasm } from "../wasm";

const MAX_SETTINGS_BYTES = 16 * 1024 * 1024;

export interface SetupResult {
  file: string;
  changes: SetupChange[];
}

export function setUp(host: HookHost, action: "add" | "remove"): Refusable<SetupResult> {
  const file = settingsFile(host);
  const launchers = action === "add" ? join(configFolder(), "hook") : undefined;
  const refuse = (cause: string): Refusable<SetupResult> => ({ Err: `${file} was not changed. ${cause}` });
  try {
    const exists = fs.existsSync(file);
    const edit = wasm().editSetup(exists ? readRegularFile(file, MAX_SETTINGS_BYTES) : new Uint8Array(), {
      host,
      launchers,
    });
    if ("Err" in edit) return refuse(edit.Err);
    if (launchers) installLaunchers(launchers, host);
    if (edit.Ok.changes.length > 0) (exists ? replace : create)(file, edit.Ok);
    return { Ok: { file, changes: edit.Ok.changes } };
  } catch (error) {
    const { path = file } = error as NodeJS.ErrnoException;
    return refuse(`${path === file ? "Cause" : path}: ${causeOf(error)}.`);
  }
}

function settingsFile(host: HookHost): string {
  const folder = (variable: string, name: string): string => resolve(process.env[variable] || join(homedir(), name));
  return host === "copilot"
    ? join(folder("COPILOT_HOME", ".copilot"), "hooks", "knowhow.json")
    : join(folder("CLAUDE_CONFIG_DIR", ".claude"), "settings.json");
}

/** Every bundle lies in the plugin's folder, beside the launchers. */
function installLaunchers(folder: string, host: HookHost): void {
  for (const name of ["hook.sh", "hook.cmd"]) {
    replaceAtomically(join(folder, name), fs.readFileSync(join(__dirname, name)));
  }
  // One for each host, which may be set up from different installations.
  replaceAtomically(join(folder, `program-${host}.txt`), __dirname);
  replaceAtomically(join(folder, "node.txt"), process.execPath);
}

/** Written in place, so that a link whose target does not exist yet stays a link. */
function create(file: string, { text }: SetupEdit): void {
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

/** Keeps a link, and the file's mode and owner. */
function replace(file: string, { text, obsolete }: SetupEdit): void {
  // Renaming would get past a file that its owner has made read-only.
  fs.accessSync(file, fs.constants.W_OK);
  if (obsolete && !fs.lstatSync(file).isSymbolicLink()) fs.rmSync(file);
  else replaceAtomically(file, text);
}
