import * as vscode from "vscode";
import type { MessageTracker } from "../last-message/tracker";
import type { Services } from "../services";
import { answerMessage } from "./answer";
import { showSkills } from "./skills-reply";
import type { Turn } from "./turn";
import { showWhy } from "./why-reply";

/** Registers `@knowhow` if the editor still has chat participants, which it has deprecated. Nothing else needs them. */
export function registerParticipant(services: Services, messages: MessageTracker): void {
  const { context, knowhow, log } = services;
  const handler: vscode.ChatRequestHandler = (request, { history }, stream, token) => {
    const turn: Turn = { ...services, messages, request, history, stream, token };
    if (history.length === 0 || request.command === "skills") knowhow.searchPackages();
    switch (request.command) {
      case "skills":
        return showSkills(turn);
      case "why":
        return showWhy(turn);
      default:
        return answerMessage(turn);
    }
  };
  try {
    const participant = vscode.chat.createChatParticipant("knowhow.chat", handler);
    participant.iconPath = vscode.Uri.joinPath(context.extensionUri, "media", "icon.png");
    context.subscriptions.push(participant);
  } catch (error) {
    // The API may be gone, or be left as a function that throws.
    log.info(`This editor has no chat participants, so there is no @knowhow: ${(error as Error).message}`);
  }
}
