import * as vscode from "vscode";
import type { Injected, Notice } from "#core";
import { recordMessage } from "../../host/usage/record";
import { thousands } from "../../host/wording";
import { newsFirst } from "../injected";
import { toUri } from "../locations";
import { commandLink, link, plain } from "../markdown";
import { isOverflowNews } from "../overflow";
import { listInBackground } from "../servers/listings";
import { REVIEW_COMMAND } from "../servers/review";
import { chooseSkills, composeTranscript } from "./compose";
import { exchanges, type Receipt } from "./history";
import { explainModelError } from "./model-errors";
import { offerReview } from "./server-buttons";
import { converse, offeredTools } from "./tool-loop";
import { note, say, type Turn } from "./turn";

const MAX_SKILLS_NAMED = 5;

/** Sends the message, with its skills, to the model that the user picked. */
export async function answerMessage(turn: Turn): Promise<vscode.ChatResult> {
  let receipt: Receipt | undefined;
  try {
    const earlier = exchanges(turn.history);
    const tools = offeredTools(turn);
    const essentials = await chooseSkills(turn, earlier, tools);
    const { tokens, budget, injected, keep, recent, notices, unapproved } = essentials.prompt;
    void listInBackground(turn, "stale");
    const unmet = notices.find(({ kind }) => kind === "unmet");
    if (unmet) return failed(unmet.message);
    if (essentials.room < 0) {
      return failed(
        `The message is too long for this model, which takes ${thousands(turn.request.model.maxInputTokens)} tokens.`,
      );
    }

    showNotices(turn, notices);
    showSkillsSent(turn, injected);
    const time = Date.now();
    receipt = { tokens, budget, injected, keep, recent, message: essentials.message, time, reply: "" };
    turn.messages.report(essentials.lastMessage, time);
    await recordMessage(turn.knowhow, essentials.prompt);
    await converse(turn, { transcript: await composeTranscript(turn, essentials, earlier), tools, receipt });
    offerReview(turn.stream, unapproved);
    return { metadata: { receipt } };
  } catch (error) {
    if (turn.token.isCancellationRequested) return { metadata: { receipt } };
    turn.log.error(error as Error);
    return { ...failed(explainModelError(error)), metadata: { receipt } };
  }
}

function failed(sentence: string): vscode.ChatResult {
  return { errorDetails: { message: plain(sentence) } };
}

function showNotices(turn: Turn, notices: Notice[]): void {
  for (const { kind, message } of notices) {
    if (kind !== "overflow" || isOverflowNews(turn.context.workspaceState)) note(turn, message);
  }
}

/** The editor folds references away, so a line names the skills too. A server's skill has no file to refer to. */
function showSkillsSent(turn: Turn, injected: Injected[]): void {
  for (const { location } of injected) if (location) turn.stream.reference(toUri(location));
  const named = newsFirst(injected).slice(0, MAX_SKILLS_NAMED);
  const more = injected.length > named.length ? ` and ${thousands(injected.length - named.length)} more` : "";
  const links = named.map(({ name, location, uri }) =>
    location ? link(name, location) : commandLink(name, REVIEW_COMMAND, uri),
  );
  if (links.length > 0) say(turn, `*Skills:* ${links.join(", ")}${more}\n\n`);
}
