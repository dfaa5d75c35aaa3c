// Drives the chat view.
import type { Locator, Page } from "playwright-core";
import type { MockModel, ModelRequest } from "../model";

export interface Reply {
  /** The reply as the user reads it. */
  text: string;
  /** The reply's element, for its links, references and buttons. It holds until the next message. */
  element: Locator;
  /** What the model was sent for this message. */
  requests: ModelRequest[];
}

const INPUT = ".interactive-input-part .monaco-editor";
const LATEST = ".chat-most-recent-response";

export class Chat {
  private requestsBefore = 0;

  constructor(
    private readonly page: Page,
    private readonly model: MockModel,
  ) {}

  /** Sends a message and waits for the whole reply. */
  async send(message: string): Promise<Reply> {
    await this.submit(message);
    return this.reply();
  }

  /** Sends a message and waits only until its reply has begun. */
  async submit(message: string): Promise<void> {
    const { page } = this;
    // Rows are recycled, so only its place in the list tells a new reply from the last one.
    const row = page.locator(`.monaco-list-row:has(${LATEST})`);
    const [previous] = await row.evaluateAll((rows) => rows.map((element) => element.getAttribute("data-index")));
    this.requestsBefore = this.model.requests.length;

    await page.locator(INPUT).click();
    // A participant stays in the input after its reply.
    await page.keyboard.press("ControlOrMeta+A");
    // The space closes the completion list, which would otherwise take the Enter.
    await page.keyboard.insertText(`${message} `);
    await page.waitForTimeout(800);
    await page.keyboard.press("Enter");
    await row.and(page.locator(`:not([data-index="${previous}"])`)).waitFor();
  }

  /** Waits for the latest reply to end. */
  async reply(): Promise<Reply> {
    const element = this.page.locator(LATEST);
    await this.page.locator(`${LATEST}:not(.chat-response-loading)`).waitFor();
    // Rendering trails the stream.
    const read = () => element.locator("> .value").innerText();
    let text = await read();
    for (let earlier; text !== earlier; text = await read()) {
      earlier = text;
      await this.page.waitForTimeout(400);
    }
    return { text: text.replaceAll("\u00a0", " "), element, requests: this.model.requests.slice(this.requestsBefore) };
  }

  /** Stops the reply that is streaming. */
  async cancel(): Promise<void> {
    await this.page.locator('.interactive-input-part [aria-label^="Cancel"]').click();
  }

  /** Starts a new conversation. */
  async clear(): Promise<void> {
    await this.page.locator('.part.auxiliarybar [aria-label^="New Chat"]').first().click();
    await this.page.locator(LATEST).waitFor({ state: "hidden" });
  }
}
