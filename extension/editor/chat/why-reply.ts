import type * as vscode from "vscode";
import type { Explanation } from "#core";
import { counted, thousands } from "../../host/wording";
import { explanationMarkdown } from "../explanation";
import { link, plain } from "../markdown";
import { exchanges, type Receipt } from "./history";
import { say, type Turn } from "./turn";

/** `/why [skill]`, about the conversation's last message. */
export async function showWhy(turn: Turn): Promise<vscode.ChatResult> {
  const { knowhow, history, request, stream } = turn;
  const last = exchanges(history).at(-1);
  if (!last) {
    stream.markdown("There is nothing to explain yet. Send `@knowhow` a message in this chat, and then ask `/why`.");
    return {};
  }
  const skill = request.prompt.trim() || undefined;
  const explanation = await knowhow.run((core) => core.explain({ ...last.receipt.message, text: last.text }, skill));
  if ("Err" in explanation) stream.markdown(plain(explanation.Err));
  else say(turn, changeSince(last.receipt, explanation.Ok) + explanationMarkdown(explanation.Ok));
  return {};
}

/** The explanation is worked out afresh, so it must say when the message really got something else. */
function changeSince({ injected, tokens }: Receipt, now: Explanation): string {
  if (tokens === now.tokens && injected.map(({ version }) => version).join() === now.versions.join()) return "";
  const sent = injected.map(({ name, location, reason }) => `- ${link(name, location)} (${reason})\n`).join("");
  const got = `That message got ${counted(injected.length, "skill")}, for ${thousands(tokens)} tokens.`;
  return `${got}\n\n${sent}\nThe library has changed since. This is what it would get now:\n\n`;
}
