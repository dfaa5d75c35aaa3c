// The text of `knowhow help`, made from what each command says about itself.
import { COMMON_OPTIONS, nameOf, type Command, type Option } from "./command";
import { commands } from "./commands";

const WIDTH = 100;
const EXAMPLES = ["init", 'new release-notes "Write release notes from the Git log"', 'why "draft the notes for 2.4"'];

/** The help of one command, or else the list of commands. */
export function help(command: Command | undefined): string {
  const sections = command
    ? [
        [`Usage: knowhow ${command.usage}`],
        wrap(`${command.summary}.`, WIDTH),
        wrap(command.details ?? "", WIDTH),
        section("Options", optionLines({ ...command.options, ...COMMON_OPTIONS }, "version")),
        section("Examples", exampleLines(command.examples ?? [])),
      ]
    : [
        ["Knowhow puts the right agent skills in front of the model on every message."],
        ["Usage: knowhow COMMAND [OPTION]..."],
        section("Commands", columns(commands.map((command) => [nameOf(command), command.summary]))),
        section("Options", optionLines(COMMON_OPTIONS)),
        section("Examples", exampleLines(EXAMPLES)),
        [
          "For a command's options and examples: knowhow help COMMAND",
          "Exits with 0 on success, 1 on findings or not found, and 2 on misuse.",
        ],
      ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [`${title}:`, ...lines] : [];
}

function exampleLines(examples: string[]): string[] {
  return examples.map((example) => `  knowhow ${example}`);
}

function optionLines(options: Record<string, Option>, without?: string): string[] {
  const shown = Object.entries(options).filter(([name]) => name !== without);
  return columns(
    shown.map(([name, { type, short, value = "VALUE", help = "" }]) => [
      `${short ? `-${short},` : "   "} --${name}${type === "string" ? ` ${value}` : ""}`,
      help,
    ]),
  );
}

function columns(rows: [term: string, meaning: string][]): string[] {
  const indent = Math.max(...rows.map(([term]) => term.length)) + 4;
  return rows.flatMap(([term, meaning]) => {
    const [first = "", ...rest] = wrap(meaning, WIDTH - indent);
    return [(`  ${term}`.padEnd(indent) + first).trimEnd(), ...rest.map((line) => " ".repeat(indent) + line)];
  });
}

function wrap(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S(.{0,${String(width - 2)}}\\S)?(?=\\s|$)|\\S+`, "g")) ?? [];
}
