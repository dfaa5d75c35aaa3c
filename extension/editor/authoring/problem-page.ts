import * as vscode from "vscode";
import type { Code } from "#core";
import type { Services } from "../services";

const COMMAND = "knowhow.explainProblem";

/** The page ships with the extension, so it needs no network and matches this version. */
export function registerProblemPage({ context }: Services): void {
  const page = vscode.Uri.joinPath(context.extensionUri, "docs", "problems.md");
  const show = (code?: Code) => vscode.commands.executeCommand("markdown.showPreview", page.with({ fragment: code }));
  context.subscriptions.push(vscode.commands.registerCommand(COMMAND, show));
}

export function problemPageLink(code: Code): vscode.Uri {
  return vscode.Uri.from({ scheme: "command", path: COMMAND, query: JSON.stringify([code]) });
}
