import * as vscode from "vscode";
import type { Refusable } from "#core";
import { oneLine } from "../host/wording";
import { toUri } from "./locations";

/** Notifications and input boxes make `[text](command:…)` a link, and labels make `$(name)` an icon. */
export function escapeLinks(text: string, maxLength?: number): string {
  return oneLine(text, maxLength).replace(/([\]$])\(/g, "$1\u200b(");
}

/** Offers to open the file in which the user can put it right. */
export async function warn(message: string, location?: string): Promise<void> {
  const choice = await vscode.window.showWarningMessage(escapeLinks(message), ...(location ? ["Open File"] : []));
  if (choice && location) await vscode.window.showTextDocument(toUri(location));
}

export function tell(result: Refusable<string>): void {
  if ("Ok" in result) void vscode.window.showInformationMessage(escapeLinks(result.Ok));
  else void warn(result.Err);
}

export function whileWaiting<T>(title: string, work: () => Promise<T>): Thenable<T> {
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: escapeLinks(title) },
    work,
  );
}
