import * as vscode from "vscode";
import type { Prompt } from "#core";
import { counted, thousands } from "../../host/wording";
import { Delayed } from "../delayed";
import { newsFirst } from "../injected";
import { openFiles } from "../locations";
import { escapeLinks } from "../notify";
import type { Services } from "../services";

const COMMAND = "knowhow.previewPrompt";
/** Its name gives it a language of its own, which wraps lines and has no rendered form. */
const PAGE = vscode.Uri.from({ scheme: "knowhow-preview", path: "/Knowhow Prompt" });
const TYPING_DELAY_MS = 100;
const MAX_SUMMARY_LENGTH = 300;

export function registerPreview(services: Services): void {
  const preview = new Preview(services);
  const update = new Delayed(TYPING_DELAY_MS, services.log, () => preview.update());
  services.context.subscriptions.push(
    update,
    services.onDidChangeLibrary(update.schedule),
    vscode.workspace.registerTextDocumentContentProvider(PAGE.scheme, preview),
    vscode.languages.registerCodeLensProvider({ scheme: PAGE.scheme }, preview),
    vscode.commands.registerCommand(COMMAND, () => preview.open(update.schedule)),
  );
}

/** The page holds the prompt and nothing else. What is said about it goes in a lens above. */
class Preview implements vscode.TextDocumentContentProvider, vscode.CodeLensProvider {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  private readonly lensChanges = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  readonly onDidChangeCodeLenses = this.lensChanges.event;
  private message = { text: "", files: [] as string[] };
  private prompt: Prompt | undefined;
  private turn = 0;

  constructor(private readonly services: Services) {}

  /** The page follows the typing. */
  async open(onType: () => void): Promise<void> {
    this.message.files = openFiles();
    await this.compose();
    const { visibleTextEditors } = vscode.window;
    const shown = visibleTextEditors.find(({ document }) => document.uri.scheme === PAGE.scheme);
    const beside = visibleTextEditors.length > 0 ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    await vscode.window.showTextDocument(PAGE, {
      viewColumn: shown?.viewColumn ?? beside,
      preserveFocus: true,
      preview: false,
    });
    await vscode.window.showInputBox({
      title: "Preview Prompt",
      prompt: "Type a chat message to see what Knowhow would add to it. No model is asked.",
      value: this.message.text,
      validateInput: (typed) => {
        this.message.text = typed;
        onType();
        return undefined;
      },
    });
  }

  async update(): Promise<void> {
    if (vscode.workspace.textDocuments.some(({ uri }) => uri.scheme === PAGE.scheme)) await this.compose();
  }

  provideTextDocumentContent(): string {
    return this.prompt?.text ?? "";
  }

  provideCodeLenses(): vscode.CodeLens[] {
    if (!this.prompt) return [];
    const lens = (title: string): vscode.CodeLens =>
      new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), {
        title: escapeLinks(title, MAX_SUMMARY_LENGTH),
        tooltip: `${title}\nSelect to try another message.`,
        command: COMMAND,
      });
    const notices = this.prompt.notices.map(({ message }) => message);
    // The reason for an empty page must not be pushed out of sight by a row of zeros.
    return (this.prompt.text || notices.length === 0 ? [summary(this.prompt), ...notices] : notices).map(lens);
  }

  private async compose(): Promise<void> {
    const text = this.message.text.replace(/^\s*@knowhow\b\s*/, "");
    const turn = ++this.turn;
    const prompt = await this.services.knowhow.servers.run((core) => core.preview({ text, files: this.message.files }));
    // One that waited for a server can finish after a later one.
    if (turn !== this.turn) return;
    this.prompt = prompt;
    this.changes.fire(PAGE);
    this.lensChanges.fire();
  }
}

function summary({ tokens, budget, injected, listed }: Prompt): string {
  const sent = newsFirst(injected).map(({ name, reason }) => `${name} (${reason})`);
  return [
    `${thousands(tokens)} of ${counted(budget, "token")}`,
    `${thousands(listed.length)} listed`,
    sent.length > 0 ? `sent: ${sent.join(", ")}` : "none sent",
  ].join(" · ");
}
