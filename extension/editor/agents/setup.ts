import * as vscode from "vscode";
import { escapeLinks, tell, warn } from "../notify";
import type { Services } from "../services";
import { describeWindow } from "./window";

export const SET_UP = { title: "Set Up Copilot Hook", command: "knowhow.setUpCopilot" };

/** For the Copilot runtimes that ignore a plugin's hooks. */
export function registerSetup({ context }: Services): void {
  context.subscriptions.push(
    vscode.commands.registerCommand(SET_UP.command, () => change("add")),
    vscode.commands.registerCommand("knowhow.removeCopilotSetup", () => change("remove")),
  );
}

async function change(action: "add" | "remove"): Promise<void> {
  const { setUp } = await import("../../host/hook/setup");
  const result = setUp("copilot", action, describeWindow().realFolders ?? []);
  if ("Err" in result) return tell(result);
  const { file, changes, warning } = result.Ok;
  if (warning) return void warn(`Knowhow's hook is in ${file}. ${warning}`);
  if (action === "remove") {
    const outcome = changes.length > 0 ? "was removed from" : "is not in";
    return tell({ Ok: `Knowhow's hook ${outcome} ${file}.` });
  }
  const outcome =
    changes.length > 0 ? `was added to ${file}. It runs from the next new chat on` : `is already in ${file}`;
  void vscode.window.showInformationMessage(escapeLinks(`Knowhow's hook ${outcome}.`), "Show File").then((choice) => {
    if (choice) void vscode.window.showTextDocument(vscode.Uri.file(file));
  });
}
