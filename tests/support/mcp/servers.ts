// MCP servers to test against, on stdio or loopback. Each keeps a log of the requests that reach it.
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer, type AddressInfo } from "node:net";
import path from "node:path";
import { onTestFinished, vi } from "vitest";
import { scratchFolder } from "../scratch";
import { skillText } from "../skills";
import { pythonWith, REQUIREMENTS } from "../../../scripts/lib/test-tools.mjs";

export const EXTENSION = { resources: {}, extensions: { "io.modelcontextprotocol/skills": {} } };

/** What a mock server does. */
export interface Script {
  name?: string;
  capabilities?: object;
  instructions?: string;
  /** By method, or by method and URI, or as `skills/list after "CURSOR"`. */
  results?: Record<string, object>;
  /** The text of each resource, by URI. */
  files?: Record<string, string>;
  /** By method, or `*`. */
  faults?: Record<string, "hang" | "crash" | "refuse" | "endless" | "flood" | "status-500">;
  /** It ignores SIGTERM and has a child. */
  isStubborn?: boolean;
  /** It has a child that keeps its output open. */
  childHoldsOutput?: boolean;
  /** How long it takes to answer, by method. */
  delaysMs?: Record<string, number>;
  /** The environment variables that it writes to its log. */
  echoes?: string[];
  token?: string;
  isSse?: boolean;
}

export class TestServer {
  private readonly log = path.join(scratchFolder({ log: "" }, "server"), "log");

  constructor(
    private readonly command: string,
    private readonly args: string[],
    private readonly env: Record<string, string> = {},
  ) {}

  /** Its entry in an `mcp.json`. */
  get stdio() {
    return { command: this.command, args: [...this.args, this.log], env: this.env };
  }

  /** Serves it on loopback until the test ends, and returns its entry in an `mcp.json`. */
  async http(port?: number) {
    const address = { host: "127.0.0.1", port: port ?? (await freePort()) };
    const env = { PATH: process.env.PATH, HOME: path.dirname(this.log), ...this.env };
    const child = spawn(this.command, [...this.stdio.args, String(address.port)], { env, stdio: "ignore" });
    onTestFinished(() => void child.kill("SIGKILL"));
    const isListening = async () => {
      const socket = connect(address);
      await once(socket, "connect").finally(() => socket.destroy());
    };
    await vi.waitFor(isListening, { timeout: 100_000, interval: 200 });
    return { type: "http", url: `http://127.0.0.1:${address.port}/mcp` };
  }

  /** Each as `method subject`, if it starts with `prefix`. */
  requests(prefix = ""): string[] {
    return readFileSync(this.log, "utf8")
      .split("\n")
      .filter((line) => line && line.startsWith(prefix));
  }

  /** Of a mock: its processes that are still running. */
  survivors(): string[] {
    const state = (pid: string) => spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout.trim();
    return this.requests("pid ").filter((line) => /^[^Z]/.test(state(line.slice(4))));
  }
}

export class MockServer extends TestServer {
  private readonly file: string;

  constructor(script: Script) {
    const file = path.join(scratchFolder({}, "script"), "script.json");
    super(process.execPath, [path.join(__dirname, "mock-server.mjs"), file]);
    this.file = file;
    this.follow(script);
  }

  follow(script: Script): void {
    writeFileSync(this.file, JSON.stringify(script));
  }
}

export function sdkServer(folder: string): TestServer {
  return new TestServer(process.execPath, [path.join(__dirname, "sdk-server.mjs"), folder]);
}

export function fastMcpServer(major: 3 | 4, provider: "extension" | "resources" | "tools", folder: string): TestServer {
  const env = { FASTMCP_CHECK_FOR_UPDATES: "off", FASTMCP_TELEMETRY_MODE: "off" };
  return new TestServer(
    pythonWith(REQUIREMENTS[`fastMcp${major}`]),
    [path.join(__dirname, "fastmcp_server.py"), provider, folder],
    env,
  );
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export function digest(content: string): string {
  return `sha256:${createHash("sha256").update(content).digest("hex")}`;
}

export interface MockSkill {
  entry: { uri: string; frontmatter: Record<string, unknown>; resources?: unknown };
  files: Record<string, string>;
}

/** A skill of the extension's format at `skill://FOLDER`. `extra` is more frontmatter. */
export function mockSkill(folder: string, description: string, body: string, supporting = {}, extra = {}): MockSkill {
  const name = path.posix.basename(folder);
  const more = Object.entries(extra).map(([key, value]) => `\n${key}: ${JSON.stringify(value)}`);
  const texts = Object.entries<string>({
    "SKILL.md": skillText(name, description + more.join(""), body),
    ...supporting,
  });
  const files = Object.fromEntries(texts.map(([file, text]) => [`skill://${folder}/${file}`, text]));
  const resources = Object.entries(files).map(([uri, text]) => ({ uri, digest: digest(text), size: text.length }));
  return {
    entry: { uri: `skill://${folder}/SKILL.md`, frontmatter: { name, description, ...extra }, resources },
    files,
  };
}

/** The script of a server that has the extension and lists `skills`. */
export function serving(...skills: MockSkill[]): Required<Pick<Script, "capabilities" | "results" | "files">> {
  const gets = skills.map(({ entry }) => [`skills/get ${entry.uri}`, { skill: entry }]);
  return {
    capabilities: EXTENSION,
    results: { "skills/list": { skills: skills.map(({ entry }) => entry) }, ...Object.fromEntries(gets) },
    files: Object.assign({}, ...skills.map(({ files }) => files)),
  };
}
