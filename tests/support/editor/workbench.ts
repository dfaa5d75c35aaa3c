// Drives the parts of the editor that an author uses: the Skills view, the status bar, the Problems panel and input boxes.
import type { Locator, Page } from "playwright-core";
import { vi } from "vitest";

export class Workbench {
  constructor(private readonly page: Page) {}

  /** The rows in sight in the Skills view, each as its label and description. */
  skillRows(): Promise<string[]> {
    return texts(this.page.locator(".part.sidebar .monaco-list-row .monaco-icon-label-container"));
  }

  skillRow(label: string): Locator {
    const named = this.page.locator(".label-name").getByText(label, { exact: true });
    return this.page.locator(".part.sidebar .monaco-list-row", { has: named });
  }

  /** The sentence above the rows of the Skills view. */
  viewMessage(): Promise<string> {
    return this.page.locator(".part.sidebar .tree-explorer-viewlet-tree-view .message").innerText();
  }

  /** Presses one of the buttons that appear on a row. */
  async pressOnRow(label: string, button: string): Promise<void> {
    const press = async () => {
      await this.skillRow(label).hover();
      await this.skillRow(label).locator(`.action-label[aria-label^="${button}"]`).click({ timeout: 5000 });
    };
    // A refresh may move the row from under the pointer, which hides its buttons.
    await vi.waitFor(press, { timeout: 60_000 });
  }

  /** Knowhow's item in the status bar. */
  status(): Locator {
    return this.page.locator('.statusbar-item[id="knowhow.knowhow.lastMessage"]');
  }

  /** The page that the item opens. */
  explanation(): Locator {
    return this.webview();
  }

  /** The body of the one webview that is open. */
  webview(): Locator {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame").locator("body");
  }

  problemRows(): Locator {
    return this.page.locator(".markers-panel .monaco-list-row", { has: this.page.locator(".marker-source") });
  }

  /** Knowhow's problems in the Problems panel, each as `code [Ln 1, Col 1]`. */
  async problems(): Promise<string[]> {
    const rows = await texts(this.problemRows().filter({ hasText: "Knowhow" }));
    return rows.flatMap((row) => /Knowhow ?\(? ?([a-z-]+) ?\)? ?(\[Ln.*\])/.exec(row)?.slice(1).join(" ") ?? []);
  }

  /** Types into the input box or quick pick whose title is given. */
  async type(title: string, text: string): Promise<void> {
    await this.page.locator(".quick-input-title", { hasText: title }).waitFor();
    await this.page.locator(".quick-input-widget input[type=text]").fill(text);
  }

  async answer(title: string, text: string): Promise<void> {
    await this.type(title, text);
    await this.page.keyboard.press("Enter");
  }

  /** The lines in sight in the editor that shows a file of this name. */
  async editorText(name: string): Promise<string> {
    const lines = this.page.locator(`.part.editor .monaco-editor[data-uri*="/${name}"] .view-line`);
    return (await texts(lines)).join("\n");
  }
}

/** From top to bottom: rows are recycled, so their order in the page means nothing. */
function texts(rows: Locator): Promise<string[]> {
  return rows.evaluateAll((elements) =>
    elements
      .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
      .map((element) => [...element.children].map((part) => part.textContent).join(" "))
      .map((text) => text.replace(/\s+/g, " ").trim()),
  );
}
