import * as vscode from "vscode";
import type { Finding } from "#core";
import type { Services } from "../services";
import { SOURCE, toDiagnostic, toRange, withText } from "./findings";

export function registerQuickFixes({ context, knowhow }: Services): void {
  const provider: vscode.CodeActionProvider = {
    async provideCodeActions(document, range, { diagnostics }) {
      if (!diagnostics.some(({ source }) => source === SOURCE)) return [];
      // Checked again, since the diagnostics trail the typing and their fixes may be for an older text.
      const file = withText(document);
      const findings = await knowhow.runUnrefreshed((core) =>
        core.check({ locations: [file.location], unsaved: [file] }),
      );
      const here = findings.filter((finding) => toRange(finding.range).intersection(wholeLines(range)));
      return here.flatMap((finding) => quickFix(document.uri, finding));
    },
  };
  const metadata = { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] };
  context.subscriptions.push(
    vscode.languages.registerCodeActionsProvider({ pattern: "**/*.[mM][dD]" }, provider, metadata),
  );
}

function wholeLines({ start, end }: vscode.Range): vscode.Range {
  return new vscode.Range(start.line, 0, end.line, Number.MAX_SAFE_INTEGER);
}

function quickFix(uri: vscode.Uri, finding: Finding): vscode.CodeAction[] {
  if (!finding.fix) return [];
  const action = new vscode.CodeAction(finding.fix.title, vscode.CodeActionKind.QuickFix);
  action.diagnostics = [toDiagnostic(finding)];
  action.isPreferred = true;
  action.edit = new vscode.WorkspaceEdit();
  for (const { range, text } of finding.fix.edits) action.edit.replace(uri, toRange(range), text);
  return [action];
}
