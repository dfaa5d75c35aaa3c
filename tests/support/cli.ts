// Runs the built `knowhow` command as a user would.
import { execFile } from "node:child_process";
import path from "node:path";
import { homeEnvironment, ROOT, scratchFolder } from "./scratch";

export const CLI = path.join(ROOT, "dist", "cli.js");

export interface CliOptions {
  /** Defaults to the home folder. */
  cwd?: string;
  /** Defaults to a new, empty folder. Pass the same one again to keep caches and state. */
  home?: string;
  stdin?: string | Uint8Array;
  env?: Record<string, string>;
  /** A cap on all that the process allocates, which Linux enforces. */
  maxMegabytes?: number;
  /** A cap on the size of each file that the process writes. Like a nearly full disk, it cuts a write short. */
  maxFileBytes?: number;
}

export interface CliResult {
  /** Null if the process was killed. */
  status: number | null;
  stdout: string;
  stderr: string;
}

/** The words to put before a command so that it cannot write a larger file. The shell counts in blocks of 512 bytes. */
export function withFileSizeCap(bytes: number): string[] {
  return ["sh", "-c", `trap '' XFSZ && ulimit -f ${Math.floor(bytes / 512)} && exec "$@"`, "sh"];
}

export function knowhow(args: string[], options: CliOptions = {}): Promise<CliResult> {
  const { home = scratchFolder({}, "home"), cwd = home, stdin, maxMegabytes, maxFileBytes } = options;
  const env = { ...homeEnvironment(home), ...options.env };
  const cap = maxMegabytes ? ["sh", "-c", `ulimit -d ${maxMegabytes * 1000} && exec "$@"`, "sh"] : [];
  const fileCap = maxFileBytes === undefined ? [] : withFileSizeCap(maxFileBytes);
  const [program, ...words] = [...cap, ...fileCap, process.execPath, CLI, ...args];
  return new Promise((resolve) => {
    const limits = { timeout: 50_000, maxBuffer: Infinity };
    const child = execFile(program, words, { cwd, env, ...limits }, (_error, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
    // A command may exit without reading its input.
    child.stdin?.on("error", () => {}).end(stdin);
  });
}

/** The parsed output of a command run with `--json`, which must succeed. */
export async function knowhowJson<T = unknown>(args: string[], options?: CliOptions): Promise<T> {
  const { status, stdout, stderr } = await knowhow([...args, "--json"], options);
  if (status !== 0) throw new Error(`knowhow ${args.join(" ")} exited with ${status}: ${stderr}`);
  return JSON.parse(stdout) as T;
}
