// The real Copilot CLI, signed out and offline, with a scratch home folder and the mock model.
import { symlinkSync } from "node:fs";
import path from "node:path";
import { copilotCli } from "../../scripts/lib/agent-clis.mjs";
import { lastRequest } from "./agents";
import type { MockModel } from "./model";
import { homeEnvironment, scratchFolder } from "./scratch";

/** The program unpacks 235 MB on its first run, which the homes of one test file share. */
let unpacked: string | undefined;

export class Copilot {
  readonly home = scratchFolder({ ".cache/": "" }, "home");
  private hasSession = false;

  constructor(
    private readonly model: MockModel,
    private readonly folder: string,
    private readonly plugin?: string,
  ) {
    symlinkSync((unpacked ??= scratchFolder({}, "copilot")), path.join(this.home, ".cache", "copilot"));
  }

  /** Sends the conversation's next message, and returns the text of the model's last request. */
  say(message: string): Promise<string> {
    const { model, plugin } = this;
    const args = ["-p", message, "-s", "--disable-client-telemetry"];
    if (plugin) args.push("--plugin-dir", plugin);
    if (this.hasSession) args.push("--continue");
    this.hasSession = true;
    const env = {
      ...homeEnvironment(this.home),
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_MODEL: "mock",
      COPILOT_PROVIDER_BASE_URL: `${model.origin}/v1`,
    };
    return lastRequest(model, [copilotCli(), ...args], this.folder, env);
  }
}
