// Asking before a command changes the user's files.
import { EXIT, type ExitCode, type Invocation, type Option } from "./command";
import { print, warn } from "./output";

export const confirmOptions: Record<string, Option> = {
  yes: { type: "boolean", short: "y", help: "Make the changes without asking" },
  "dry-run": { type: "boolean", help: "Show the changes, and make none" },
};

/** Resolves to true if the changes may be made. Otherwise it says why not, and resolves to the command's exit code. */
export async function confirm({ options, json }: Invocation, question: string): Promise<true | ExitCode> {
  if (options["dry-run"]) {
    if (!json) print("", "This was a dry run, so nothing was changed.");
    return EXIT.success;
  }
  if (options.yes) return true;
  if (json || !process.stdin.isTTY || !process.stdout.isTTY) {
    warn("Nothing was changed. To make these changes without being asked, add --yes.");
    return EXIT.findings;
  }
  print("");
  if (/^y(es)?$/i.test((await ask(`${question} [y/N] `)).trim())) return true;
  print("Nothing was changed.");
  return EXIT.success;
}

/** Ctrl+C and Ctrl+D give an empty answer. */
async function ask(question: string): Promise<string> {
  const { createInterface } = await import("node:readline");
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await new Promise<string | undefined>((resolve) => {
    terminal.on("close", resolve).question(question, resolve);
  });
  terminal.close();
  if (answer === undefined) print("");
  return answer ?? "";
}
