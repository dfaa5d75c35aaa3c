import * as vscode from "vscode";
import type { Services } from "../services";
import { registerDiagnostics } from "./diagnostics";
import { mayBeChecked } from "./findings";
import { registerNewSkill } from "./new-skill";
import { registerPreview } from "./preview";
import { registerProblemPage } from "./problem-page";
import { registerQuickFixes } from "./quick-fixes";
import { registerSkillActions } from "./skill-actions";
import { registerView } from "./view";

export function registerAuthoring(services: Services): void {
  registerView(services);
  registerSkillActions(services);
  registerDiagnostics(services);
  registerQuickFixes(services);
  registerProblemPage(services);
  registerNewSkill(services);
  registerPreview(services);
  registerWalkthrough(services);
  refreshUnwatched(services);
}

function registerWalkthrough({ context }: Services): void {
  const open = () =>
    vscode.commands.executeCommand("workbench.action.openWalkthrough", `${context.extension.id}#start`);
  context.subscriptions.push(vscode.commands.registerCommand("knowhow.getStarted", open));
}

/** No watcher covers personal skills or configured roots, so these are the moments at which they may have changed. */
function refreshUnwatched({ context, knowhow, log }: Services): void {
  const refresh = (): void => {
    knowhow.refresh().catch((error: unknown) => log.error(error as Error));
  };
  context.subscriptions.push(
    vscode.workspace.onDidSaveTextDocument(({ uri }) => mayBeChecked(uri) && refresh()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && refresh()),
  );
}
