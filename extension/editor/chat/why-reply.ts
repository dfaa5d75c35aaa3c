import type * as vscode from "vscode";
import type { Explanation } from "#core";
import { counted, oneLine, thousands } from "../../host/wording";
import { explanationMarkdown } from "../explanation";
import type { Answered } from "../last-message/tracker";
import { advice, whichMessage } from "../last-message/wording";
import { link, plain } from "../markdown";
import { exchanges, type Exchange, type Receipt } from "./history";
import { say, type Turn } from "./turn";

const MAX_QUOTE_LENGTH = 60;

/** `/why [skill]`. A participant sees only its own messages, so the hook's record stands for the others. */
export async function showWhy(turn: Turn): Promise<vscode.ChatResult> {
  const skill = turn.request.prompt.trim() || undefined;
  const own = exchanges(turn.history).at(-1);
  const other = turn.messages.plainChat();
  if ("time" in other && other.time > (own?.receipt.time ?? 0)) {
    say(turn, other.kind === "failed" ? plain(advice(other)) : explainRecord(other, skill));
  } else if (own) {
    say(turn, await explainExchange(turn, own, skill));
  } else {
    say(turn, "There is nothing to explain yet. Send a message, and then ask `/why`.");
  }
  return {};
}

/** The record holds none of the message's words, so it can speak only of the skills that played a part. */
function explainRecord(record: Answered, skill: string | undefined): string {
  const { explanation } = record.message;
  const skills = explanation.skills.filter(({ name, uri }) => skill === undefined || skill === name || skill === uri);
  const parts = [`**${plain(whichMessage(record))}**`, explanationMarkdown({ ...explanation, skills })];
  if (skill !== undefined && skills.length === 0) {
    parts.push(`No skill called ${plain(skill)} played a part. To learn why, run **Knowhow: Explain a Message**.`);
  }
  return parts.join("\n\n");
}

async function explainExchange({ knowhow }: Turn, { text, receipt }: Exchange, skill?: string): Promise<string> {
  const explanation = await knowhow.run((core) => core.explain({ ...receipt.message, text }, skill));
  if ("Err" in explanation) return plain(explanation.Err);
  const which = plain(`Your message “${oneLine(text, MAX_QUOTE_LENGTH)}” to @knowhow`);
  return `**${which}**\n\n${changeSince(receipt, explanation.Ok)}${explanationMarkdown(explanation.Ok)}`;
}

/** The explanation is worked out afresh, so it must say when the message really got something else. */
function changeSince({ injected, tokens }: Receipt, now: Explanation): string {
  if (tokens === now.tokens && injected.map(({ version }) => version).join() === now.versions.join()) return "";
  const sent = injected.map(({ name, location, reason }) => `- ${link(name, location)} (${reason})\n`).join("");
  const got = `That message got ${counted(injected.length, "skill")}, for ${thousands(tokens)} tokens.`;
  return `${got}\n\n${sent}\nThe library has changed since. This is what it would get now:\n\n`;
}
