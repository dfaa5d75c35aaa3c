import { PassThrough } from "node:stream";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

/** Stdio that stays open after its input has ended. The SDK's own closes then, and drops every open request. */
export class LingeringTransport extends StdioServerTransport {
  constructor() {
    const input = new PassThrough();
    super(input);
    // The last request may lack its line end.
    process.stdin.on("end", () => input.write("\n")).pipe(input, { end: false });
    process.stdin.on("error", (error) => this.onerror?.(error));
  }

  override close(): Promise<void> {
    process.stdin.destroy();
    return super.close();
  }
}
