import { parseArgs } from "node:util";
import { EXIT, Failure, type Command } from "../command";

export const HOOK_USAGE = "hook HOST";

export const HOOK_OPTIONS = {
  part: { type: "string", value: "I/N", help: "This is entry I of N that carry the text between them" },
  project: { type: "boolean", help: "This entry is a project's, and gives way to the user's own" },
  index: { type: "boolean", help: "Only index the library, as the hook does in the background" },
} satisfies Command["options"];

const OPTIONS = {
  ...HOOK_OPTIONS,
  directory: { type: "string", short: "C", multiple: true },
  json: { type: "boolean" },
} as const;

type Parsed = ReturnType<typeof parseArgs<{ options: typeof OPTIONS; allowPositionals: true }>>;

/** One of the entries that an agent runs for an event, counted from 1. */
export interface Part {
  number: number;
  count: number;
}

export interface HookArguments {
  host: string;
  /** Given with -C, in place of the workspace that the input names. */
  folders: string[] | undefined;
  part: Part;
  isProjectEntry: boolean;
  indexesOnly: boolean;
}

/** Holds even if the rest of the command line is wrong. */
export function isHookCall(args: string[]): boolean {
  return operandsOf(args)[0] === "hook" && !args.includes("--help") && !args.includes("-h");
}

/** The host that a command line names, even if the rest of it is wrong. It is safe as a part of a file name. */
export function hostIn(args: string[]): string {
  return /^[a-z]{1,20}$/.exec(operandsOf(args)[1] ?? "")?.[0] ?? "unknown";
}

export function parseHookArguments(args: string[]): HookArguments {
  const { values, positionals } = usualCall(args) ?? parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [, host, extra] = positionals;
  const [, number = 0, count = 0] = (/^(\d\d?)\/(\d\d?)$/.exec(values.part ?? "1/1") ?? []).map(Number);
  if (host === undefined || extra !== undefined || number < 1 || number > count) {
    throw new Failure(`Usage: knowhow ${HOOK_USAGE} [--part I/N]`, EXIT.misuse);
  }
  return {
    host,
    folders: values.directory,
    part: { number, count },
    isProjectEntry: values.project === true,
    indexesOnly: values.index === true,
  };
}

function operandsOf(args: string[]): string[] {
  return (usualCall(args) ?? parseArgs({ args, options: OPTIONS, strict: false })).positionals;
}

/** The call of a user's own entry. `parseArgs` takes over a millisecond to load, and one message may start seven. */
function usualCall(args: string[]): Parsed | undefined {
  const [, host, part] = /^hook\0(\w+)(?:\0--part\0([\d/]+))?$/.exec(args.join("\0")) ?? [];
  return host === undefined ? undefined : { positionals: ["hook", host], values: { part } };
}
