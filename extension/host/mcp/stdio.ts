import type { ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Definition } from "#core";
import { ProcessTree } from "./processes";

const GRACE_MS = 500;
const KEPT_STDERR_LENGTH = 8192;

/**
 * The SDK's transport, which here also ends the server's descendants. Being a subclass, it is asked for its protocol
 * in place, so the server starts once and not twice.
 */
export class ServerProcess extends StdioClientTransport {
  readonly tree: ProcessTree;
  private stderrTail = "";
  private closing: Promise<void> | undefined;

  constructor(
    { command, args, env, cwd }: Pick<Definition, "command" | "args" | "env" | "cwd">,
    maxBufferSize: number,
  ) {
    const mark = randomUUID();
    super({ command, args, env: { ...env, KNOWHOW_SERVER: mark }, cwd, maxBufferSize, stderr: "pipe" });
    this.tree = new ProcessTree(mark);
    this.stderr?.on("data", (chunk: Buffer) => {
      this.stderrTail = (this.stderrTail + chunk.toString()).slice(-KEPT_STDERR_LENGTH);
    });
  }

  /** The line of its error output that is most likely to say why it stopped. */
  get lastError(): string | undefined {
    const lines = this.stderrTail.split("\n").filter((line) => line.trim());
    return lines.findLast((line) => /^\S*(error|exception)\b/i.test(line)) ?? lines.at(-1);
  }

  override start(): Promise<void> {
    const started = super.start();
    // The SDK forgets its process as soon as it starts closing, and tells of its end only when its pipes close.
    const { _process: child } = this as unknown as { _process?: ChildProcess };
    this.tree.head = child;
    child?.once("exit", () => {
      // A descendant may hold the pipes open. The grace is for reading the server's last output.
      setTimeout(() => {
        child.stdout?.destroy();
        child.stderr?.destroy();
      }, GRACE_MS).unref();
    });
    return started;
  }

  override close(): Promise<void> {
    return (this.closing ??= this.stop());
  }

  private async stop(): Promise<void> {
    this.tree.scan();
    const closed = super.close();
    await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
    this.tree.kill();
    await closed;
  }
}
