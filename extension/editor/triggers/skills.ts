import type * as vscode from "vscode";
import type { Knowhow } from "../../host/knowhow";
import { skillItem } from "../skill-picker";

/** A row of a quick pick that stands for a skill, or for the whole library if it has no `uri`. */
export interface SkillItem extends vscode.QuickPickItem {
  uri?: string;
}

/** A row for each skill that a message can get without naming it. */
export async function teachableItems(knowhow: Knowhow): Promise<SkillItem[]> {
  const uris = new Set(await knowhow.run((core) => core.teachableSkills()));
  const { skills } = await knowhow.runUnrefreshed((core) => core.catalog(""));
  return skills.filter(({ uri }) => uris.has(uri)).map((skill) => ({ ...skillItem(skill), uri: skill.uri }));
}
