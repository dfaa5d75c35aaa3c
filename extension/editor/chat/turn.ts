import * as vscode from "vscode";
import { VERDICT_COMMANDS } from "../explanation";
import type { MessageTracker } from "../last-message/tracker";
import { plain } from "../markdown";
import type { Services } from "../services";

/** One request to the participant, with all that is needed to answer it. */
export interface Turn extends Services {
  messages: MessageTracker;
  request: vscode.ChatRequest;
  history: vscode.ChatContext["history"];
  stream: vscode.ChatResponseStream;
  token: vscode.CancellationToken;
}

/** The message as the user typed it, less the participant's name. */
export function typedText({ command, prompt }: vscode.ChatRequest | vscode.ChatRequestTurn): string {
  return command ? `/${command} ${prompt}` : prompt;
}

/** Streams Knowhow's own Markdown. Chat drops a link to a file that is not on a disk, so that becomes an anchor. */
export function say({ stream }: Turn, markdown: string): void {
  // In text from skills every bracket is escaped, so this finds only the links that `link` made.
  const [first = "", ...rest] = markdown.split(/(?<!\\)\[((?:\\.|[^\\\]])*)\]\((?!file:|command:)([^)]+)\)/);
  stream.markdown(own(first));
  for (let at = 0; at < rest.length; at += 3) {
    const [title = "", target = "", following = ""] = rest.slice(at, at + 3);
    // An anchor shows only the file's name.
    stream.markdown(own(`${title} `));
    stream.anchor(vscode.Uri.parse(target));
    stream.markdown(own(following));
  }
}

/** Knowhow's own words may link to a review or to teaching. The model's may not. */
function own(markdown: string): vscode.MarkdownString {
  const trusted = new vscode.MarkdownString(markdown);
  trusted.isTrusted = { enabledCommands: VERDICT_COMMANDS };
  return trusted;
}

/** Tells the user something, apart from the model's words. */
export function note({ stream }: Turn, sentence: string): void {
  stream.markdown(`> ${plain(sentence)}\n\n`);
}
