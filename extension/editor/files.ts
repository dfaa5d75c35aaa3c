import * as vscode from "vscode";
import { disk } from "../host/disk";
import { KIND, NUMBERS_PER_STAT, type Files } from "../host/files";
import { isOnDisk, toUri } from "./locations";

/** `node:fs` where it can be used, since `workspace.fs` is many times slower. */
export const editorFiles: Files = {
  async stat(paths) {
    if (paths.every(isOnDisk)) return disk.stat(paths);
    const numbers = new Float64Array(paths.length * NUMBERS_PER_STAT);
    const statOne = async (path: string, position: number): Promise<void> => {
      numbers.set(isOnDisk(path) ? disk.stat([path]) : await virtualStat(toUri(path)), position * NUMBERS_PER_STAT);
    };
    await Promise.all(paths.map(statOne));
    return numbers;
  },

  list: (folders) =>
    route(folders, disk.list, async (uri) =>
      (await vscode.workspace.fs.readDirectory(uri)).map(([name, type]) => ({ name, kind: kindOf(type) })),
    ),

  resolve: (paths) =>
    route(paths, disk.resolve, async (uri, path) => {
      if (await passesThroughLink(uri)) throw new Error("this file system does not tell where a link leads");
      return path;
    }),

  read: (files, maxBytes) =>
    route(
      files,
      (paths) => disk.read(paths, maxBytes),
      async (uri) => {
        const content = await vscode.workspace.fs.readFile(uri);
        if (content.length > maxBytes) throw new Error("it is too large");
        return content;
      },
    ),
};

async function route<T>(
  paths: string[],
  onDisk: (paths: string[]) => (T | Error)[],
  virtual: (uri: vscode.Uri, path: string) => Promise<T>,
): Promise<(T | Error)[]> {
  const answerOne = async (path: string): Promise<(T | Error)[]> =>
    isOnDisk(path) ? onDisk([path]) : [await virtual(toUri(path), path).catch(asFailure)];
  return (await Promise.all(paths.map(answerOne))).flatMap((answer) => answer);
}

async function virtualStat(uri: vscode.Uri): Promise<number[]> {
  try {
    const { type, size, mtime } = await vscode.workspace.fs.stat(uri);
    const kind = kindOf(type & ~vscode.FileType.SymbolicLink);
    // A provider must advance a file's time when it changes, but promises nothing about a folder's.
    return [kind, size, kind === KIND.file ? mtime : 0];
  } catch (error) {
    const { code } = error as vscode.FileSystemError;
    return [code === "FileNotFound" || code === "FileNotADirectory" ? KIND.missing : KIND.unknown];
  }
}

async function passesThroughLink(uri: vscode.Uri): Promise<boolean> {
  const top = vscode.workspace.getWorkspaceFolder(uri)?.uri.path ?? "/";
  for (let part = uri; part.path.length > top.length; part = vscode.Uri.joinPath(part, "..")) {
    if ((await vscode.workspace.fs.stat(part)).type & vscode.FileType.SymbolicLink) return true;
  }
  return false;
}

function kindOf(type: vscode.FileType): number {
  if (type & vscode.FileType.SymbolicLink) return KIND.link;
  if (type & vscode.FileType.Directory) return KIND.folder;
  return type & vscode.FileType.File ? KIND.file : KIND.special;
}

function asFailure(error: unknown): Error {
  return new Error(error instanceof Error ? error.message : String(error));
}
