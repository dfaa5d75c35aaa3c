import { writeSync } from "node:fs";
import type * as Tty from "node:tty";
import type { Problem } from "#core";
import { pause } from "../host/pause";
import { oneLine } from "../host/wording";

const STDOUT = 1;
const STDERR = 2;
const FULL_PIPE_WAIT_MS = 2;
const ERASE_LINE = "\r\x1b[K";

let isStatusShown = false;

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

/** The number of columns, if the output goes to a terminal. */
export function terminalWidth(): number | undefined {
  return isTerminal(STDOUT) ? process.stdout.columns || undefined : undefined;
}

/** Shows a line on the terminal until anything else is written. Without a terminal, it does nothing. */
export function showStatus(line: string): void {
  if (!isTerminal(STDERR) || process.env.TERM === "dumb") return;
  if (!isStatusShown) process.once("exit", eraseStatus);
  writeAll(STDERR, ERASE_LINE + line);
  isStatusShown = true;
}

function eraseStatus(): void {
  if (!isStatusShown) return;
  isStatusShown = false;
  process.off("exit", eraseStatus);
  writeAll(STDERR, ERASE_LINE);
}

/** `node:tty` is slow to load, and so is left until something needs it. */
function isTerminal(descriptor: number): boolean {
  return (require("node:tty") as typeof Tty).isatty(descriptor);
}

function write(descriptor: number, content: string | Uint8Array): void {
  eraseStatus();
  writeAll(descriptor, content);
}

/** Not `process.stdout`, which takes a tenth of a command's time to set up. */
function writeAll(descriptor: number, content: string | Uint8Array): void {
  let rest = typeof content === "string" ? Buffer.from(content) : content;
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(descriptor, rest));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // The reader, such as `head`, has seen enough.
      if (code === "EPIPE") return;
      if (code !== "EAGAIN") throw error;
      pause(FULL_PIPE_WAIT_MS);
    }
  }
}
