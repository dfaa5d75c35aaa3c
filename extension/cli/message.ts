import { resolve } from "node:path";
import type { Message } from "#core";
import { listOption, numberOption, type Command, type Invocation } from "./command";

const MAX_BUDGET_TOKENS = 100_000_000;

export const messageOptions: Command["options"] = {
  file: { type: "string", multiple: true, value: "PATH", help: "A file that is open or attached; may be repeated" },
  budget: { type: "string", value: "TOKENS", help: "Try another budget than the configured one" },
};

/** A conversation's first message. As with git, a relative --file starts from -C if that is given. */
export function messageOf(invocation: Invocation): Message {
  const { operands, options } = invocation;
  const files = listOption(invocation, "file");
  return {
    text: operands[0],
    files: options.directory ? files : files.map((file) => resolve(file)),
    workingDirectory: process.cwd(),
    budget: numberOption(invocation, "budget", MAX_BUDGET_TOKENS),
  };
}
