import * as vscode from "vscode";
import type { Review } from "#core";
import { escapeLinks, tell, whileWaiting } from "../notify";
import type { Services } from "../services";
import { reviewHtml, type Press } from "./review-page";

/** Takes the URI of a server's skill, or of one of its files. */
export const REVIEW_COMMAND = "knowhow.reviewSkill";

const MAX_TITLE_NAME_LENGTH = 40;
const PANEL_OPTIONS = { enableScripts: true, enableForms: false, enableFindWidget: true, localResourceRoots: [] };

/**
 * The panel that shows a server's skill and offers to approve just that content.
 * It is a webview because chat sends the model whatever a text editor shows.
 */
export class Reviews implements vscode.Disposable {
  private open: { panel: vscode.WebviewPanel; review: Review } | undefined;
  private requests = 0;

  constructor(private readonly services: Services) {}

  async review(given: string | undefined): Promise<void> {
    const { servers } = this.services.knowhow;
    const target = given ?? (await this.pick());
    if (target === undefined) return;
    const request = ++this.requests;
    const review = await whileWaiting(`Fetching ${target}…`, () => servers.run((core) => core.review(target)));
    // A slow server's skill must not replace one that the user has since asked for, and may be about to approve.
    if (request !== this.requests) return;
    if ("Ok" in review) this.show(review.Ok);
    else this.refuse(target, review.Err);
  }

  dispose(): void {
    this.open?.panel.dispose();
  }

  private show(review: Review): void {
    const panel = this.open?.panel ?? this.createPanel();
    this.open = { panel, review };
    panel.title = `Review ${escapeLinks(review.name, MAX_TITLE_NAME_LENGTH)}`;
    panel.webview.html = reviewHtml(review);
    panel.reveal();
  }

  private createPanel(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel("knowhow.review", "Review", vscode.ViewColumn.Active, PANEL_OPTIONS);
    panel.onDidDispose(() => (this.open = undefined));
    panel.webview.onDidReceiveMessage((press: Press) => {
      this.act(press).catch((error: unknown) => {
        this.services.log.error(error as Error);
        this.refuse(press.uri, `That failed: ${(error as Error).message}`);
      });
    });
    return panel;
  }

  private async act({ action, uri, fingerprint }: Press): Promise<void> {
    if (action === "reload") return this.review(uri);
    const decided = await this.services.knowhow.servers.decide((core) =>
      action === "approve" ? core.approve(uri, fingerprint) : core.revoke(uri),
    );
    if ("Err" in decided) return this.refuse(uri, decided.Err);
    if (this.open?.review.uri === uri) this.open.panel.dispose();
    tell(decided);
  }

  /** Says why on the skill's own page if that is open, and otherwise in a notification. */
  private refuse(uri: string, cause: string): void {
    if (this.open?.review.uri !== uri) return tell({ Err: cause });
    this.open.panel.webview.html = reviewHtml(this.open.review, cause);
    this.open.panel.reveal();
  }

  private async pick(): Promise<string | undefined> {
    const { skills } = await this.services.knowhow.run((core) => core.catalog(""));
    const items = skills
      .filter(({ actions }) => actions.includes("review"))
      .map(({ name, group, applies, description, uri }) => ({
        label: escapeLinks(name),
        description: escapeLinks(`${group} · ${applies}`),
        detail: escapeLinks(description),
        uri,
      }));
    if (items.length > 0) return (await vscode.window.showQuickPick(items, { title: "Review a server's skill" }))?.uri;
    tell({ Ok: "No allowed MCP server lists a skill. Run Knowhow: Allow MCP Server first." });
    return undefined;
  }
}
