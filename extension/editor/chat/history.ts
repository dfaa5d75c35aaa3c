import * as vscode from "vscode";
import type { Message, Prompt } from "#core";
import { typedText } from "./turn";

/** What a message got. The editor stores it with the reply, so it survives a reload. */
export interface Receipt extends Pick<Prompt, "tokens" | "budget" | "injected" | "keep"> {
  /** All but its text, which the conversation has. */
  message: Message;
  /** How much of the reply is Knowhow's notices, which the model should not take for its own words. */
  noticeLength: number;
}

export interface Exchange {
  text: string;
  references: readonly vscode.ChatPromptReference[];
  reply: string;
  receipt: Receipt;
}

/** The messages that went to a model, oldest first. `/skills` and `/why` are not among them. */
export function exchanges(history: vscode.ChatContext["history"]): Exchange[] {
  return history.flatMap((response, position) => {
    const request = history[position - 1];
    if (!(response instanceof vscode.ChatResponseTurn && request instanceof vscode.ChatRequestTurn)) return [];
    const receipt = response.result.metadata?.receipt as Receipt | undefined;
    if (!receipt) return [];
    const parts = response.response.filter((part) => part instanceof vscode.ChatResponseMarkdownPart);
    const reply = parts.map((part) => part.value.value).join("");
    const { references } = request;
    return [{ text: typedText(request), references, reply: reply.slice(receipt.noticeLength), receipt }];
  });
}
