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
/** Where each agent finds a project's own settings. */
const PROJECT_FOLDERS: Record<HookHost, string[]> = { copilot: [".github/copilot", ".claude"], claude: [".claude"] };
const PROJECT_SETTINGS = ["settings.json", "settings.local.json"];

export interface SetupResult {
  file: string;
  changes: SetupChange[];
  /** Why the hook will not run, although it is in place. */
  warning?: string;
}

export function setUp(host: HookHost, action: "add" | "remove", workspace: string[]): Refusable<SetupResult> {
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
    const warning = action === "add" ? whyDisabled(host, file, workspace) : undefined;
    return { Ok: { file, changes: edit.Ok.changes, warning } };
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

function whyDisabled(host: HookHost, file: string, workspace: string[]): string | undefined {
  const inWorkspace = workspace.flatMap((top) =>
    PROJECT_FOLDERS[host].flatMap((folder) => PROJECT_SETTINGS.map((name) => join(top, folder, name))),
  );
  const disabling = [file, ...inWorkspace].find(disablesHooks);
  const where = disabling === file ? "" : " in this workspace";
  return disabling && `The hook will not run${where} while ${disabling} has "disableAllHooks": true.`;
}

function disablesHooks(file: string): boolean {
  try {
    return wasm().disablesHooks(readRegularFile(file, MAX_SETTINGS_BYTES));
  } catch {
    return false;
  }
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

/** A link whose target does not exist yet stays a link. */
function create(file: string, edit: SetupEdit): void {
  // This throws on a loop of links.
  fs.statSync(file, { throwIfNoEntry: false });
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) replaceAtomically(file, edit.text);
  else create(resolve(fs.realpathSync(dirname(file)), fs.readlinkSync(file)), edit);
}

/** Keeps a link, and the file's mode and owner. */
function replace(file: string, { text, obsolete }: SetupEdit): void {
  // Renaming would get past a file that its owner has made read-only.
  fs.accessSync(file, fs.constants.W_OK);
  if (obsolete && !fs.lstatSync(file).isSymbolicLink()) fs.rmSync(file);
  else replaceAtomically(file, text);
}
