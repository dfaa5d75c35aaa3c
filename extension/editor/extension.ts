import type * as vscode from "vscode";
import { registerServers } from "./servers";
import { registerAgentSupport } from "./agents";
import { registerAuthoring } from "./authoring";
import { registerParticipant } from "./chat/participant";
import { registerTriggers } from "./triggers";
import { registerReport } from "./report";
import { registerInit } from "./init";
import { startServices } from "./services";

export function activate(context: vscode.ExtensionContext): void {
  const services = startServices(context);
  registerParticipant(services);
  registerServers(services);
  registerAgentSupport(services);
  registerAuthoring(services);
  registerInit(services);
  registerReport(services);
  registerTriggers(services);
}
