import * as vscode from "vscode";
import type { CatalogEntry, Problem, ServerEntry, ServerState, Suggestion, SupportingFile } from "#core";
import { counted, oneLine, serverState, skillFacts, thousands } from "../../host/wording";
import { toUri } from "../locations";
import { plain } from "../markdown";
import { REVIEW_COMMAND } from "../servers/review";

export const SHOW_ALL_MATCHES = "knowhow.showAllMatches";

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

export type Node = GroupNode | ServerNode | SkillNode | FileNode | ProblemNode | SuggestionNode | MoreNode;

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
    if (children.length === 0) this.command = open(toUri(location), atLine(line));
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
    // A narrow view cuts the end off, and when a skill is sent matters more than its size.
    const size = skillFacts(skill).filter((fact) => fact !== skill.applies);
    this.description = oneLine([skill.applies, ...size].join(" · "));
    this.iconPath = new vscode.ThemeIcon(iconOf(skill));
    // For the `when` clauses of the row's buttons.
    this.contextValue = ["skill", ...skill.actions, skill.state].join(" ");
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
  constructor({ path, location, line, message }: Problem) {
    super(oneLine(path), None);
    this.description = this.tooltip = oneLine(message);
    this.iconPath = new vscode.ThemeIcon("error", new vscode.ThemeColor("problemsErrorIcon.foreground"));
    if (location) this.command = open(toUri(location), atLine(line));
  }
}

/** A folder of skills that lies outside the roots. Selecting the row adds it. */
export class SuggestionNode extends vscode.TreeItem {
  constructor(readonly suggestion: Suggestion) {
    super(oneLine(suggestion.root), None);
    this.description = `add ${counted(suggestion.skills, "skill")}`;
    this.tooltip = `${oneLine(suggestion.message)}\nSelect this row to do that.`;
    this.iconPath = new vscode.ThemeIcon("add");
    this.command = { title: "Add Folder to Library", command: "knowhow.addRoot", arguments: [suggestion] };
  }
}

/** The last row of a search that was cut. */
export class MoreNode extends vscode.TreeItem {
  constructor(matches: number) {
    super(`Show all ${thousands(matches)} matches`, None);
    this.iconPath = new vscode.ThemeIcon("ellipsis");
    this.command = { title: "Show All Matches", command: SHOW_ALL_MATCHES };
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

/** `line` is counted from 1. */
function atLine(line: number): vscode.TextDocumentShowOptions {
  return { selection: new vscode.Range(line - 1, 0, line - 1, 0) };
}

function open(uri: vscode.Uri, options?: vscode.TextDocumentShowOptions): vscode.Command {
  return { title: "Open", command: "vscode.open", arguments: [uri, options] };
}
