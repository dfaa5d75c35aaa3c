// Reads the command line. The hook starts through here on every message, so a mistake is explained only once it is made.
import { parseArgs } from "node:util";
import { COMMON_OPTIONS, EXIT, Failure, nameOf, type Command, type Invocation } from "./command";
import { commands } from "./commands";
import { optionMistake, unknownCommand } from "./mistakes";

export { help } from "./help";

export interface CommandLine {
  command: Command | undefined;
  operands: string[];
  options: Invocation["options"];
}

export function parse(args: string[]): CommandLine {
  const everyOption = commands.reduce((options, command) => ({ ...options, ...command.options }), COMMON_OPTIONS);
  const [name, topic] = parseArgs({ args, options: everyOption, strict: false }).positionals;
  if (name === "help") return { command: commandNamed(topic), operands: [], options: { help: true } };
  const command = commandNamed(name);
  try {
    const options = { ...COMMON_OPTIONS, ...command?.options };
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    return { command, operands: positionals.slice(1), options: values };
  } catch (error) {
    throw new Failure(optionMistake(args, command) ?? (error as Error).message, EXIT.misuse);
  }
}

export function checkOperands({ usage, operands: [least, most] }: Command, operands: string[]): void {
  if (operands.length < least || operands.length > most) {
    const hint = operands.length > most && most > 0 ? " (put quotes around an argument that has spaces)" : "";
    throw new Failure(`Usage: knowhow ${usage}${hint}`, EXIT.misuse);
  }
}

function commandNamed(name: string | undefined): Command | undefined {
  if (name === undefined || name === "help") return undefined;
  const command = commands.find((command) => nameOf(command) === name);
  if (!command) throw new Failure(unknownCommand(name), EXIT.misuse);
  return command;
}
