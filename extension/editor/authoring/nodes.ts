import * as vscode from "vscode";
import type { CatalogEntry, Problem, Suggestion, SupportingFile } from "#core";
import { counted, oneLine, thousands } from "../../host/wording";
import { toUri } from "../locations";
import { plain } from "../markdown";

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
const MAX_TOOLTIP_DESCRIPTION_LENGTH = 1024;

export type Node = GroupNode | SkillNode | FileNode | ProblemNode | SuggestionNode;

export class GroupNode extends vscode.TreeItem {
  constructor(
    title: string,
    icon: string,
    readonly children: Node[],
    isExpanded: boolean,
  ) {
    super(oneLine(title), isExpanded ? Expanded : Collapsed);
    this.id = `group ${title}`;
    this.iconPath = new vscode.ThemeIcon(icon);
    this.description = thousands(children.length);
  }
}

export class SkillNode extends vscode.TreeItem {
  readonly uri: string;

  constructor(
    readonly skill: CatalogEntry,
    hasFiles: boolean,
  ) {
    super(oneLine(skill.name), hasFiles ? Collapsed : None);
    this.id = this.uri = skill.uri;
    this.description = oneLine(`${counted(skill.tokens, "token")} · ${skill.applies}`);
    this.iconPath = new vscode.ThemeIcon(iconOf(skill));
    this.contextValue = `skill ${skill.state} ${skill.pinned ? "pinned" : "loose"}`;
    if (skill.location) {
      // With its file's URI, the row takes on that file's count of problems.
      this.resourceUri = toUri(skill.location);
      this.command = open(this.resourceUri);
    }
  }

  /** Not made until it is wanted, as there may be thousands of rows. */
  describe(): vscode.MarkdownString {
    const { name, description, tokens, applies, source, uri } = this.skill;
    const paragraphs = [
      `**${plain(name)}** · ${counted(tokens, "token")} · ${plain(applies)}`,
      plain(description, MAX_TOOLTIP_DESCRIPTION_LENGTH),
      `${plain(source)}  \n${plain(uri)}`,
    ];
    return new vscode.MarkdownString(paragraphs.join("\n\n"));
  }
}

export class FileNode extends vscode.TreeItem {
  constructor({ path, location }: SupportingFile) {
    super(oneLine(path), None);
    this.resourceUri = toUri(location);
    this.iconPath = vscode.ThemeIcon.File;
    this.command = open(this.resourceUri);
  }
}

export class ProblemNode extends vscode.TreeItem {
  constructor({ path, location, message }: Problem) {
    super(oneLine(path), None);
    this.description = this.tooltip = oneLine(message);
    this.iconPath = new vscode.ThemeIcon("error", new vscode.ThemeColor("problemsErrorIcon.foreground"));
    if (location) this.command = open(toUri(location));
  }
}

export class SuggestionNode extends vscode.TreeItem {
  constructor({ root, message }: Suggestion) {
    super(oneLine(root), None);
    this.description = this.tooltip = oneLine(message);
    this.iconPath = new vscode.ThemeIcon("lightbulb");
  }
}

function iconOf({ state, pinned, everyMessage }: CatalogEntry): string {
  if (state === "disabled") return "circle-slash";
  if (state === "shadowed") return "layers";
  if (pinned) return "pinned";
  return everyMessage ? "pass" : "book";
}

function open(uri: vscode.Uri): vscode.Command {
  return { title: "Open", command: "vscode.open", arguments: [uri] };
}
