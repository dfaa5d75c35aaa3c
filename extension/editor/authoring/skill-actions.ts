import * as vscode from "vscode";
import type { Action, CatalogEntry, Change } from "#core";
import { warn } from "../notify";
import { writeRewrite } from "../rewrite";
import type { Services } from "../services";
import { skillItem, uriOf, type SkillArgument } from "../skill-picker";
import { useInChat } from "./use-in-chat";

const CHANGES: Change[] = ["pin", "unpin", "disable", "enable"];

export function registerSkillActions(services: Services): void {
  const register = (action: Action, act: (skill: CatalogEntry) => unknown) =>
    vscode.commands.registerCommand(`knowhow.${action}Skill`, async (given: SkillArgument) => {
      const skill = await (given ? findSkill(services, uriOf(given)) : pickSkill(services, action));
      if (skill) await act(skill);
    });
  // One at a time, since each edit starts from what the one before it wrote.
  let edits: Promise<unknown> = Promise.resolve();
  const enqueue = (skill: CatalogEntry, change: Change): Promise<unknown> => {
    const edit = (): Promise<void> => configure(services, skill, change);
    return (edits = edits.then(edit, edit));
  };
  services.context.subscriptions.push(
    register("use", (skill) => useInChat(services, skill)),
    ...CHANGES.map((change) => register(change, (skill) => enqueue(skill, change))),
  );
}

async function findSkill({ knowhow }: Services, uri: string): Promise<CatalogEntry | undefined> {
  const { skills } = await knowhow.run((core) => core.catalog(""));
  const skill = skills.find((skill) => skill.uri === uri);
  if (!skill) void warn(`${uri} is no longer in the library.`);
  return skill;
}

async function pickSkill({ knowhow }: Services, action: Action): Promise<CatalogEntry | undefined> {
  const { skills } = await knowhow.run((core) => core.catalog(""));
  const offered = skills.filter(({ actions }) => actions.includes(action));
  const items = offered.map((skill) => ({ ...skillItem(skill), skill }));
  if (items.length === 0) return void vscode.window.showInformationMessage(`There is no skill to ${action}.`);
  const options = { placeHolder: `The skill to ${action}`, matchOnDetail: true };
  return (await vscode.window.showQuickPick(items, options))?.skill;
}

async function configure({ knowhow }: Services, { uri }: CatalogEntry, change: Change): Promise<void> {
  const plan = await knowhow.run((core) => core.planChange(uri, change));
  if ("Err" in plan) return void warn(plan.Err.message, plan.Err.location);
  // Asked first, because a disabled skill may give up its URI to a namesake.
  const stillOffered = change === "disable" ? await knowhow.run((core) => core.stillOffered(uri)) : undefined;
  for (const rewrite of plan.Ok) {
    const cause = await writeRewrite(rewrite);
    if (cause) void warn(`${rewrite.path} was not changed: ${cause}.`, rewrite.location);
    else if (stillOffered) void warn(stillOffered);
  }
  await knowhow.refresh();
}
