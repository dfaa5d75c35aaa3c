import * as vscode from "vscode";
import type { Refusable } from "#core";
import { inert } from "../authoring/notify";

export function tell(result: Refusable<string>): void {
  if ("Ok" in result) void vscode.window.showInformationMessage(inert(result.Ok));
  else void vscode.window.showWarningMessage(inert(result.Err));
}

export function whileWaiting<T>(title: string, work: () => Promise<T>): Thenable<T> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title: inert(title) }, work);
}
