import { momentMs } from "../../host/mcp/servers";
import { EXIT, Failure, type Command } from "../command";
import { messageOf, messageOptions } from "../message";
import { print, printJson, warn } from "../output";
import { onSlow } from "./servers";

export const prompt: Command = {
  usage: "prompt MESSAGE [--file PATH]... [--budget N]",
  summary: "Print the text that a first message would get",
  operands: [1, 1],
  options: messageOptions,
  async run(invocation) {
    const message = messageOf(invocation);
    const { servers } = invocation.knowhow;
    // Only after the cache was deleted: a message does not wait for a fresher listing.
    for (const { label, state } of await servers.list("unlisted-if-quick", undefined, { patienceMs: momentMs() })) {
      if (state === "waiting")
        warn(`The MCP server ${label} has not answered yet. To wait for its skills: knowhow list`);
    }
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
