import * as vscode from "vscode";
import type { Rewrite } from "#core";
import { applyRewrite } from "../host/rewrite";
import { isOnDisk, toUri } from "./locations";

/** Returns the cause if it fails. Not through a text document, whose saving would run formatters on the file. */
export async function writeRewrite(rewrite: Rewrite): Promise<string | undefined> {
  const uri = toUri(rewrite.location);
  if (vscode.workspace.textDocuments.some((open) => open.isDirty && open.uri.toString() === uri.toString())) {
    return "it has unsaved edits. Save it first";
  }
  if (isOnDisk(rewrite.location)) return applyRewrite(rewrite);
  return vscode.workspace.fs.writeFile(uri, rewrite.after).then(
    () => undefined,
    (error: Error) => error.message,
  );
}
