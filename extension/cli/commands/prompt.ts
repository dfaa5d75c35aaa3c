import { EXIT, Failure, type Command } from "../command";
import { messageOf, messageOptions } from "../message";
import { print, printJson, warn } from "../output";
import { listUnlisted, onSlow } from "./servers";

export const prompt: Command = {
  usage: "prompt MESSAGE [--file PATH]... [--budget N]",
  summary: "Print the text that a first message would get",
  operands: [1, 1],
  options: messageOptions,
  async run(invocation) {
    const message = messageOf(invocation);
    const { servers } = invocation.knowhow;
    await listUnlisted(invocation);
    const result = await servers.run((core) => core.prompt(message), { unrefreshed: true, onSlow });
    const { text, tokens, budget, injected, listed, notices, unapproved } = result;
    const unmet = notices.find((notice) => notice.kind === "unmet");
    if (unmet) throw new Failure(unmet.message, EXIT.findings);
    if (invocation.json) {
      printJson({ text, tokens, budget, injected, listed, notices, unapproved });
    } else {
      if (text) print(text);
      for (const notice of notices) warn(notice.message);
    }
    return EXIT.success;
  },
};
