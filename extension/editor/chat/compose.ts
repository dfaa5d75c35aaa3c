import * as vscode from "vscode";
import type { LastMessage, Message, Prompt } from "#core";
import type { RunOptions } from "../../host/mcp/servers";
import { wasm } from "../../host/wasm";
import { openFiles } from "../locations";
import { plain } from "../markdown";
import { attachedFiles, attachmentText, readAttachments, type Attachment } from "./attachments";
import type { Exchange } from "./history";
import { SERVER_PATIENCE_MS } from "./server-buttons";
import { count, cutToFit } from "./tokens";
import { Transcript, type SizedExchange } from "./transcript";
import { note, typedText, type Turn } from "./turn";

/** The rest of the window is for the markup around messages, which no count includes. */
const USABLE_SHARE_OF_WINDOW = 0.95;
const MARKUP_TOKENS_PER_EXCHANGE = 10;
const MAX_REFITS = 4;
/** Some providers refuse an empty message. */
const NO_TEXT = "(No text.)";

/** The parts of a request that are never cut. */
export interface Essentials {
  message: Message;
  prompt: Prompt;
  lastMessage: LastMessage;
  /** The tokens left for attachments and history. Below zero, the message itself is too long. */
  room: number;
}

/** The core estimates tokens, so the model's own count has the last word. */
export async function chooseSkills(turn: Turn, earlier: Exchange[], tools: object[]): Promise<Essentials> {
  const { request, knowhow } = turn;
  const text = typedText(request);
  const window = request.model.maxInputTokens;
  const room = Math.floor(window * USABLE_SHARE_OF_WINDOW) - (await count(turn, text + JSON.stringify(tools)));
  const files = [...attachedFiles(request.references), ...openFiles()];
  const { keep: kept = [], recent = {} } = earlier.at(-1)?.receipt ?? {};
  let message: Message = { files, kept, recent, window, ceiling: Math.max(room, 0) };
  const waiting: RunOptions = {
    patienceMs: SERVER_PATIENCE_MS,
    onWait: (label) => turn.stream.progress(plain(`Asking the MCP server ${label}…`)),
  };
  for (let refits = 0; ; refits++) {
    const answer = await knowhow.servers.run((core) => core.answerChat({ ...message, text }), waiting);
    const tokens = await count(turn, answer.prompt.text);
    if (tokens <= room || room < 0 || refits === MAX_REFITS) return { ...answer, message, room: room - tokens };
    message = { ...message, ceiling: Math.floor((answer.prompt.tokens * room) / tokens) };
  }
}

export async function composeTranscript(turn: Turn, essentials: Essentials, earlier: Exchange[]): Promise<Transcript> {
  const { prompt, room } = essentials;
  const attachments = await readAttachments(turn.request.references);
  const sizes = await Promise.all(attachments.map((attachment) => count(turn, attachmentText(attachment))));
  const shares = wasm().shareWindow({ room, attachments: sizes, history: [] }).attachments;
  const fitted = attachments.map(({ label, content }, position) =>
    cutToFit(turn, content, shares[position] ?? 0, (kept) => attachmentText({ label, content: kept })),
  );
  const attached = (await Promise.all(fitted)).join("");
  const cut = attachments.filter((_, position) => shares[position] !== sizes[position]).map(({ label }) => label);
  if (cut.length > 0) note(turn, `Cut to fit this model's window: ${cut.join(", ")}.`);

  const skills = prompt.text ? [vscode.LanguageModelChatMessage.User(prompt.text)] : [];
  const transcript = new Transcript(skills, await sizedHistory(turn, earlier, attachments), room);
  const message = vscode.LanguageModelChatMessage.User(attached + typedText(turn.request) || NO_TEXT);
  transcript.append(message, await count(turn, attached));
  return transcript;
}

/** A file that was attached more than once goes only with the latest of those messages. */
async function sizedHistory(turn: Turn, earlier: Exchange[], current: Attachment[]): Promise<SizedExchange[]> {
  const shown = new Set(current.map(attachmentText));
  const history: SizedExchange[] = [];
  let total = 0;
  for (const { references, text, receipt } of earlier.toReversed()) {
    if (total > turn.request.model.maxInputTokens) break;
    const attached = (await readAttachments(references)).map(attachmentText).filter((text) => !shown.has(text));
    attached.forEach((text) => shown.add(text));
    const caveat = attached.length > 0 ? "(These attachments are shown as they are now, and may have changed.)\n" : "";
    const asked = caveat + attached.join("") + text || NO_TEXT;
    const tokens = (await count(turn, asked + receipt.reply)) + MARKUP_TOKENS_PER_EXCHANGE;
    const answered = vscode.LanguageModelChatMessage.Assistant(receipt.reply || NO_TEXT);
    history.unshift({ messages: [vscode.LanguageModelChatMessage.User(asked), answered], tokens });
    total += tokens;
  }
  return history;
}
