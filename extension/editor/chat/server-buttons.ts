import type * as vscode from "vscode";
import type { Listed, ServerEntry } from "#core";
import { oneLine } from "../../host/wording";
import { REVIEW_COMMAND } from "../servers/review";

/** The longest that a message waits for a server that it did not ask for. */
export const SERVER_PATIENCE_MS = 100;

const MAX_BUTTONS = 3;
const MAX_NAME_LENGTH = 40;

export function offerReview(stream: vscode.ChatResponseStream, skills: Pick<Listed, "name" | "uri">[]): void {
  for (const { name, uri } of skills.slice(0, MAX_BUTTONS)) {
    const title = `Review the remote skill ${oneLine(name, MAX_NAME_LENGTH)}`;
    stream.button({ command: REVIEW_COMMAND, title, arguments: [uri] });
  }
}

export function offerConsent(stream: vscode.ChatResponseStream, servers: ServerEntry[]): void {
  for (const { label } of servers.filter(({ state }) => state === "needs-consent").slice(0, MAX_BUTTONS)) {
    stream.button({
      command: "knowhow.allowServer",
      title: `Allow ${oneLine(label, MAX_NAME_LENGTH)}…`,
      arguments: [label],
    });
  }
}
