import * as vscode from "vscode";
import type { Draft, NewSkill } from "#core";
import { createSkillFile } from "../../host/rewrite";
import { isOnDisk, toUri } from "../locations";
import { escapeLinks, warn } from "../notify";
import type { Services } from "../services";

export function registerNewSkill(services: Services): void {
  services.context.subscriptions.push(vscode.commands.registerCommand("knowhow.newSkill", () => newSkill(services)));
}

async function newSkill({ knowhow }: Services): Promise<void> {
  const draft = (skill: NewSkill) => knowhow.runUnrefreshed((core) => core.draftSkill(skill));
  const ask = (title: string, prompt: string, skillWith: (typed: string) => NewSkill) =>
    vscode.window.showInputBox({
      title,
      prompt,
      ignoreFocusOut: true,
      async validateInput(typed) {
        const result = await draft(skillWith(typed));
        return "Err" in result ? escapeLinks(result.Err) : undefined;
      },
    });

  const places = await knowhow.run((core) => core.skillPlaces());
  const items = places.map((place) => ({ ...place, label: escapeLinks(place.label) }));
  const place = await vscode.window.showQuickPick(items, { title: "New Skill (1/3)", placeHolder: "Where to keep it" });
  if (!place) return;
  const root = place.location;
  const name = await ask("New Skill (2/3)", "Its name, such as release-notes.", (name) => ({ root, name }));
  if (name === undefined) return;
  const purpose = "What it does and when to use it. Messages are matched against these words.";
  const description = await ask("New Skill (3/3)", purpose, (description) => ({ root, name, description }));
  if (description === undefined) return;

  const result = await draft({ root, name, description });
  if ("Err" in result) return void warn(result.Err);
  const { location } = result.Ok;
  const cause = await create(result.Ok);
  if (cause) return void warn(`${location} was not created: ${cause}.`);
  // The selection comes with the editor. One that was set afterwards would miss the first keys on a busy machine.
  await vscode.window.showTextDocument(toUri(location), { preview: false, selection: placeholderIn(result.Ok) });
  await knowhow.refresh();
}

/** Returns the reason if the file was not created. */
async function create(draft: Draft): Promise<string | undefined> {
  if (isOnDisk(draft.location)) return createSkillFile(draft);
  const edit = new vscode.WorkspaceEdit();
  edit.createFile(toUri(draft.location), { overwrite: false, contents: new TextEncoder().encode(draft.text) });
  return (await vscode.workspace.applyEdit(edit)) ? undefined : "it may already exist, or its folder may be read-only";
}

/** The draft's last line, which typing should replace. */
function placeholderIn({ text }: Draft): vscode.Range {
  const lines = text.trimEnd().split("\n");
  return new vscode.Range(lines.length - 1, 0, lines.length - 1, lines.at(-1)?.length ?? 0);
}
