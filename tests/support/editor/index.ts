// A real VS Code with Copilot Chat, the packaged extension and a mock model, driven through a browser.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { chromium, type Page } from "playwright-core";
import { inject, vi } from "vitest";
import { MockModel } from "../model";
import { homeEnvironment, ROOT } from "../scratch";
import { Chat } from "./chat";
import { createProfile, type EditorOptions, type Profile } from "./profile";
import { startServer } from "./server";

export type { Reply } from "./chat";
export type { EditorOptions } from "./profile";

/** Generous, since CI machines are slow and shared. */
const TIMEOUT_MS = 120_000;

type Cleanup = () => unknown;

export class Editor {
  readonly chat: Chat;

  private constructor(
    readonly page: Page,
    readonly model: MockModel,
    readonly profile: Profile,
    private readonly cleanups: Cleanup[],
  ) {
    this.chat = new Chat(page, model);
  }

  /** Resolves when the chat can take a message. */
  static async start(options: EditorOptions): Promise<Editor> {
    const { trusted = true, hasModel = true } = options;
    const cleanups: Cleanup[] = [];
    let editor: Editor | undefined;
    try {
      const model = await MockModel.start();
      cleanups.push(() => model.stop());
      const profile = createProfile(options, model.origin);
      const server = await startServer(profile, trusted);
      cleanups.push(() => server.stop());
      const browser = await chromium.launch({
        executablePath: inject("editor").browser,
        args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        env: homeEnvironment(profile.data),
      });
      cleanups.push(() => browser.close());
      const context = await browser.newContext({ viewport: { width: 1440, height: 1000 } });
      const page = await context.newPage();
      page.setDefaultTimeout(TIMEOUT_MS);

      editor = new Editor(page, model, profile, cleanups);
      await page.goto(`${server.url}?${profile.query}`);
      await page.locator(".part.auxiliarybar .interactive-input-part").waitFor();
      if (trusted && hasModel) await editor.connectModel();
      await editor.widenChat();
      return editor;
    } catch (error) {
      await editor?.screenshot("failed-to-start").catch(() => {});
      await runCleanups(cleanups);
      throw error;
    }
  }

  /** Runs a command by its title in the palette, such as `View: Toggle Problems`. */
  async command(title: string): Promise<void> {
    await this.pick(`>${title}`, title);
  }

  /** Switches between the modes of plain chat, such as Ask and Agent. */
  async switchChatTo(mode: string): Promise<void> {
    await this.command(`Chat: Open Chat (${mode})`);
    await this.page.locator(".interactive-input-part .chat-mode-picker-item", { hasText: mode }).waitFor();
  }

  /** Opens a workspace file by its relative path. */
  async openFile(file: string): Promise<void> {
    await this.pick(file, path.basename(file));
    await this.page.locator(".tab.active", { hasText: path.basename(file) }).waitFor();
  }

  /** Saves test-results/NAME.png, and returns its path. */
  async screenshot(name: string): Promise<string> {
    const file = path.join(ROOT, "test-results", `${name}.png`);
    await this.page.screenshot({ path: file });
    return file;
  }

  /** Opens a second window on the same workspace. Stop it when it is no longer needed. */
  async openSecondWindow(): Promise<Editor> {
    const page = await this.page.context().newPage();
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.goto(this.page.url());
    await page.locator(".part.auxiliarybar .interactive-input-part").waitFor();
    return new Editor(page, this.model, this.profile, [() => page.close()]);
  }

  /** Ticks or unticks a setting in the settings editor. */
  async toggleSetting(key: string): Promise<void> {
    const { page } = this;
    await this.command("Preferences: Open Settings (UI)");
    await page.locator(".settings-editor .suggest-input-container").click();
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.insertText(`@id:${key}`);
    const box = page.locator(`.setting-value-checkbox[aria-label="${key}"]`);
    await box.click();
    // The editor saves a moment later, and only then marks the setting.
    await page.waitForTimeout(1500);
    await page.locator('.monaco-modal-editor-block [aria-label^="Close"]').first().click();
  }

  /** The text of Knowhow's output channel. */
  log(): string {
    const entries = readdirSync(path.join(this.profile.data, "logs"), { recursive: true, withFileTypes: true });
    const own = entries.filter(({ name }) => name === "Knowhow.log");
    return own.map(({ parentPath, name }) => readFileSync(path.join(parentPath, name), "utf8")).join("");
  }

  async stop(): Promise<void> {
    await runCleanups(this.cleanups);
  }

  private async pick(query: string, label: string): Promise<void> {
    const input = this.page.locator(".quick-input-widget input[type=text]");
    const row = this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first();
    // A list does not gain the commands that are registered while it is open, so it is opened again.
    await vi.waitFor(
      async () => {
        await this.page.keyboard.press("F1");
        await input.fill(query, { timeout: 5000 });
        await row.click({ timeout: 5000 }).catch(async (error) => {
          await this.page.keyboard.press("Escape");
          throw error;
        });
      },
      { timeout: TIMEOUT_MS },
    );
  }

  /** Copilot Chat starts disabled for a user who is signed out. Opening its list of models enables it. */
  async connectModel(): Promise<void> {
    const { page } = this;
    const picker = page.locator(".model-picker-name");
    const picked = picker.and(page.locator('[aria-label*="Mock"]'));
    await this.command("Chat: Manage Language Models");
    if (process.env.KNOWHOW_EDITOR_VERSION) {
      // Newer editors keep a model of Copilot's picked, though it needs a sign-in.
      await page.locator(".monaco-list-row", { hasText: "Mock" }).first().waitFor();
      await page.keyboard.press("Escape");
      await picker.click();
      await page.locator(".context-view").getByText("Mock", { exact: true }).last().click();
      return picked.waitFor();
    }
    await picked.waitFor();
    await page.keyboard.press("Escape");
    // A banner that offers to configure more models would be in every screenshot.
    await page.locator('.interactive-input-part [aria-label="Dismiss notification"]').click();
  }

  /** Gives the chat half of the window, so that a screenshot shows a whole reply. */
  private async widenChat(): Promise<void> {
    const { mouse } = this.page;
    const chat = await this.page.locator(".part.auxiliarybar").boundingBox();
    if (!chat) throw new Error("The chat view is not open.");
    // The divider lies just outside the view.
    await mouse.move(chat.x - 2, 500);
    await mouse.down();
    await mouse.move(720, 500, { steps: 4 });
    await mouse.up();
  }
}

async function runCleanups(cleanups: Cleanup[]): Promise<void> {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}
