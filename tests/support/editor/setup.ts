// Runs once before the editor tests, while the network can still be reached.
import { existsSync } from "node:fs";
import type { TestProject } from "vitest/node";
import { VSIX } from "../../../scripts/lib/build.mjs";
import { codeServer } from "../../../scripts/lib/code-server.mjs";
import { which } from "../../../scripts/lib/process.mjs";
import { canIsolate } from "../offline-pool.mjs";

declare module "vitest" {
  interface ProvidedContext {
    editor: { command: string[]; browser: string; vsix: string; isolated: boolean };
  }
}

const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

export default function setup(project: TestProject): void {
  if (!existsSync(VSIX)) throw new Error("There is no .vsix to test. Run `npm run package` first.");
  const onPath = ["chromium", "google-chrome", "chromium-browser"].map((name) => which(name));
  const browser = [process.env.KNOWHOW_BROWSER, ...onPath, MAC_CHROME].find((file) => file && existsSync(file));
  if (!browser) throw new Error("The editor tests need Chromium or Chrome. Install one, or set KNOWHOW_BROWSER.");
  if (!canIsolate) console.warn("No network namespace is available. A proxy that refuses keeps the editor offline.");
  project.provide("editor", { command: codeServer(), browser, vsix: VSIX, isolated: canIsolate });
}
