import { writeSync } from "node:fs";
import type { Problem } from "#core";
import { oneLine } from "../host/wording";

const STDOUT = 1;
const STDERR = 2;
const FULL_PIPE_WAIT_MS = 2;

export function print(...lines: string[]): void {
  write(STDOUT, lines.map((line) => `${line}\n`).join(""));
}

export function printExactly(content: string | Uint8Array): void {
  write(STDOUT, content);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

export function warn(message: string): void {
  write(STDERR, `knowhow: ${oneLine(message)}\n`);
}

export function warnExactly(text: string): void {
  write(STDERR, text);
}

/** Someone else's text with a bar before each line, so that no line of it can pass for Knowhow's own. */
export function quoted(text: string): string {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  return lines.map((line) => `| ${line}`).join("\n");
}

/** In the form that editors and CI turn into links. */
export function problemLine({ path, line, severity, message, code }: Problem): string {
  return oneLine(`${path}:${String(line)}: ${severity}: ${message} [${code}]`);
}

/** Not `process.stdout`, which takes a tenth of a command's time to set up. */
function write(descriptor: number, content: string | Uint8Array): void {
  let rest = typeof content === "string" ? Buffer.from(content) : content;
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(descriptor, rest));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // The reader, such as `head`, has seen enough.
      if (code === "EPIPE") return;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, FULL_PIPE_WAIT_MS);
    }
  }
}
