import * as vscode from "vscode";
import { Knowhow } from "../host/knowhow";
import { describeWorkspace } from "../host/places";
import { Delayed } from "./delayed";
import { editorFiles } from "./files";
import { toLocation } from "./locations";

const REFRESH_DELAY_MS = 300;
const SAVE_DELAY_MS = 3000;

/** What every feature in the editor is given. */
export interface Services {
  context: vscode.ExtensionContext;
  knowhow: Knowhow;
  /** Never for the text of a message or a skill. */
  log: vscode.LogOutputChannel;
  onDidChangeLibrary: vscode.Event<void>;
}

/** Builds the first index in the background. The watchers only get work done early: no message depends on them. */
export function startServices(context: vscode.ExtensionContext): Services {
  const log = vscode.window.createOutputChannel("Knowhow", { log: true });
  const changes = new vscode.EventEmitter<void>();
  const knowhow = new Knowhow({
    files: editorFiles,
    workspace() {
      const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => toLocation(uri));
      return describeWorkspace(folders, vscode.workspace.isTrusted);
    },
    onChange() {
      changes.fire();
      save.schedule();
    },
  });
  const save = new Delayed(SAVE_DELAY_MS, log, async () => {
    const error = await knowhow.save();
    if (error) log.warn(`The cache was not written: ${error.message}`);
  });
  const refresh = new Delayed(REFRESH_DELAY_MS, log, () => knowhow.refresh());
  const searchAndRefresh = (): void => {
    knowhow.searchPackages();
    refresh.schedule();
  };
  const watcher = vscode.workspace.createFileSystemWatcher(
    "**/{.claude,.github,.ai,.agents,skills,skills/**,knowhow.json,SKILL.md}",
  );
  context.subscriptions.push(
    log,
    changes,
    save,
    refresh,
    watcher,
    watcher.onDidCreate(searchAndRefresh),
    watcher.onDidChange(refresh.schedule),
    watcher.onDidDelete(refresh.schedule),
    vscode.workspace.onDidChangeWorkspaceFolders(refresh.schedule),
    vscode.workspace.onDidGrantWorkspaceTrust(refresh.schedule),
  );
  refresh.schedule();
  return { context, knowhow, log, onDidChangeLibrary: changes.event };
}
