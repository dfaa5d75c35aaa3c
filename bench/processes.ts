// A user's machine: a library, a home folder, and the new processes that an agent or a terminal starts there.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { homeEnvironment, ROOT, scratchFolder } from "../tests/support/scratch";
import type { Library } from "./library";
import type { Contender } from "./measure";

export const CLI = path.join(ROOT, "dist/cli.js");

const STAT_PROGRAM = `const fs = require("fs"); for (const file of require("./files.json")) fs.statSync(file);`;

export class Machine {
  readonly home: string;

  constructor(readonly library: Library) {
    this.home = scratchFolder({ "bare.js": "", "stat.js": STAT_PROGRAM, "files.json": JSON.stringify(library.files) });
  }

  /** A Node process that does nothing. */
  get bare(): Contender {
    return { run: () => this.node([path.join(this.home, "bare.js")]) };
  }

  /** C: a Node process that stats each skill's file. */
  get stat(): Contender {
    return { run: () => this.node([path.join(this.home, "stat.js")]) };
  }

  /** Runs Node, and returns what it printed. Exit code 1 is a command's way to report findings. */
  node(args: string[], input = ""): string {
    try {
      return execFileSync(process.execPath, args, { ...this.options, input, maxBuffer: Infinity }).toString();
    } catch (error) {
      const { status, stdout } = error as { status: number | null; stdout: Buffer };
      if (status === 1 && stdout.length > 0) return stdout.toString();
      throw error;
    }
  }

  /** Like `node`, for processes that run side by side. */
  async start(args: string[], input: string): Promise<string> {
    const child = spawn(process.execPath, args, this.options);
    const chunks: Buffer[] = [];
    child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
    child.stdin.end(input);
    await once(child, "close");
    return Buffer.concat(chunks).toString();
  }

  get options() {
    return { cwd: this.library.folder, env: homeEnvironment(this.home), stdio: "pipe" } as const;
  }
}
