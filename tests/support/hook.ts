// Calls the built hook as each host does, and reads its answer as that host would.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { closeSync, openSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { CLI, knowhow } from "./cli";
import { homeEnvironment, scratchFolder } from "./scratch";

export type Harness = "local" | "runtime" | "claude";

let clock = Date.UTC(2026, 0, 1);

export function skill(description: string, body: string, more = ""): string {
  return `---\ndescription: ${description}\n${more}---\n${body}\n`;
}

/** About `length` characters of prose that starts with `mark`. */
export function prose(mark: string, length: number): string {
  return `${mark} ${"Keep each change small and plain. ".repeat(length / 34)}`;
}

export function copies(text: string, mark: string): number {
  return text.split(mark).length - 1;
}

/** The content of every file in a folder. */
export function everythingIn(folder: string): string {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map((entry) => readFileSync(path.join(entry.parentPath, entry.name), "utf8")).join("\n");
}

export class HookSession {
  readonly id = randomUUID();
  /** What the hook has had to tell the user. */
  readonly warnings: string[] = [];

  constructor(
    private readonly harness: Harness,
    private readonly folder: string,
    readonly home = scratchFolder({}, "home"),
    private readonly env: Record<string, string> = {},
  ) {}

  private get host(): string {
    return this.harness === "claude" ? "claude" : "copilot";
  }

  /** What the host writes for a new message. */
  input(prompt: string, more: object = {}): string {
    const timestamp = new Date((clock += 1000));
    const common = { hook_event_name: "UserPromptSubmit", session_id: this.id, transcript_path: "/none" };
    const own = {
      local: { ...common, timestamp },
      runtime: { sessionId: this.id, timestamp: +timestamp, transformedPrompt: `<now/>${prompt}` },
      claude: common,
    }[this.harness];
    return JSON.stringify({ ...own, cwd: this.folder, prompt, ...more });
  }

  /** The text that a message gets. */
  say(prompt: string, more?: object): Promise<string> {
    return this.call(this.input(prompt, more));
  }

  /** A message for which the hook finds the workspace, and then fails, with EBADF, to write its answer. */
  fail(): void {
    const readOnly = openSync(CLI, "r");
    const { status, stderr } = spawnSync(process.execPath, [CLI, "hook", this.host], {
      env: { ...homeEnvironment(this.home), ...this.env },
      input: this.input("hello"),
      stdio: ["pipe", readOnly, "pipe"],
    });
    closeSync(readOnly);
    expect([status, String(stderr)]).toEqual([0, expect.stringContaining("EBADF")]);
  }

  async compact(): Promise<void> {
    const input = { hook_event_name: "PreCompact", trigger: "manual", session_id: this.id, cwd: this.folder };
    expect(await this.call(JSON.stringify(input))).toBe("");
  }

  async call(stdin: string): Promise<string> {
    const { harness, home } = this;
    const env = harness === "runtime" ? { COPILOT_CLI: "1", ...this.env } : this.env;
    const result = await knowhow(["hook", this.host], { home, stdin, env });
    expect(result).toMatchObject({ status: 0, stderr: "" });
    if (!result.stdout) return "";
    const lines = result.stdout.trimEnd().split("\n");
    const { type, message, systemMessage, ...output } = Object.assign({}, ...lines.map((line) => JSON.parse(line)));
    this.warnings.push(...[type === "progress" ? message : systemMessage].filter(Boolean));
    if (Object.keys(output).length === 0) return "";
    expect(Object.keys(output)).toHaveLength(1);
    if (harness === "local") return output.additionalContext;
    if (harness === "claude") return output.hookSpecificOutput.additionalContext;
    const prefix = `${JSON.parse(stdin).transformedPrompt}\n\n`;
    expect(output.modifiedTransformedPrompt.slice(0, prefix.length)).toBe(prefix);
    return output.modifiedTransformedPrompt.slice(prefix.length);
  }
}
