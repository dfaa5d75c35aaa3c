import { EXIT, Failure, type Command } from "../command";
import { messageOf, messageOptions } from "../message";
import { print, printJson, warn } from "../output";
import { listUnlisted, onSlow } from "./servers";

export const prompt: Command = {
  usage: "prompt MESSAGE [--file PATH]... [--budget TOKENS]",
  summary: "Print the text that a first message would get",
  operands: [1, 1],
  options: messageOptions,
  examples: ['prompt "write the release notes"', 'prompt "is this safe?" --file migrations/42.sql'],
  async run(invocation) {
    const message = messageOf(invocation);
    const { servers } = invocation.knowhow;
    await listUnlisted(invocation);
    const result = await servers.run((core) => core.prompt(message), { unrefreshed: true, onSlow });
    const { text, tokens, budget, injected, listed, notices, unapproved } = result;
    const unmet = notices.find((notice) => notice.kind === "unmet");
    if (unmet) throw new Failure(unmet.message, EXIT.findings);
    // A message that got its skill has no need of the search, which may list many folders.
    if (!injected.some(({ reason }) => reason === "named" || reason === "ranked")) {
      const outside = await invocation.knowhow.runUnrefreshed((core) => core.outsideRoots());
      if (outside) notices.push({ kind: "warning", message: outside.message });
    }
    if (invocation.json) {
      printJson({ text, tokens, budget, injected, listed, notices, unapproved });
    } else {
      if (text) print(text);
      // That a large library is not sent whole is how Knowhow works, and no news.
      for (const { kind, message } of notices) if (kind !== "overflow") warn(message);
    }
    return EXIT.success;
  },
};
