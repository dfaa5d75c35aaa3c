import type * as vscode from "vscode";
import { wasm } from "../../host/wasm";

type ChatMessage = vscode.LanguageModelChatMessage;

export interface SizedExchange {
  messages: ChatMessage[];
  tokens: number;
}

/** The messages of a request. As tool results are added, the oldest exchanges make way for them. */
export class Transcript {
  private readonly latest: ChatMessage[] = [];

  constructor(
    /** The stable API has no system role, so the skills are the first message. */
    private readonly skills: ChatMessage[],
    private readonly history: SizedExchange[],
    /** The tokens that are free when all of the history is left out. */
    public room: number,
  ) {}

  append(message: ChatMessage, tokens: number): void {
    this.latest.push(message);
    this.room = Math.max(this.room - tokens, 0);
  }

  messages(): ChatMessage[] {
    const history = this.history.map(({ tokens }) => tokens);
    const { droppedExchanges } = wasm().shareWindow({ room: this.room, attachments: [], history });
    return [
      ...this.skills,
      ...this.history.slice(droppedExchanges).flatMap(({ messages }) => messages),
      ...this.latest,
    ];
  }
}
