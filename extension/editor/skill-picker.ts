// How a command learns which skill it is for.
import type * as vscode from "vscode";
import type { CatalogEntry } from "#core";
import { escapeLinks } from "./notify";

const MAX_DETAIL_LENGTH = 200;

/** What a command for a skill is given: a URI from a link, a row of the Skills view, or nothing from the palette. */
export type SkillArgument = string | { uri: string } | undefined;

export function uriOf(given: NonNullable<SkillArgument>): string {
  return typeof given === "string" ? given : given.uri;
}

export function skillItem({ name, group, description }: CatalogEntry): vscode.QuickPickItem {
  return {
    label: escapeLinks(name),
    description: escapeLinks(group),
    detail: escapeLinks(description, MAX_DETAIL_LENGTH),
  };
}
