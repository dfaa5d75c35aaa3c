import * as vscode from "vscode";
import type { Finding, Span } from "#core";
import { toLocation, toUri } from "../locations";
import { problemPageLink } from "./problem-page";

export const SOURCE = "Knowhow";

const LEVELS = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  note: vscode.DiagnosticSeverity.Information,
};

/** Spares the core most of the files that are edited. It decides about the rest. */
export function mayBeChecked({ path }: vscode.Uri): boolean {
  return /(\.md|\/knowhow\.json)$/i.test(path);
}

export function withText(document: vscode.TextDocument): { location: string; text: string } {
  return { location: toLocation(document.uri), text: document.getText() };
}

export function toRange({ start, end }: Span): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export function toDiagnostic({ range, message, severity, code, related }: Finding): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(toRange(range), message, LEVELS[severity]);
  diagnostic.source = SOURCE;
  diagnostic.code = { value: code, target: problemPageLink(code) };
  if (related) {
    const other = new vscode.Location(toUri(related), new vscode.Position(0, 0));
    diagnostic.relatedInformation = [new vscode.DiagnosticRelatedInformation(other, "The other skill")];
  }
  return diagnostic;
}
