// The real Codex and Gemini CLI, signed out, with a scratch home folder and the mock model.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { codexCli, geminiCli } from "../../scripts/lib/agent-clis.mjs";
import { copies, skill } from "./hook";
import type { MockModel } from "./model";
import { homeEnvironment, scratchFolder } from "./scratch";

/** A project with one skill for every message, and two for files. */
export function taskProject(style = ""): string {
  return scratchFolder({
    ".agents/skills/style/SKILL.md": skill("House style", `STYLE-BODY ${style}`, "name: style\n"),
    ".agents/skills/sql/SKILL.md": skill("SQL rules", "SQL-BODY", "name: sql\npaths: '**/*.sql'\n"),
    ".agents/skills/css/SKILL.md": skill("CSS rules", "CSS-BODY", "name: css\npaths: '**/*.css'\n"),
    "db/a.sql": "select 1",
    "db/b.sql": "select 2",
    "a.css": "a {}",
  });
}

/** How often a request holds each skill of the `taskProject`. */
export function bodiesIn(request: string): Record<string, number> {
  return { style: copies(request, "STYLE-BODY"), sql: copies(request, "SQL-BODY"), css: copies(request, "CSS-BODY") };
}

/** Runs an agent for one message, and returns the text of the model's last request. */
export async function lastRequest(
  model: MockModel,
  [program, ...args]: string[],
  cwd: string,
  variables: NodeJS.ProcessEnv,
): Promise<string> {
  const env = {
    ...variables,
    AWS_EC2_METADATA_DISABLED: "true",
    METADATA_SERVER_DETECTION: "none",
    // The model refuses to act as a proxy.
    HTTP_PROXY: model.origin,
    HTTPS_PROXY: model.origin,
    NO_PROXY: "127.0.0.1",
  };
  const before = model.requests.length;
  const run = promisify(execFile)(program, args, { cwd, env, timeout: 150_000 });
  run.child.stdin?.end();
  const { stdout, stderr } = await run;
  const request = model.requests.slice(before).at(-1);
  if (!request) throw new Error(`${program} did not ask the model: ${stdout}${stderr}`);
  return request.text;
}

export class Codex {
  readonly home: string;
  private hasSession = false;

  constructor(
    private readonly model: MockModel,
    private readonly folder: string,
  ) {
    const config = `
      model = "mock"
      model_provider = "mock"
      model_auto_compact_token_limit = 100000
      sandbox_mode = "danger-full-access"
      check_for_update_on_startup = false
      model_providers.mock = { name = "mock", base_url = "${model.origin}/v1", wire_api = "responses" }
      analytics.enabled = false
      feedback.enabled = false
      otel = { exporter = "none", trace_exporter = "none", metrics_exporter = "none" }
      features.plugins = false
      features.shell_snapshot = false
    `;
    this.home = scratchFolder({ ".codex/config.toml": config }, "home");
  }

  /** Sends the conversation's next message, and returns the text of the model's last request. */
  say(message: string): Promise<string> {
    const resume = this.hasSession ? ["resume", "--last"] : [];
    this.hasSession = true;
    const args = ["exec", ...resume, "--skip-git-repo-check", "--dangerously-bypass-hook-trust", message];
    return lastRequest(this.model, [process.execPath, codexCli(), ...args], this.folder, homeEnvironment(this.home));
  }
}

export class Gemini {
  readonly home: string;
  private hasSession = false;

  constructor(
    private readonly model: MockModel,
    private readonly folder: string,
  ) {
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      tools: { useRipgrep: false },
      model: { name: "gemini-2.5-flash" },
    };
    this.home = scratchFolder({ ".gemini/settings.json": JSON.stringify(settings) }, "home");
  }

  /** Sends the conversation's next message, and returns the text of the model's last request. */
  say(message: string): Promise<string> {
    const resume = this.hasSession ? ["--resume", "latest"] : [];
    this.hasSession = true;
    return lastRequest(this.model, [process.execPath, geminiCli(), "--yolo", ...resume, "-p", message], this.folder, {
      ...homeEnvironment(this.home),
      GEMINI_API_KEY: "mock",
      GOOGLE_GEMINI_BASE_URL: this.model.origin,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GEMINI_CLI_NO_RELAUNCH: "true",
      GEMINI_TELEMETRY_ENABLED: "false",
    });
  }
}
