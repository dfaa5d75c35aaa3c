// Says what is wrong with a command line, and what was probably meant.
import { parseArgs } from "node:util";
import { wasm } from "../host/wasm";
import { COMMON_OPTIONS, nameOf, type Command, type Option } from "./command";
import { commands } from "./commands";

/** What other tools call the same thing. */
const SYNONYMS = new Map(
  Object.entries({
    ls: "list",
    search: "list",
    find: "list",
    show: "load",
    cat: "load",
    explain: "why",
    lint: "check",
    validate: "check",
    fix: "check --fix",
    test: "eval",
    add: "new",
    create: "new",
    install: "init",
    doctor: "status",
    stats: "usage",
    version: "--version",
  }),
);

export function unknownCommand(typed: string): string {
  const meant = SYNONYMS.get(typed.toLowerCase()) ?? wasm().nearestWord(typed, [...commands.map(nameOf), "help"]);
  return `There is no command "${typed}". ${meant ? `Did you mean knowhow ${meant}?` : "To list them: knowhow help"}`;
}

/** For a word that must be one of a few, such as an option's value. */
export function unknownWord(kind: string, typed: string, words: string[]): string {
  const meant = wasm().nearestWord(typed, words);
  return `There is no ${kind} "${typed}". ${meant ? `Did you mean ${meant}?` : `Choose from: ${words.join(", ")}.`}`;
}

/** The first mistake among the options, if it is one of the usual kinds. */
export function optionMistake(args: string[], command: Command | undefined): string | undefined {
  const options = { ...COMMON_OPTIONS, ...command?.options };
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind !== "option") continue;
    const option = Object.hasOwn(options, token.name) ? options[token.name] : undefined;
    if (!option) return unknownOption(args[token.index] ?? "", options, command);
    if (option.type === "boolean" && token.value !== undefined) return `${token.rawName} takes no value.`;
    if (
      option.type === "string" &&
      (token.value === undefined || (!token.inlineValue && token.value.startsWith("-")))
    ) {
      return `${token.rawName} needs a value: --${token.name} ${option.value ?? "VALUE"}`;
    }
  }
  return undefined;
}

function unknownOption(argument: string, options: Record<string, Option>, command: Command | undefined): string {
  const typed = argument.replace(/=.*/s, "");
  if (/\s/.test(typed)) return "Unknown option. Put -- before an argument that starts with a dash.";
  const name = typed.replace(/^-+/, "");
  const owners = commands.filter((other) => Object.hasOwn(other.options ?? {}, name)).map(nameOf);
  const names = Object.keys(options);
  const meant = name.length === 1 ? names.find((known) => known.startsWith(name.toLowerCase())) : undefined;
  const nearest = meant ?? wasm().nearestWord(name, names);
  if (nearest) return `Unknown option ${typed}. Did you mean --${nearest}?`;
  if (owners.length > 0) return `Unknown option ${typed}. It belongs to: ${owners.join(", ")}.`;
  return `Unknown option ${typed}. To list the options: knowhow help ${command ? nameOf(command) : ""}`;
}
