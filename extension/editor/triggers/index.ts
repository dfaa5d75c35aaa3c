// The commands that give skills trigger phrases: typed by the user, or written by their chat model.
import * as vscode from "vscode";
import type { Services } from "../services";
import type { SkillArgument } from "../skill-picker";
import { suggestTriggers } from "./suggest";
import { teachSkill } from "./teach";

export function registerTriggers(services: Services): void {
  services.context.subscriptions.push(
    vscode.commands.registerCommand("knowhow.teachSkill", (skill: SkillArgument) => teachSkill(services, skill)),
    vscode.commands.registerCommand("knowhow.suggestTriggers", (skill: SkillArgument) =>
      suggestTriggers(services, skill),
    ),
  );
}
