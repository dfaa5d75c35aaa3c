import * as vscode from "vscode";
import type { Services } from "../services";
import { ReportPanel } from "./panel";

export function registerReport(services: Services): void {
  let open: ReportPanel | undefined;
  services.context.subscriptions.push(
    vscode.commands.registerCommand("knowhow.showReport", () => {
      if (open) open.reveal();
      else open = new ReportPanel(services, () => (open = undefined));
    }),
    { dispose: () => open?.close() },
  );
}
