// Adds the hook to an agent's own settings, or removes it. They name a launcher in the user's folder, which outlives
// any one version of Knowhow.
import * as fs from "node:fs";
import { join } from "node:path";
import type { HookHost, Refusable, SetupChange, SetupEdit } from "#core";
import { causeOf, readRegularFile } from "../disk";
import { removeAbandonedDrafts } from "../drafts";
import { AGENT_FOLDER_VARIABLES, agentFolder, configFolder, folderFromVariable } from "../places";
import { wasm } from "../wasm";
import { checkWritable, followLinks, writeWholeFile, type Content } from "../write-file";

const MAX_SETTINGS_BYTES = 16 * 1024 * 1024;
/** Where each agent finds a project's own settings. */
const PROJECT_FOLDERS: Record<HookHost, string[]> = { copilot: [".github/copilot", ".claude"], claude: [".claude"] };
const PROJECT_SETTINGS = ["settings.json", "settings.local.json"];

export interface SetupResult {
  file: string;
  changes: SetupChange[];
  /** Why the outcome may not be what the user expects, such as a setting that stops the hook. */
  warning?: string;
}

/** A fault in one of Knowhow's own files. Its message names that file, which is not the agent's settings. */
class OwnFileError extends Error {}

export function setUp(host: HookHost, action: "add" | "remove", workspace: string[]): Refusable<SetupResult> {
  const variable = AGENT_FOLDER_VARIABLES[host];
  if (process.env[variable] && !folderFromVariable(variable)) {
    return { Err: `Nothing was changed, because ${variable} is a relative path. Make it absolute, or unset it.` };
  }
  const file = settingsFile(host);
  const launchers = action === "add" ? ownFolder() : undefined;
  const refuse = (cause: string): Refusable<SetupResult> => ({ Err: `${file} was not changed. ${cause}` });
  try {
    const settings = fs.existsSync(file) ? readRegularFile(file, MAX_SETTINGS_BYTES) : new Uint8Array();
    const edit = wasm().editSetup(settings, { host, launchers, emptyBefore: readEmptyBefore(file) });
    if ("Err" in edit) return refuse(edit.Err);
    const { changes, emptyBefore, customEvents } = edit.Ok;
    if (launchers) {
      installLaunchers(host);
      noteEmptyBefore(file, emptyBefore);
    }
    if (changes.length > 0) save(file, edit.Ok);
    removeAbandonedDrafts(followLinks(file));
    const disabled = action === "add" ? whyDisabled(host, file, workspace) : undefined;
    return { Ok: { file, changes, warning: disabled ?? describeCustomEntries(customEvents, action) } };
  } catch (error) {
    return refuse(error instanceof OwnFileError ? error.message : `Cause: ${causeOf(error)}.`);
  }
}

function settingsFile(host: HookHost): string {
  return join(agentFolder(host), host === "copilot" ? join("hooks", "knowhow.json") : "settings.json");
}

/** Holds the launchers and their notes. */
function ownFolder(): string {
  return join(configFolder(), "hook");
}

function describeCustomEntries(events: string[], action: "add" | "remove"): string | undefined {
  if (events.length === 0) return undefined;
  const effect = action === "add" ? "the hook may run twice" : "the hook may still run";
  return `An entry of your own under ${events.join(" and ")} names Knowhow's launcher. It was left alone, so ${effect}.`;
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
function installLaunchers(host: HookHost): void {
  for (const name of ["hook.sh", "hook.cmd"]) writeOwnFile(name, fs.readFileSync(join(__dirname, name)));
  // One for each host, which may be set up from different installations.
  writeOwnFile(`program-${host}.txt`, __dirname);
  writeOwnFile("node.txt", process.execPath);
}

/** Once the hook is in a list that the user had left empty, only this note tells it from a list that `setup` made. */
function emptyBeforeNote(settings: string): string {
  return `empty-before-${wasm().snapshotName([settings])}.txt`;
}

function readEmptyBefore(settings: string): string[] {
  const note = join(ownFolder(), emptyBeforeNote(settings));
  return fs.existsSync(note) ? readRegularFile(note, MAX_SETTINGS_BYTES).toString().split("\n") : [];
}

function noteEmptyBefore(settings: string, keys: string[]): void {
  if (keys.length > 0) writeOwnFile(emptyBeforeNote(settings), keys.join("\n"));
  else fs.rmSync(join(ownFolder(), emptyBeforeNote(settings)), { force: true });
}

function writeOwnFile(name: string, content: Content): void {
  const file = join(ownFolder(), name);
  try {
    writeWholeFile(file, content);
  } catch (error) {
    throw new OwnFileError(`${file} cannot be written: ${causeOf(error)}.`);
  }
}

function save(file: string, { text, obsolete }: SetupEdit): void {
  if (obsolete && !isLinked(file)) {
    checkWritable(file);
    fs.rmSync(file);
  } else {
    writeWholeFile(file, text);
  }
}

/** Deleting a link would leave the hook in the file's other name. */
function isLinked(file: string): boolean {
  const stats = fs.lstatSync(file);
  return stats.isSymbolicLink() || stats.nlink > 1;
}
