import type * as vscode from "vscode";
import { registerAgentSupport } from "./agents";
import { registerAuthoring } from "./authoring";
import { registerParticipant } from "./chat/participant";
import { registerInit } from "./init";
import { registerLastMessage } from "./last-message";
import { registerReport } from "./report";
import { registerServers } from "./servers";
import { startServices } from "./services";
import { registerTriggers } from "./triggers";

export function activate(context: vscode.ExtensionContext): void {
  const services = startServices(context);
  registerServers(services);
  registerAgentSupport(services);
  const messages = registerLastMessage(services);
  registerAuthoring(services);
  registerInit(services);
  registerReport(services);
  registerTriggers(services);
  registerParticipant(services, messages);
}
