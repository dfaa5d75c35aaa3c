import * as vscode from "vscode";
import type { CatalogEntry, Problem, ServerEntry, ServerState, Suggestion, SupportingFile } from "#core";
import { oneLine, serverState, skillFacts, thousands } from "../../host/wording";
import { toUri } from "../locations";
import { plain } from "../markdown";
import { REVIEW_COMMAND } from "../servers/review";

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
const MAX_TOOLTIP_DESCRIPTION_LENGTH = 1024;

const SERVER_ICONS: Record<ServerState, string> = {
  "needs-consent": "shield",
  denied: "circle-slash",
  blocked: "lock",
  waiting: "clock",
  ready: "plug",
  failed: "error",
};

export type Node = GroupNode | ServerNode | SkillNode | FileNode | ProblemNode | SuggestionNode;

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

/** `server` is what the commands for servers look for. */
export class ServerNode extends vscode.TreeItem {
  readonly server: string;

  constructor(
    { label, state, detail, source, location, line }: ServerEntry,
    readonly children: Node[],
    isExpanded: boolean,
  ) {
    super(oneLine(label), children.length === 0 ? None : isExpanded ? Expanded : Collapsed);
    this.server = label;
    const isTroubled = state === "failed" || state === "blocked";
    // VS Code keeps a known row closed, and one that has just got its skills should open.
    this.id = `server ${label} ${String(children.length > 0)}`;
    this.description = oneLine(`MCP server · ${serverState(state)}${isTroubled ? ` · ${detail}` : ""}`);
    this.tooltip = `${oneLine(detail)}\nDefined in ${oneLine(source)}`;
    this.iconPath = new vscode.ThemeIcon(SERVER_ICONS[state]);
    this.contextValue = `server ${state}`;
    const selection = new vscode.Range(line - 1, 0, line - 1, 0);
    if (children.length === 0) this.command = open(toUri(location), { selection });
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
    this.description = oneLine(skillFacts(skill).join(" · "));
    this.iconPath = new vscode.ThemeIcon(iconOf(skill));
    // For the `when` clauses of the row's buttons.
    this.contextValue = ["skill", ...skill.actions].join(" ");
    if (skill.location) {
      // With its file's URI, the row takes on that file's count of problems.
      this.resourceUri = toUri(skill.location);
      this.command = open(this.resourceUri);
    } else if (skill.actions.includes("review")) {
      this.command = review(skill.uri);
    }
  }

  /** Not made until it is wanted, as there may be thousands of rows. */
  describe(): vscode.MarkdownString {
    const { name, description, source, uri } = this.skill;
    const paragraphs = [
      `**${plain(name)}** · ${plain(skillFacts(this.skill).join(" · "))}`,
      plain(description, MAX_TOOLTIP_DESCRIPTION_LENGTH),
      `${plain(source)}  \n${plain(uri)}`,
    ];
    return new vscode.MarkdownString(paragraphs.join("\n\n"));
  }
}

export class FileNode extends vscode.TreeItem {
  constructor({ path, uri, location }: SupportingFile) {
    super(oneLine(path), None);
    this.iconPath = vscode.ThemeIcon.File;
    if (location) this.resourceUri = toUri(location);
    this.command = this.resourceUri ? open(this.resourceUri) : review(uri);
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

function iconOf({ state, pinned, everyMessage, approval }: CatalogEntry): string {
  if (state === "disabled") return "circle-slash";
  if (state === "shadowed") return "layers";
  if (approval === "needed" || approval === "changed") return "unverified";
  if (pinned) return "pinned";
  return everyMessage ? "pass" : "book";
}

function review(uri: string): vscode.Command {
  return { title: "Review", command: REVIEW_COMMAND, arguments: [uri] };
}

function open(uri: vscode.Uri, options?: vscode.TextDocumentShowOptions): vscode.Command {
  return { title: "Open", command: "vscode.open", arguments: [uri, options] };
}
