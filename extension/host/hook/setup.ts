// Adds the hook to an agent's settings, or removes it. A user's own entries name a launcher in the user's folder, which
// outlives any one version of Knowhow.
import * as fs from "node:fs";
import { dirname, isAbsolute, join, normalize, relative, sep } from "node:path";
import type { HookHost, Refusable, SetupChange, SetupEdit } from "#core";
import { causeOf } from "../disk";
import { removeAbandonedDrafts } from "../drafts";
import { wasm } from "../wasm";
import { checkWritable, followLinks, writeWholeFile } from "../write-file";
import { hookHosts, launcherFolder, readSettings, whyBlocked } from "./hosts";

export { launcherFolder };

export type SetupAction = "add" | "remove";

export interface SetupOptions {
  /** Edit the first workspace folder's settings, which a team can commit, and not the user's own. */
  project?: boolean;
  /** Write nothing. */
  dryRun?: boolean;
  /** Edit this file of the user's, from `editedFiles`, and not the one that the environment gives now. */
  editedFile?: string;
}

export interface SetupResult {
  file: string;
  changes: SetupChange[];
  /** A launcher or one of its notes was missing or out of date. */
  launchersChanged: boolean;
  /** Why the outcome may not be what the user expects, such as a setting that stops the hook. */
  warning?: string;
  /** What the user must do once the hook is added. */
  nextStep: string;
}

/** A fault in one of Knowhow's own files. Its message names that file, which is not the agent's settings. */
class OwnFileError extends Error {}

export function setUp(
  id: string,
  action: SetupAction,
  folders: string[],
  { project = false, dryRun = false, editedFile }: SetupOptions = {},
): Refusable<SetupResult> {
  const host = hookHosts(folders).find((host) => host.id === id);
  if (!host) return { Err: `There is no host "${id}".` };
  const place = project ? projectFile(host, folders[0]) : editedFile ? { Ok: editedFile } : userFile(host);
  if ("Err" in place) return { Err: `Nothing was changed, because ${place.Err}` };
  const file = normalize(place.Ok);
  const refuse = (cause: string): Refusable<SetupResult> => ({ Err: `${file} was not changed. ${cause}` });
  try {
    const request = { host: id, removes: action === "remove", isProject: project, launchers: launcherFolder() };
    const edit = wasm().editSetup(readSettings(file), { ...request, emptyBefore: readEmptyBefore(file) });
    if ("Err" in edit) return refuse(edit.Err);
    const { changes, emptyBefore, customEvents } = edit.Ok;
    const staleFiles = action === "add" && !project ? staleLauncherFiles(id, file) : [];
    if (!dryRun) {
      for (const [name, content] of staleFiles) writeOwnFile(name, content);
      if (action === "add" && changes.length > 0) noteEmptyBefore(file, emptyBefore);
      if (changes.length > 0) save(file, edit.Ok);
      removeAbandonedDrafts(followLinks(file));
    }
    const blocked = action === "add" ? whyBlocked(host, folders) : undefined;
    const warning = blocked ?? describeCustomEntries(customEvents, action);
    return { Ok: { file, changes, launchersChanged: staleFiles.length > 0, warning, nextStep: host.nextStep } };
  } catch (error) {
    return refuse(error instanceof OwnFileError ? error.message : `Cause: ${causeOf(error)}.`);
  }
}

/** The user's settings files that the hook was ever added to. A variable such as CLAUDE_CONFIG_DIR may have chosen them. */
export function editedFiles(host: string): Refusable<string[]> {
  try {
    const names = fs.existsSync(launcherFolder()) ? fs.readdirSync(launcherFolder()) : [];
    const notes = names.filter((name) => name.startsWith(editedNotePrefix(host)) && name.endsWith(".txt"));
    return { Ok: notes.map((name) => readOwnFile(name).toString()).filter(isAbsolute) };
  } catch (error) {
    return {
      Err: error instanceof OwnFileError ? error.message : `${launcherFolder()} cannot be read: ${causeOf(error)}.`,
    };
  }
}

function editedNotePrefix(host: string): string {
  return `edited-${host}-`;
}

function userFile({ file, relativeVariable }: HookHost): Refusable<string> {
  return relativeVariable
    ? { Err: `${relativeVariable} is a relative path. Make it absolute, or unset it.` }
    : { Ok: file };
}

function projectFile({ file, projectFile }: HookHost, folder: string | undefined): Refusable<string> {
  if (folder === undefined || projectFile === undefined) return { Err: "no folder is open." };
  if (projectFile === file) return { Err: `${folder} is no project: the agent's settings there are your own.` };
  try {
    // A cloned repository must not choose which of the user's files is edited.
    const route = relative(fs.realpathSync.native(folder), realPathOfNewFile(projectFile));
    const leadsOut = isAbsolute(route) || route.split(sep)[0] === "..";
    return leadsOut ? { Err: `a link leads ${projectFile} out of the project.` } : { Ok: projectFile };
  } catch (error) {
    return { Err: `${projectFile} cannot be reached: ${causeOf(error)}.` };
  }
}

/** The real path of a file, or else of the nearest folder above it that exists. */
function realPathOfNewFile(file: string): string {
  const target = followLinks(file);
  return fs.existsSync(target) || dirname(target) === target ? target : realPathOfNewFile(dirname(target));
}

function describeCustomEntries(events: string[], action: SetupAction): string | undefined {
  if (events.length === 0) return undefined;
  const effect = action === "add" ? "the hook may run twice" : "the hook may still run";
  return `An entry of your own under ${events.join(" and ")} names Knowhow's launcher. It was left alone, so ${effect}.`;
}

/** The launchers and notes that are not as they should be. Every bundle lies beside the launchers. */
function staleLauncherFiles(host: string, settings: string): [name: string, content: Buffer][] {
  const files: [string, Buffer][] = [
    ["hook.sh", fs.readFileSync(join(__dirname, "hook.sh"))],
    ["hook.cmd", fs.readFileSync(join(__dirname, "hook.cmd"))],
    // One for each host, which may be set up from different installations.
    [`program-${host}.txt`, Buffer.from(__dirname)],
    ["node.txt", Buffer.from(process.execPath)],
    [`${editedNotePrefix(host)}${wasm().snapshotName([settings])}.txt`, Buffer.from(settings)],
  ];
  return files.filter(([name, content]) => !readOwnFile(name).equals(content));
}

/** Once the hook is in a list that the user had left empty, only this note tells it from a list that `setup` made. */
function emptyBeforeNote(settings: string): string {
  return `empty-before-${wasm().snapshotName([settings])}.txt`;
}

function readEmptyBefore(settings: string): string[] {
  return readOwnFile(emptyBeforeNote(settings)).toString().split("\n").filter(Boolean);
}

function noteEmptyBefore(settings: string, keys: string[]): void {
  if (keys.length > 0) writeOwnFile(emptyBeforeNote(settings), keys.join("\n"));
  else fs.rmSync(join(launcherFolder(), emptyBeforeNote(settings)), { force: true });
}

function readOwnFile(name: string): Buffer {
  const file = join(launcherFolder(), name);
  try {
    return readSettings(file);
  } catch (error) {
    throw new OwnFileError(`${file} cannot be read: ${causeOf(error)}.`);
  }
}

function writeOwnFile(name: string, content: string | Buffer): void {
  const file = join(launcherFolder(), name);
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
