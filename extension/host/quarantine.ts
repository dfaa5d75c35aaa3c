import type { FileRequest } from "#core";
import { discardWasm, wasm } from "./wasm";

/** Keeps a file that traps the core away from it, until that file is edited. */
export class Quarantine {
  private readonly culprits = new Map<string, Buffer>();
  private lastRead: [path: string, content: Uint8Array][] = [];

  /** Passes an answer on, with a failure in place of each culprit. */
  screen(request: FileRequest, answer: unknown): unknown {
    this.lastRead = [];
    if (request.operation !== "read") return answer;
    const paths = request.paths.split("\0");
    return (answer as (Uint8Array | Error)[]).map((content, position) => {
      const path = paths[position] ?? "";
      if (content instanceof Error) return content;
      if (this.culprits.get(path)?.equals(content)) return new Error("it crashes Knowhow; please report this");
      this.lastRead.push([path, content]);
      return content;
    });
  }

  /** After a trap, tries each file that was just read. Tells whether one of them was the cause. */
  findCulprits(): boolean {
    let found = false;
    for (const [path, content] of this.lastRead.splice(0)) {
      try {
        wasm().parseOnly(content);
      } catch {
        discardWasm();
        this.culprits.set(path, Buffer.from(content));
        found = true;
      }
    }
    return found;
  }
}
