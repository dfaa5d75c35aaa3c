// Drives the chat view.
import type { Locator, Page } from "playwright-core";
import { vi } from "vitest";
import type { MockModel, ModelRequest } from "../model";

export interface Reply {
  /** The reply as the user reads it. */
  text: string;
  /** The reply's element, for its links, references and buttons. It holds until the next message. */
  element: Locator;
  /** What the model was sent for this message. */
  requests: ModelRequest[];
}

interface TypingOptions {
  /** Type before what the input holds. Newer editors put an attached file there. */
  keepsInput?: boolean;
}

const INPUT = ".interactive-input-part .monaco-editor";
const LATEST = ".chat-most-recent-response";
const RESEND_TIMEOUT_MS = 60_000;

export class Chat {
  private requestsBefore = 0;

  constructor(
    private readonly page: Page,
    private readonly model: MockModel,
  ) {}

  /** Sends a message and waits for the whole reply. */
  async send(message: string, options?: TypingOptions): Promise<Reply> {
    await this.submit(message, options);
    return this.reply();
  }

  /** Sends a message and waits only until its reply has begun. */
  async submit(message: string, options?: TypingOptions): Promise<void> {
    const { page } = this;
    // Rows are recycled, so only its place in the list tells a new reply from the last one.
    const row = page.locator(`.monaco-list-row:has(${LATEST})`);
    const [previous] = await row.evaluateAll((rows) => rows.map((element) => element.getAttribute("data-index")));
    this.requestsBefore = this.model.requests.length;

    await page.locator(INPUT).click();
    await this.typeAndSend(message, options);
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

  /** Asks for the latest reply again. */
  retry(): Promise<Reply> {
    return this.resend(() => this.page.locator(`${LATEST} [aria-label^="Retry"]`).click());
  }

  /** Replaces the message that holds `text`, which drops all that came after it. */
  edit(text: string, replacement: string): Promise<Reply> {
    return this.resend(async () => {
      await this.message(text).getByText(text).click();
      await this.page.locator(`.interactive-request ${INPUT}`).click();
      await this.typeAndSend(replacement);
    });
  }

  /** Presses a button above the message that holds `text`, such as Start Over or Fork. */
  async pressAbove(text: string, button: RegExp): Promise<void> {
    await this.message(text).hover();
    await this.message(text).locator(".checkpoint-container").getByRole("button", { name: button }).click();
  }

  async waitUntilGone(text: string): Promise<void> {
    await this.message(text).waitFor({ state: "hidden" });
  }

  /** For a user who is signed out, Copilot's reply may never end after an error from the model. */
  async endFailedReply(): Promise<void> {
    const ended = this.page.locator(`${LATEST}:not(.chat-response-loading)`);
    await ended.waitFor({ timeout: 3000 }).catch(() => this.cancel());
    await ended.waitFor();
  }

  /** Starts a new conversation. */
  async clear(): Promise<void> {
    await this.page.locator('.part.auxiliarybar [aria-label^="New Chat"]').first().click();
    await this.page.locator(LATEST).waitFor({ state: "hidden" });
  }

  private message(text: string): Locator {
    return this.page.locator(".interactive-request", { hasText: text });
  }

  private async typeAndSend(message: string, { keepsInput = false }: TypingOptions = {}): Promise<void> {
    const { page } = this;
    // A participant stays in the input after its reply.
    await page.keyboard.press(keepsInput ? "Home" : "ControlOrMeta+A");
    // The space closes the completion list, which would otherwise take the Enter.
    await page.keyboard.insertText(`${message} `);
    await page.waitForTimeout(800);
    await page.keyboard.press("Enter");
  }

  /** The new reply takes an old one's row, so only the model can tell that it has begun. */
  private async resend(act: () => Promise<void>): Promise<Reply> {
    this.requestsBefore = this.model.requests.length;
    await act();
    await vi.waitUntil(() => this.model.requests.length > this.requestsBefore, { timeout: RESEND_TIMEOUT_MS });
    return this.reply();
  }
}
