import * as vscode from "vscode";
import type { Catalog, CatalogEntry } from "#core";
import { groupBy } from "../../host/wording";
import { escapeLinks } from "../notify";
import type { Services } from "../services";
import { FileNode, GroupNode, ProblemNode, ServerNode, SkillNode, SuggestionNode, type Node } from "./nodes";

/** In a larger library the groups start closed, so that all of them are in sight. */
const MAX_SKILLS_EXPANDED = 100;
const MAX_MATCHES_SHOWN = 50;

export function registerView(services: Services): void {
  const skills = new SkillsView(services);
  services.context.subscriptions.push(
    skills,
    services.onDidChangeLibrary(() => skills.redraw()),
    vscode.commands.registerCommand("knowhow.searchSkills", () => skills.search()),
    vscode.commands.registerCommand("knowhow.clearSearch", () => skills.show("")),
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

  constructor(private readonly services: Services) {}

  redraw(): void {
    this.changes.fire();
  }

  show(query: string): void {
    this.query = query.trim();
    this.view.description = this.query;
    void vscode.commands.executeCommand("setContext", "knowhow.searching", this.query !== "");
    this.redraw();
  }

  /** The rows follow the typing, and Escape puts them back. */
  async search(): Promise<void> {
    const before = this.query;
    await vscode.commands.executeCommand("knowhow.skills.focus");
    const query = await vscode.window.showInputBox({
      title: "Search Skills",
      prompt: "A name, or words that describe a task.",
      value: before,
      validateInput: (typed) => void this.show(typed),
    });
    this.show(query ?? before);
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
    const { query, services } = this;
    const catalog = await services.knowhow.run((core) => core.catalog(query));
    const withFiles = new Set(await services.knowhow.runUnrefreshed((core) => core.skillsWithFiles()));
    const row = (skill: CatalogEntry): SkillNode => new SkillNode(skill, withFiles.has(skill.uri));
    const rows = query
      ? catalog.skills.slice(0, MAX_MATCHES_SHOWN).map(row)
      : [...bySource(catalog, row), ...asides(catalog)];
    // With no rows and no message, VS Code shows the welcome text.
    this.view.message = rows.length > 0 || query ? escapeLinks(catalog.summary) : undefined;
    return rows;
  }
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
function asides({ problems, suggestions }: Catalog): Node[] {
  const errors = problems.filter(({ severity }) => severity === "error");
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
