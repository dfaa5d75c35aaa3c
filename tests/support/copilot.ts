// The real Copilot CLI, signed out and offline, with a scratch home folder and the mock model.
import { execFile } from "node:child_process";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { copilotCli } from "../../scripts/lib/agent-clis.mjs";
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
  async say(message: string): Promise<string> {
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
      // The model refuses to act as a proxy.
      HTTP_PROXY: model.origin,
      HTTPS_PROXY: model.origin,
      NO_PROXY: "127.0.0.1",
    };
    const before = model.requests.length;
    const run = promisify(execFile)(copilotCli(), args, { cwd: this.folder, env, timeout: 150_000 });
    run.child.stdin?.end();
    const { stdout, stderr } = await run;
    const request = model.requests.slice(before).at(-1);
    if (!request) throw new Error(`Copilot did not ask the model: ${stdout}${stderr}`);
    return request.text;
  }
}
