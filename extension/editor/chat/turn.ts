import type * as vscode from "vscode";
import type { Services } from "../services";

/** One request to the participant, with all that is needed to answer it. */
export interface Turn extends Services {
  request: vscode.ChatRequest;
  history: vscode.ChatContext["history"];
  stream: vscode.ChatResponseStream;
  token: vscode.CancellationToken;
}

/** The message as the user typed it, less the participant's name. */
export function typedText({ command, prompt }: vscode.ChatRequest | vscode.ChatRequestTurn): string {
  return command ? `/${command} ${prompt}` : prompt;
}
