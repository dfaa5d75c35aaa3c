import * as vscode from "vscode";
import type { Services } from "../services";
import { answerMessage } from "./answer";
import { showSkills } from "./skills-reply";
import type { Turn } from "./turn";
import { showWhy } from "./why-reply";

export function registerParticipant(services: Services): void {
  const participant = vscode.chat.createChatParticipant("knowhow.chat", (request, { history }, stream, token) => {
    const turn: Turn = { ...services, request, history, stream, token };
    if (history.length === 0 || request.command === "skills") services.knowhow.searchPackages();
    switch (request.command) {
      case "skills":
        return showSkills(turn);
      case "why":
        return showWhy(turn);
      default:
        return answerMessage(turn);
    }
  });
  participant.iconPath = vscode.Uri.joinPath(services.context.extensionUri, "media", "icon.png");
  services.context.subscriptions.push(participant);
}
