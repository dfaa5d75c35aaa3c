import * as vscode from "vscode";

/** A URI as the core spells it: a path on disk, or else `scheme://authority/path` without percent-encoding. */
export function toLocation(uri: vscode.Uri): string {
  return uri.scheme === "file" ? uri.fsPath : `${uri.scheme}://${uri.authority}${uri.path || "/"}`;
}

export function toUri(location: string): vscode.Uri {
  const [, scheme, authority, path] = /^([a-z][a-z0-9+.-]+):\/\/([^/]*)(.*)$/is.exec(location) ?? [];
  if (scheme === undefined) return vscode.Uri.file(location);
  // Some file systems keep part of a folder's identity in its query.
  const folders = vscode.workspace.workspaceFolders ?? [];
  const query = folders.find(({ uri }) => location.startsWith(toLocation(uri)))?.uri.query;
  return vscode.Uri.from({ scheme, authority, path, query });
}

/** The target of a link that runs a command, in a webview or in Markdown. */
export function commandUri(command: string, ...args: string[]): string {
  // The editor decodes the query once as part of the URI, and once more as the arguments.
  const query = encodeURIComponent(JSON.stringify(args).replaceAll("%", "\\u0025"));
  // A round bracket would end a Markdown link.
  return `command:${command}?${query.replaceAll("(", "%28").replaceAll(")", "%29")}`;
}

export function isOnDisk(location: string): boolean {
  return !location.includes("://") || !/^[a-z][a-z0-9+.-]+:\/\//i.test(location);
}

/** The active editor's file first. */
export function openFiles(): string[] {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  const uris = editors.flatMap((editor) => editor?.document.uri ?? []);
  return [...new Set(uris.filter((uri) => vscode.workspace.getWorkspaceFolder(uri)).map(toLocation))];
}
