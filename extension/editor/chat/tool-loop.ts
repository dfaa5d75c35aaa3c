import * as vscode from "vscode";
import type { Knowhow } from "../../host/knowhow";
import { loadSkill, skillTools } from "../../host/tools";
import { plain } from "../markdown";
import type { Receipt } from "./history";
import { count, cutToFit } from "./tokens";
import type { Transcript } from "./transcript";
import { note, type Turn } from "./turn";

const MAX_TOOL_ROUNDS = 8;
const MARKUP_TOKENS_PER_CALL = 20;

export interface Conversation {
  transcript: Transcript;
  tools: vscode.LanguageModelChatTool[];
  /** Gains the model's words as they arrive, so that it is right even if the reply is cut short. */
  receipt: Receipt;
}

type AssistantPart = vscode.LanguageModelTextPart | vscode.LanguageModelToolCallPart;

interface Reply {
  /** What goes back to the model as its own message, in the order in which it came. */
  parts: AssistantPart[];
  text: string;
  calls: vscode.LanguageModelToolCallPart[];
}

/** Knowhow's own tools, and those that the user attached. */
export function offeredTools({ request }: Turn): vscode.LanguageModelChatTool[] {
  const attached = vscode.lm.tools.filter(({ name }) => request.toolReferences.some((tool) => tool.name === name));
  const byName = new Map([...attached, ...skillTools].map((tool) => [tool.name, tool]));
  return [...byName.values()].map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
}

/** Streams the model's replies, and answers its tool calls until it makes no more. */
export async function converse(turn: Turn, conversation: Conversation): Promise<void> {
  for (let round = 0; round <= MAX_TOOL_ROUNDS; round++) {
    const reply = await ask(turn, conversation).catch((error: unknown) => {
      if (round > 0 || !lacksToolSupport(error)) throw error;
      note(turn, "This model takes no tools, so it cannot load further skills. You can send one with /use NAME.");
      return ask(turn, { ...conversation, tools: [] });
    });
    if (reply.calls.length === 0 || turn.token.isCancellationRequested) return;
    if (reply.text) {
      turn.stream.markdown("\n\n");
      conversation.receipt.reply += "\n\n";
    }
    if (round < MAX_TOOL_ROUNDS) await answerCalls(turn, conversation, reply);
  }
  turn.stream.markdown(`The model was still calling tools after ${String(MAX_TOOL_ROUNDS)} rounds, so it was stopped.`);
}

async function ask({ request, stream, token }: Turn, { transcript, tools, receipt }: Conversation): Promise<Reply> {
  const justification = "Knowhow answers @knowhow messages with the model that you picked.";
  const response = await request.model.sendRequest(transcript.messages(), { tools, justification }, token);
  const reply: Reply = { parts: [], text: "", calls: [] };
  for await (const part of response.stream) {
    if (token.isCancellationRequested) break;
    keepPart(reply.parts, part);
    if (part instanceof vscode.LanguageModelToolCallPart) reply.calls.push(part);
    if (part instanceof vscode.LanguageModelTextPart) {
      reply.text += part.value;
      receipt.reply += part.value;
      stream.markdown(part.value);
    }
  }
  return reply;
}

/**
 * Thinking parts have no class in the stable API, but must go back as they came: Gemini refuses a tool call without its
 * thought signature. Data parts must not: they hold such things as usage figures, which providers would send as media.
 */
function keepPart(parts: AssistantPart[], part: unknown): void {
  if (part instanceof vscode.LanguageModelDataPart) return;
  if (!(part instanceof vscode.LanguageModelTextPart)) return void parts.push(part as AssistantPart);
  // Streamed pieces are joined, since some providers refuse a part that is empty or only white space.
  const last = parts.at(-1);
  if (last instanceof vscode.LanguageModelTextPart) last.value += part.value;
  else if (part.value) parts.push(new vscode.LanguageModelTextPart(part.value));
}

/** The stable API does not say whether a model takes tools, and many local ones do not. */
function lacksToolSupport(error: unknown): boolean {
  const message = error instanceof Error ? error.message : "";
  return /tool|function.call/i.test(message) && /not support|unsupported|not enabled/i.test(message);
}

async function answerCalls(turn: Turn, conversation: Conversation, { parts, calls }: Reply): Promise<void> {
  const { transcript } = conversation;
  const callTokens = (await count(turn, parts.map(countedText).join(""))) + MARKUP_TOKENS_PER_CALL * calls.length;
  transcript.append(vscode.LanguageModelChatMessage.Assistant(parts), callTokens);

  const results: vscode.LanguageModelToolResultPart[] = [];
  let tokens = 0;
  for (const call of calls) {
    if (turn.token.isCancellationRequested) throw new vscode.CancellationError();
    const room = Math.max(transcript.room - tokens, 0);
    const answer = await callTool(turn, conversation, call, room).catch(
      (error: unknown) => `The tool failed: ${(error as Error).message}`,
    );
    const result = (await cutToFit(turn, answer, room)) || "(Nothing, or nothing that fits the model's window.)";
    results.push(new vscode.LanguageModelToolResultPart(call.callId, [new vscode.LanguageModelTextPart(result)]));
    tokens += await count(turn, result);
  }
  transcript.append(vscode.LanguageModelChatMessage.User(results), tokens);
}

/** Text and thinking parts both hold their words in `value`. */
function countedText(part: AssistantPart): string {
  return part instanceof vscode.LanguageModelToolCallPart ? JSON.stringify(part) : [part.value].flat().join("");
}

async function callTool(
  { knowhow, request, stream, token }: Turn,
  { tools, receipt }: Conversation,
  { name, input }: vscode.LanguageModelToolCallPart,
  room: number,
): Promise<string> {
  const own = skillTools.find((tool) => tool.name === name);
  if (own) {
    stream.progress(plain(`${name} ${Object.values(input).join(" ")}`, 80));
    const answer = await own.call(knowhow, input, { kept: receipt.keep, room });
    if ("Err" in answer) return answer.Err;
    if (own === loadSkill) await keepLoaded(knowhow, receipt, input);
    return answer.Ok;
  }
  // The editor would run any registered tool, but the user chose only these.
  if (!tools.some((tool) => tool.name === name)) return `There is no tool named ${name}.`;
  const options = {
    input,
    toolInvocationToken: request.toolInvocationToken,
    tokenizationOptions: { tokenBudget: room, countTokens: (text: string) => request.model.countTokens(text, token) },
  };
  const { content } = await vscode.lm.invokeTool(name, options, token);
  return content.map(partText).join("\n");
}

/** Tool results are not part of later requests, so a skill that the model loaded joins the topic, which follow-ups get. */
async function keepLoaded(knowhow: Knowhow, receipt: Receipt, input: { name?: unknown; uri?: unknown }): Promise<void> {
  const target = input.name ?? input.uri;
  if (typeof target !== "string") return;
  const loaded = await knowhow.runUnrefreshed((core) => core.keptAfterLoad(target));
  if (loaded && !receipt.keep.some(({ uri }) => uri === loaded.uri)) receipt.keep = [loaded, ...receipt.keep];
}

function partText(part: unknown): string {
  if (part instanceof vscode.LanguageModelTextPart) return part.value;
  return part instanceof vscode.LanguageModelPromptTsxPart ? treeText(part.value) : "(A part that is not text.)";
}

/** Copilot's own tools answer with a tree of prompt elements, whose leaves hold the text. */
function treeText(tree: unknown): string {
  const { node, children, text, lineBreakBefore } = (tree ?? {}) as Record<string, unknown>;
  if (typeof text === "string") return lineBreakBefore ? `\n${text}` : text;
  return Array.isArray(children) ? children.map(treeText).join("") : node ? treeText(node) : "";
}
