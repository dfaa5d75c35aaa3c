import { fstatSync, readSync } from "node:fs";
import type * as Net from "node:net";
import { withoutLoneSurrogates } from "../../host/json";
import { pause } from "../../host/pause";

const STDIN = 0;
const CHUNK_BYTES = 64 * 1024;
const EMPTY_PIPE_WAIT_MS = 2;
/** An agent writes its input at once, so after this long without more, it has only failed to close the pipe. */
const SILENCE_MS = 2000;

/** The agent's input. Not through `process.stdin`, which takes longer to set up than most entries take to run. */
export function readInput(): string {
  const chunks: Buffer[] = [];
  for (let chunk = readChunk(); chunk.length > 0; chunk = readChunk()) {
    chunks.push(chunk);
    // An agent may leave the pipe open.
    if (chunk.toString().trimEnd().endsWith("}") && isJson(Buffer.concat(chunks).toString())) break;
  }
  return withoutLoneSurrogates(Buffer.concat(chunks).toString());
}

/** Makes a read of an empty pipe return at once, so that an agent that writes nothing cannot stall the hook. */
export function unblockInput(): void {
  const input = fstatSync(STDIN);
  if (!input.isFIFO() && !input.isSocket()) return;
  const { Socket } = require("node:net") as typeof Net;
  new Socket({ fd: STDIN, readable: false, writable: false }).unref();
}

/** Empty at the end of the input, or after a long silence. */
function readChunk(): Buffer {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  for (let waited = 0; waited < SILENCE_MS; waited += EMPTY_PIPE_WAIT_MS) {
    try {
      return chunk.subarray(0, readSync(STDIN, chunk));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Windows reports the end of a pipe as an error.
      if (code === "EOF") break;
      if (code !== "EAGAIN") throw error;
      pause(EMPTY_PIPE_WAIT_MS);
    }
  }
  return Buffer.alloc(0);
}

function isJson(text: string): boolean {
  try {
    // `trim` also removes a byte-order mark.
    JSON.parse(text.trim());
    return true;
  } catch {
    return false;
  }
}
