import * as vscode from "vscode";
import type { Suggestion } from "#core";
import type { Services } from "../services";
import { addRoot } from "./add-root";
import { setUpAgents } from "./set-up-agents";

/** The editor's form of `knowhow init`. */
export function registerInit(services: Services): void {
  services.context.subscriptions.push(
    vscode.commands.registerCommand("knowhow.setUpAgents", () => setUpAgents(services)),
    vscode.commands.registerCommand("knowhow.addRoot", (given?: Partial<Suggestion> & { suggestion?: Suggestion }) =>
      // The view's own menu passes whichever row is selected.
      addRoot(services, given?.suggestion ?? (given?.root === undefined ? undefined : (given as Suggestion))),
    ),
  );
}
