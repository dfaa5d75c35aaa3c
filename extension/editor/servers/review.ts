import * as vscode from "vscode";
import type { Review } from "#core";
import { oneLine } from "../../host/wording";
import { inert, tell, whileWaiting } from "../notify";
import type { Services } from "../services";

const SCHEME = "knowhow-review";

/** The read-only document of a server's skill. The editor keeps a document's text, so each call gives a new one. */
export function reviewUri(skill: string): vscode.Uri {
  const path = `/${decodeURIComponent(skill.replace("skill://", ""))}.md`;
  return vscode.Uri.from({ scheme: SCHEME, path, query: skill, fragment: String(Date.now()) });
}

/** Shows a server's skill as its source, in which nothing is hidden, and offers to approve just that content. */
export class Reviews implements vscode.Disposable {
  /** By document, what the last review fetched. */
  private readonly texts = new Map<string, string>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (document) => this.texts.get(document.toString()) ?? this.fetchText(document.query),
  });

  constructor(private readonly services: Services) {}

  async review(given: string | undefined): Promise<void> {
    const { servers } = this.services.knowhow;
    const target = given ?? (await this.pick());
    if (target === undefined) return;
    const review = await whileWaiting(`Fetching ${target}…`, () => servers.run((core) => core.review(target)));
    if ("Err" in review) return tell(review);
    await this.open(review.Ok);

    const { uri, approval, fingerprint, summary } = review.Ok;
    const actions = approval === "each-time" ? [] : [approval === "approved" ? "Revoke" : "Approve"];
    // Not modal, since the user is meant to read the skill first.
    const choice = await vscode.window.showInformationMessage(inert(summary), ...actions);
    if (!choice) return;
    tell(await servers.decide((core) => (choice === "Approve" ? core.approve(uri, fingerprint) : core.revoke(uri))));
  }

  dispose(): void {
    this.provider.dispose();
  }

  private async open({ uri, text }: Review): Promise<void> {
    const document = reviewUri(uri);
    this.texts.set(document.toString(), text);
    await vscode.window.showTextDocument(document);
  }

  /** For a reference in the chat, or a tab that was restored. */
  private async fetchText(skill: string): Promise<string> {
    const review = await this.services.knowhow.servers.run((core) => core.review(skill));
    return "Ok" in review ? review.Ok.text : review.Err;
  }

  private async pick(): Promise<string | undefined> {
    const { skills } = await this.services.knowhow.run((core) => core.catalog(""));
    const items = skills
      .filter(({ actions }) => actions.includes("review"))
      .map(({ name, group, applies, description, uri }) => ({
        label: name,
        description: `${group} · ${applies}`,
        detail: oneLine(description),
        uri,
      }));
    if (items.length > 0) return (await vscode.window.showQuickPick(items, { title: "Review a server's skill" }))?.uri;
    tell({ Ok: "No allowed MCP server lists a skill. Run Knowhow: Allow MCP Server first." });
    return undefined;
  }
}
