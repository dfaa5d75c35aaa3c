import * as vscode from "vscode";
import type { Message, Prompt } from "#core";
import { typedText } from "./turn";

/** What a message got. The editor stores it with the reply, so it survives a reload. */
export interface Receipt extends Pick<Prompt, "tokens" | "budget" | "injected" | "keep" | "recent"> {
  /** All but its text, which the conversation has. */
  message: Message;
  /** When it was sent, in milliseconds since 1970. Version 0.1 did not store this. */
  time?: number;
  /** The model's own words, without the notices that were shown among them. */
  reply: string;
}

export interface Exchange {
  text: string;
  references: readonly vscode.ChatPromptReference[];
  receipt: Receipt;
}

/** The messages that went to a model, oldest first. `/skills` and `/why` are not among them. */
export function exchanges(history: vscode.ChatContext["history"]): Exchange[] {
  return history.flatMap((response, position) => {
    const request = history[position - 1];
    if (!(response instanceof vscode.ChatResponseTurn && request instanceof vscode.ChatRequestTurn)) return [];
    const receipt = response.result.metadata?.receipt as Receipt | undefined;
    return receipt ? [{ text: typedText(request), references: request.references, receipt }] : [];
  });
}
