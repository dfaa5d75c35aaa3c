import { readSync } from "node:fs";
import { withoutLoneSurrogates } from "../../host/json";
import { pause } from "../../host/pause";

const STDIN = 0;
const CHUNK_BYTES = 64 * 1024;
const EMPTY_PIPE_WAIT_MS = 2;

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

/** Empty at the end of the input. */
function readChunk(): Buffer {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  for (;;) {
    try {
      return chunk.subarray(0, readSync(STDIN, chunk));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Windows reports the end of a pipe as an error.
      if (code === "EOF") return Buffer.alloc(0);
      if (code !== "EAGAIN") throw error;
      pause(EMPTY_PIPE_WAIT_MS);
    }
  }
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
