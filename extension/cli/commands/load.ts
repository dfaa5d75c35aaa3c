import { EXIT, granted, type Command } from "../command";
import { printExactly, quoted, warn, warnExactly } from "../output";
import { onSlow } from "./servers";

export const load: Command = {
  usage: "load NAME|URI [ARG...]",
  summary: "Print a skill's body, or the file that the URI names",
  operands: [1, Infinity],
  examples: ["load api-errors", "load deploy staging", "load skill://local/api-errors/_manifest"],
  async run({ knowhow, operands: [target, ...words] }) {
    // Imported here because no other command needs it, and it is slow to load.
    const isTerminal = (await import("node:tty")).isatty(1);
    const { content, notes, frontmatter } = granted(
      await knowhow.servers.run((core) => core.load({ target, arguments: words }, isTerminal), { onSlow }),
    );
    notes.forEach(warn);
    if (frontmatter !== undefined) {
      warn("Its frontmatter is:");
      warnExactly(`${quoted(frontmatter)}\n`);
    }
    printExactly(content);
    return EXIT.success;
  },
};
