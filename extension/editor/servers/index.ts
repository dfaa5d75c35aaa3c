import * as vscode from "vscode";
import type { Services } from "../services";
import { allowServer, denyServer, refreshServers } from "./consent";
import { keepListings } from "./listings";
import { Reviews } from "./review";

/** What a command may be given: a label or URI, a node of the Skills view, or nothing. */
type Subject = string | { server?: unknown; uri?: unknown } | undefined;

export function registerServers(services: Services): void {
  keepListings(services);
  const reviews = new Reviews(services);
  const command = (
    name: string,
    field: "server" | "uri",
    run: (subject?: string) => Promise<void>,
  ): vscode.Disposable =>
    vscode.commands.registerCommand(`knowhow.${name}`, (subject: Subject) => {
      const given = typeof subject === "string" ? subject : subject?.[field];
      return run(typeof given === "string" ? given : undefined);
    });
  services.context.subscriptions.push(
    reviews,
    command("allowServer", "server", (label) => allowServer(services, label)),
    command("denyServer", "server", (label) => denyServer(services, label)),
    command("refreshServers", "server", () => refreshServers(services)),
    command("reviewSkill", "uri", (uri) => reviews.review(uri)),
  );
}
