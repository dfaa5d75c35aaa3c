import type * as vscode from "vscode";
import { registerParticipant } from "./chat/participant";
import { startServices } from "./services";

export function activate(context: vscode.ExtensionContext): void {
  const services = startServices(context);
  registerParticipant(services);
}
