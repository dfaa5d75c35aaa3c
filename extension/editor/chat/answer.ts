import * as vscode from "vscode";
import type { Injected, Notice } from "#core";
import { thousands } from "../../host/wording";
import { toUri } from "../locations";
import { link, plain } from "../markdown";
import { listInBackground } from "../servers/listings";
import { reviewUri } from "../servers/review";
import { chooseSkills, composeTranscript } from "./compose";
import { exchanges, type Receipt } from "./history";
import { explainModelError } from "./model-errors";
import { offerReview } from "./server-buttons";
import { converse, offeredTools } from "./tool-loop";
import type { Turn } from "./turn";

const MAX_SKILLS_NAMED = 5;
const OVERFLOW_TOLD = "overflowTold";

/** Sends the message, with its skills, to the model that the user picked. */
export async function answerMessage(turn: Turn): Promise<vscode.ChatResult> {
  let receipt: Receipt | undefined;
  try {
    const earlier = exchanges(turn.history);
    const tools = offeredTools(turn);
    const essentials = await chooseSkills(turn, earlier, tools);
    const { tokens, budget, injected, keep, notices, unapproved } = essentials.prompt;
    void listInBackground(turn, "stale");
    const unmet = notices.find(({ kind }) => kind === "unmet");
    if (unmet) return failed(unmet.message);
    if (essentials.room < 0) {
      return failed(
        `The message is too long for this model, which takes ${thousands(turn.request.model.maxInputTokens)} tokens.`,
      );
    }

    const noticeLength = (await showNotices(turn, notices)) + showSkillsSent(turn, injected);
    receipt = { tokens, budget, injected, keep, message: essentials.message, noticeLength };
    await converse(turn, { transcript: await composeTranscript(turn, essentials, earlier), tools, kept: keep });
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

/** Returns the length of what it showed. */
async function showNotices({ context, stream }: Turn, notices: Notice[]): Promise<number> {
  const news = notices.filter(({ kind }) => kind !== "overflow" || !context.workspaceState.get(OVERFLOW_TOLD));
  if (news.some(({ kind }) => kind === "overflow")) await context.workspaceState.update(OVERFLOW_TOLD, true);
  const markdown = news.map(({ message }) => `> ${plain(message)}\n\n`).join("");
  if (markdown) stream.markdown(markdown);
  return markdown.length;
}

/** The editor folds references away, so a line names the skills too. Returns its length. */
function showSkillsSent({ stream }: Turn, injected: Injected[]): number {
  for (const { location, uri } of injected) stream.reference(location ? toUri(location) : reviewUri(uri));
  const isStanding = ({ reason }: Injected): number => Number(reason === "pinned" || reason === "all");
  const named = injected.toSorted((a, b) => isStanding(a) - isStanding(b)).slice(0, MAX_SKILLS_NAMED);
  const more = injected.length > named.length ? ` and ${thousands(injected.length - named.length)} more` : "";
  const line =
    named.length > 0
      ? `*Skills: ${named.map(({ name, location }) => link(name, location)).join(", ")}${more}*\n\n`
      : "";
  if (line) stream.markdown(line);
  return line.length;
}
