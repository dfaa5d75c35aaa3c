import { parseArgs } from "node:util";
import { EXIT, Failure, type Command, type Invocation } from "./command";
import { commands } from "./commands";

const COMMON_OPTIONS = {
  directory: { type: "string", short: "C", multiple: true },
  json: { type: "boolean" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean" },
} as const;

export interface CommandLine {
  command: Command | undefined;
  operands: string[];
  options: Invocation["options"];
}

export function parse(args: string[]): CommandLine {
  const everyOption = commands.reduce((options, command) => ({ ...options, ...command.options }), COMMON_OPTIONS);
  const [name] = parseArgs({ args, options: everyOption, strict: false }).positionals;
  const command = commands.find(({ usage }) => usage.split(" ")[0] === name);
  if (!command && name !== undefined && name !== "help") {
    throw new Failure(`There is no command "${name}". Try knowhow --help.`, EXIT.misuse);
  }
  try {
    const options = { ...COMMON_OPTIONS, ...command?.options };
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    return { command, operands: positionals.slice(1), options: { help: name === "help", ...values } };
  } catch (error) {
    const hint = ". Put -- before an argument that starts with a dash.";
    throw new Failure((error as Error).message.replace(/\. To specify a positional.*/s, hint), EXIT.misuse);
  }
}

export function checkOperands({ usage, operands: [least, most] }: Command, operands: string[]): void {
  if (operands.length < least || operands.length > most) {
    const hint = operands.length > most ? " (put quotes around an argument that has spaces)" : "";
    throw new Failure(`Usage: knowhow ${usage}${hint}`, EXIT.misuse);
  }
}

export function help(command: Command | undefined): string {
  return [
    "Usage: knowhow [-C DIR]... COMMAND [--json]",
    "",
    ...(command ? [command] : commands).flatMap(({ usage, summary }) => [`  ${usage}`, `      ${summary}`]),
    "",
    "  -C, --directory DIR  A workspace folder; by default, the repository around the working directory",
    "  --json               Print JSON",
    "  --version            Print the version",
    "",
    "Exits with 0 on success, 1 on findings or not found, and 2 on misuse.",
  ].join("\n");
}
