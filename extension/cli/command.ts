import type { Refusable } from "#core";
import type { Knowhow } from "../host/knowhow";

export const EXIT = { success: 0, findings: 1, misuse: 2 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** What a command is run with. */
export interface Invocation {
  knowhow: Knowhow;
  /** The workspace folders, absolute. */
  folders: string[];
  operands: string[];
  options: Record<string, string | boolean | (string | boolean)[] | undefined>;
  json: boolean;
}

/** An option of a command, as `parseArgs` takes it, with its line in the help. */
export interface Option {
  type: "string" | "boolean";
  short?: string;
  multiple?: boolean;
  /** What the help calls its value, such as `PATH`. */
  value?: string;
  help: string;
}

/** One command of `knowhow`, with all that its help says. */
export interface Command {
  /** What follows `knowhow`, starting with the command's name. */
  usage: string;
  /** What it does, in a few words and without a full stop. */
  summary: string;
  /** A paragraph more, for its own help. */
  details?: string;
  operands: [least: number, most: number];
  options?: Record<string, Option>;
  /** Command lines for its help, each without the leading `knowhow`. */
  examples: string[];
  /** It runs for long enough to gain from optimised code. */
  isLongLived?: boolean;
  run(invocation: Invocation): ExitCode | Promise<ExitCode>;
}

export const COMMON_OPTIONS: Record<string, Option> = {
  directory: {
    type: "string",
    short: "C",
    multiple: true,
    value: "DIR",
    help: "A workspace folder; by default, the repository around the working directory",
  },
  json: { type: "boolean", help: "Print JSON" },
  help: { type: "boolean", short: "h", help: "Show this help" },
  version: { type: "boolean", help: "Print the version" },
};

export function nameOf({ usage }: Command): string {
  return usage.split(" ", 1).join("");
}

/** Ends the command with a message and no stack trace. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode: ExitCode,
  ) {
    super(message);
  }
}

/** The value of a result, or else a `Failure` with its refusal. */
export function granted<T>(result: Refusable<T>): T {
  if ("Err" in result) throw new Failure(result.Err, EXIT.findings);
  return result.Ok;
}

/** The values of an option that may be repeated. */
export function listOption({ options }: Invocation, name: string): string[] {
  return (options[name] ?? []) as string[];
}

export function numberOption({ options }: Invocation, name: string, max: number): number | undefined {
  const typed = options[name];
  if (typeof typed !== "string") return undefined;
  if (!/^\d+$/.test(typed) || Number(typed) > max) {
    throw new Failure(`--${name} takes a whole number from 0 to ${String(max)}, not "${typed}".`, EXIT.misuse);
  }
  return Number(typed);
}
