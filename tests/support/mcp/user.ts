// Someone with a home folder and a workspace that configures MCP servers.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Catalog, Prompt, ServerEntry } from "#core";
import { CLI, knowhow, knowhowJson, type CliResult } from "../cli";
import { homeEnvironment, scratchFolder, writeFiles, type Files } from "../scratch";

export class User {
  readonly folder: string;
  /** Generous, since real servers start slowly on a busy machine. */
  env: Record<string, string> = { KNOWHOW_MCP_TIMEOUT: "45" };

  constructor(
    servers: Record<string, unknown>,
    files: Files = {},
    readonly home = scratchFolder({}, "home"),
  ) {
    this.folder = scratchFolder(files);
    this.configure(servers);
  }

  /** One who has allowed all of the servers. */
  static async allowing(servers: Record<string, unknown>, files: Files = {}): Promise<User> {
    const user = new User(servers, files);
    for (const label of Object.keys(servers)) await user.output("servers", "allow", label);
    return user;
  }

  configure(servers: Record<string, unknown>): void {
    writeFiles(this.folder, { ".vscode/mcp.json": JSON.stringify({ servers }) });
  }

  run(...args: string[]): Promise<CliResult> {
    return knowhow(args, this.options);
  }

  /** What a command prints, which must succeed. */
  async output(...args: string[]): Promise<string> {
    const { status, stdout, stderr } = await this.run(...args);
    if (status !== 0) throw new Error(`knowhow ${args.join(" ")} exited with ${status}: ${stderr}`);
    return stdout;
  }

  /** Why a command failed, which it must do without printing anything else. */
  async refusal(...args: string[]): Promise<string> {
    const { status, stdout, stderr } = await this.run(...args);
    if (status !== 1 || stdout) throw new Error(`knowhow ${args.join(" ")} exited with ${status}: ${stdout}`);
    return stderr;
  }

  bytes(...args: string[]): Buffer {
    const env = { ...homeEnvironment(this.home), ...this.env };
    return execFileSync(process.execPath, [CLI, ...args], { cwd: this.folder, env });
  }

  list(): Promise<Catalog> {
    return knowhowJson(["list"], this.options);
  }

  /** Lists every allowed server again. */
  async servers(): Promise<ServerEntry[]> {
    return (await knowhowJson<{ servers: ServerEntry[] }>(["servers"], this.options)).servers;
  }

  prompt(message: string): Promise<Prompt> {
    return knowhowJson(["prompt", message], this.options);
  }

  /** Makes each consent record what the first release would have written. */
  backdateConsent(): void {
    for (const [location, text] of Object.entries(this.stored(".config/knowhow/consent"))) {
      const { version, allowed, server, file } = JSON.parse(text) as Record<string, unknown>;
      writeFileSync(location, JSON.stringify({ version, allowed, server, file }));
    }
  }

  deleteCache(): void {
    rmSync(path.join(this.home, ".cache"), { recursive: true });
  }

  /** The files that Knowhow has written below `relative` in the home folder, by path. */
  stored(relative = ""): Record<string, string> {
    const entries = readdirSync(path.join(this.home, relative), { recursive: true, withFileTypes: true });
    const files = entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
    return Object.fromEntries(files.map((file) => [file, readFileSync(file, "latin1")]));
  }

  private get options() {
    return { home: this.home, cwd: this.folder, env: this.env };
  }
}
