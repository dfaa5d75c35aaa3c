import * as vscode from "vscode";
import type { EditorWindow } from "#core";
import { disk } from "../../host/disk";
import { forgetWindow, recordWindow } from "../../host/hook/windows";
import { openFiles, toLocation } from "../locations";
import type { Services } from "../services";

export const PLAIN_CHAT_SETTING = "knowhow.plainChat";

export function describeWindow(): EditorWindow {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => toLocation(uri));
  return {
    folders,
    realFolders: disk.resolve(folders).filter((real) => typeof real === "string"),
    files: openFiles(),
    trusted: vscode.workspace.isTrusted,
    plainChat: vscode.workspace.getConfiguration().get(PLAIN_CHAT_SETTING, true),
  };
}

/** Keeps the hook told of this window. There is no delay, since the next thing that the user does may be to chat. */
export function shareWindow({ context, log }: Services): void {
  let shared = "";
  const share = (): void => {
    const window = describeWindow();
    if (JSON.stringify(window) === shared) return;
    shared = JSON.stringify(window);
    const error = recordWindow(window);
    if (error) log.warn(`The Copilot runtime's hook will not know this window's folders and files: ${error.message}`);
  };
  context.subscriptions.push(
    vscode.window.onDidChangeActiveTextEditor(share),
    vscode.window.onDidChangeVisibleTextEditors(share),
    vscode.workspace.onDidChangeWorkspaceFolders(share),
    vscode.workspace.onDidGrantWorkspaceTrust(share),
    vscode.workspace.onDidChangeConfiguration(share),
    { dispose: forgetWindow },
  );
  share();
}
