import * as vscode from "vscode";
import type { CatalogEntry, Change, Rewrite } from "#core";
import { applyRewrite } from "../../host/rewrite";
import { describeWindow } from "../agents/window";
import { isOnDisk, toUri } from "../locations";
import type { Services } from "../services";
import { inert, warn } from "./notify";
import type { SkillNode } from "./nodes";

/** For each command, the skills that the palette offers. */
const CHANGES: Record<Change, (skill: CatalogEntry) => boolean> = {
  pin: ({ pinnable }) => pinnable,
  unpin: ({ pinned }) => pinned,
  disable: ({ state }) => state !== "disabled",
  enable: ({ state }) => state === "disabled",
};

export function registerSkillActions(services: Services): void {
  const register = (verb: string, isOffered: (skill: CatalogEntry) => boolean, act: (skill: CatalogEntry) => unknown) =>
    vscode.commands.registerCommand(`knowhow.${verb}Skill`, async (node?: SkillNode) => {
      const skill = node?.skill ?? (await pickSkill(services, verb, isOffered));
      if (skill) await act(skill);
    });
  // One at a time, since each edit starts from what the one before it wrote.
  let edits: Promise<unknown> = Promise.resolve();
  const enqueue = (skill: CatalogEntry, change: Change): Promise<unknown> => {
    const edit = (): Promise<void> => configure(services, skill, change);
    return (edits = edits.then(edit, edit));
  };
  services.context.subscriptions.push(
    register("use", ({ usable }) => usable, useInChat),
    ...(Object.keys(CHANGES) as Change[]).map((change) =>
      register(change, CHANGES[change], (skill) => enqueue(skill, change)),
    ),
  );
}

async function pickSkill(
  { knowhow }: Services,
  verb: string,
  isOffered: (skill: CatalogEntry) => boolean,
): Promise<CatalogEntry | undefined> {
  const { skills } = await knowhow.run((core) => core.catalog(""));
  const items = skills.filter(isOffered).map((skill) => ({
    label: inert(skill.name),
    description: inert(skill.group),
    detail: inert(skill.description, 200),
    skill,
  }));
  if (items.length === 0) {
    void vscode.window.showInformationMessage(`There is no skill to ${verb}.`);
    return undefined;
  }
  return (await vscode.window.showQuickPick(items, { placeHolder: `The skill to ${verb}`, matchOnDetail: true }))
    ?.skill;
}

/** The message is left unsent, for the user to add to. */
async function useInChat({ name, uri, state, server }: CatalogEntry): Promise<void> {
  // In the chat's input, any other name could read as a variable, a participant or a second line.
  const isPlainName = state === "active" && /^[\w-]+$/.test(name);
  // Not every harness has participants, but only /use approves the load of a remote skill.
  const needsParticipant = server !== undefined || !describeWindow().plainChat;
  const query = needsParticipant ? `@knowhow /use ${isPlainName ? name : uri} ` : `${isPlainName ? `$${name}` : uri} `;
  await vscode.commands.executeCommand("workbench.action.chat.open", { query, isPartialQuery: true });
}

async function configure({ knowhow }: Services, { uri }: CatalogEntry, change: Change): Promise<void> {
  const plan = await knowhow.run((core) => core.planChange(uri, change));
  if ("Err" in plan) return void warn(plan.Err.message, plan.Err.location);
  for (const rewrite of plan.Ok) {
    const cause = await write(rewrite);
    if (cause) void warn(`${rewrite.path} was not changed: ${cause}.`, rewrite.location);
  }
  await knowhow.refresh();
}

/** Not through a text document, whose saving would run formatters over the rest of the file. */
async function write(rewrite: Rewrite): Promise<string | undefined> {
  const uri = toUri(rewrite.location);
  if (vscode.workspace.textDocuments.some((open) => open.isDirty && open.uri.toString() === uri.toString())) {
    return "it has unsaved edits. Save it first";
  }
  if (isOnDisk(rewrite.location)) return applyRewrite(rewrite);
  return vscode.workspace.fs.writeFile(uri, rewrite.after).then(
    () => undefined,
    (error: Error) => error.message,
  );
}
