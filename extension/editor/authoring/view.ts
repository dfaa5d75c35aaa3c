import * as vscode from "vscode";
import type { Catalog, CatalogEntry, Problem } from "#core";
import { counted, groupBy, oneLine } from "../../host/wording";
import { escapeLinks } from "../notify";
import type { Services } from "../services";
import {
  FileNode,
  GroupNode,
  MoreNode,
  ProblemNode,
  ServerNode,
  SHOW_ALL_MATCHES,
  SkillNode,
  SuggestionNode,
  type Node,
} from "./nodes";

/** In a larger library the groups start closed, so that all of them are in sight. */
const MAX_SKILLS_EXPANDED = 100;
const MATCHES_SHOWN_AT_FIRST = 50;
const MAX_QUERY_LENGTH = 60;

export function registerView(services: Services): void {
  const skills = new SkillsView(services);
  services.context.subscriptions.push(
    skills,
    services.onDidChangeLibrary(() => skills.redraw()),
    vscode.commands.registerCommand("knowhow.searchSkills", () => skills.search()),
    vscode.commands.registerCommand("knowhow.clearSearch", () => skills.show("")),
    vscode.commands.registerCommand(SHOW_ALL_MATCHES, () => skills.showAllMatches()),
    vscode.commands.registerCommand("knowhow.refreshSkills", () => {
      services.knowhow.searchPackages();
      skills.redraw();
    }),
  );
}

/** VS Code asks for rows only while the view is visible, so a hidden one costs nothing. */
class SkillsView implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view = vscode.window.createTreeView("knowhow.skills", { treeDataProvider: this });
  private query = "";
  private maxMatches = MATCHES_SHOWN_AT_FIRST;

  constructor(private readonly services: Services) {}

  redraw(): void {
    this.changes.fire();
  }

  show(query: string): void {
    this.query = query.trim();
    this.maxMatches = MATCHES_SHOWN_AT_FIRST;
    void vscode.commands.executeCommand("setContext", "knowhow.searching", this.query !== "");
    this.redraw();
  }

  showAllMatches(): void {
    this.maxMatches = Infinity;
    this.redraw();
  }

  /** The rows follow the typing, and stay however the box is closed, since a click on a row closes it too. */
  async search(): Promise<void> {
    await vscode.commands.executeCommand("knowhow.skills.focus");
    const input = vscode.window.createInputBox();
    input.title = "Search Skills";
    input.prompt = "A name, or words that describe a task.";
    input.value = this.query;
    input.onDidChangeValue((typed) => this.show(typed));
    input.onDidAccept(() => input.hide());
    input.onDidHide(() => input.dispose());
    input.show();
  }

  getTreeItem(node: Node): vscode.TreeItem {
    return node;
  }

  resolveTreeItem(item: vscode.TreeItem, node: Node): vscode.TreeItem {
    return node instanceof SkillNode ? { ...item, tooltip: node.describe() } : item;
  }

  async getChildren(node?: Node): Promise<Node[]> {
    if (!node) return this.top();
    if (!(node instanceof SkillNode)) return "children" in node ? node.children : [];
    const files = await this.services.knowhow.runUnrefreshed((core) => core.supportingFiles(node.uri));
    return files.map((file) => new FileNode(file));
  }

  dispose(): void {
    this.view.dispose();
    this.changes.dispose();
  }

  private async top(): Promise<Node[]> {
    const { query, maxMatches, services } = this;
    const catalog = await services.knowhow.run((core) => core.catalog(query));
    const withFiles = new Set(await services.knowhow.runUnrefreshed((core) => core.skillsWithFiles()));
    const row = (skill: CatalogEntry): SkillNode => new SkillNode(skill, withFiles.has(skill.uri));
    if (query) {
      const isCut = catalog.skills.length > maxMatches;
      const cut = isCut ? ` The best ${String(maxMatches)} are shown.` : "";
      this.view.message = escapeLinks(`“${oneLine(query, MAX_QUERY_LENGTH)}”: ${catalog.summary}${cut}`);
      return [...catalog.skills.slice(0, maxMatches).map(row), ...(isCut ? [new MoreNode(catalog.skills.length)] : [])];
    }
    const serverFileProblems = await services.knowhow.runUnrefreshed((core) => core.serverFileProblems());
    const rows = [...bySource(catalog, row), ...asides(catalog, serverFileProblems)];
    // With no rows and no message, VS Code shows the welcome text.
    this.view.message = rows.length > 0 ? escapeLinks(headline(catalog)) : undefined;
    return rows;
  }
}

function headline({ skills, suggestions, summary }: Catalog): string {
  if (skills.length > 0 || suggestions.length === 0) return summary;
  const outside = suggestions.reduce((count, suggestion) => count + suggestion.skills, 0);
  return `The library is empty, but this workspace has ${counted(outside, "skill")} outside its roots. Select a folder below to add it to "roots" in knowhow.json.`;
}

function bySource({ skills, servers }: Catalog, row: (skill: CatalogEntry) => SkillNode): Node[] {
  const roots = groupBy(
    skills.filter(({ server }) => server === undefined),
    ({ group }) => group,
  );
  const served = groupBy(skills, ({ server = "" }) => server);
  const isExpanded = skills.length <= MAX_SKILLS_EXPANDED || roots.size + servers.length === 1;
  return [
    ...[...roots].map(
      ([root, own]) => new GroupNode(root, root.startsWith("~") ? "home" : "library", own.map(row), isExpanded),
    ),
    ...servers.map((server) => new ServerNode(server, served.get(server.label)?.map(row) ?? [], isExpanded)),
  ];
}

/** What the user may expect among the skills, and why it is not there. */
function asides({ problems, suggestions }: Catalog, serverFileProblems: Problem[]): Node[] {
  // A fault in an mcp.json is only a warning, but it keeps servers out of the list.
  const errors = [
    ...serverFileProblems.filter(({ severity }) => severity !== "error"),
    ...problems.filter(({ severity }) => severity === "error"),
  ];
  return [
    new GroupNode(
      "Not loaded",
      "warning",
      errors.map((problem) => new ProblemNode(problem)),
      true,
    ),
    new GroupNode(
      "Not in the library",
      "search",
      suggestions.map((suggestion) => new SuggestionNode(suggestion)),
      true,
    ),
  ].filter(({ children }) => children.length > 0);
}
