import * as vscode from "vscode";
import type { Input, ServerEntry } from "#core";
import { escapeLinks } from "../notify";

/** The answers to a server's `${input:…}` variables. They go by its key, so a changed definition gets none. */
export async function storedInputs(context: vscode.ExtensionContext, key: string): Promise<Record<string, string>> {
  return JSON.parse((await context.secrets.get(secretName(key))) ?? "{}") as Record<string, string>;
}

/** Tells whether the user answered them all. */
export async function askForInputs(context: vscode.ExtensionContext, server: ServerEntry): Promise<boolean> {
  const answers: Record<string, string> = {};
  for (const input of server.inputs) {
    const answer = await ask(server, input);
    if (answer === undefined) return false;
    answers[input.id] = answer;
  }
  if (server.inputs.length > 0) await context.secrets.store(secretName(server.key), JSON.stringify(answers));
  return true;
}

export async function forgetInputs(context: vscode.ExtensionContext, server: ServerEntry): Promise<void> {
  if (server.inputs.length > 0) await context.secrets.delete(secretName(server.key));
}

function ask({ label }: ServerEntry, input: Input): Thenable<string | undefined> {
  const box = { title: `MCP server ${label}`, prompt: escapeLinks(input.description), ignoreFocusOut: true };
  return input.options.length > 0
    ? vscode.window.showQuickPick(input.options, box)
    : vscode.window.showInputBox({ ...box, password: input.password, value: input.default });
}

function secretName(key: string): string {
  return `inputs/${key}`;
}
