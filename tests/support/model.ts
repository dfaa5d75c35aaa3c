// A stand-in language model on loopback, which records requests and follows a script. It speaks OpenAI's chat
// completions, and enough of OpenAI's responses for Codex and of Google's API for the Gemini CLI.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export const DEFAULT_ANSWER = "Mock answer.";

export interface ModelRequest {
  messages: { role: string; text: string }[];
  /** The text of all the messages. */
  text: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** Whether the client hung up before the answer ended. */
  cancelled: boolean;
  body: RequestBody;
}

/** An HTTP error reaches an extension's participant. Copilot's own, when signed out, never finishes after one. */
export type Answer = string | StreamedAnswer | { status: number; message: string; code?: string };

interface StreamedAnswer {
  /** An array is streamed one item at a time, `delayMs` apart. */
  text?: string | string[];
  delayMs?: number;
  /** Streamed first. A client is expected to send it back with the results of the tool calls. */
  reasoning?: { id: string; text: string };
  toolCalls?: { name: string; namespace?: string; input: object }[];
  /** The size that Codex and the Gemini CLI are told their request had. A large one makes them compact. */
  inputTokens?: number;
}

interface RequestBody {
  messages: { role: string; content?: string | { text?: string }[] | null }[];
  tools?: { function: { name: string } }[];
}

/** A message in either of the other two APIs. */
type Item = { role?: string; content?: unknown; output?: unknown; parts?: unknown };

export class MockModel {
  readonly requests: ModelRequest[] = [];
  private script: Answer[] = [];
  private toolCallCount = 0;
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch(() => response.destroy());
  });

  static async start(): Promise<MockModel> {
    const model = new MockModel();
    await once(model.server.listen(0, "127.0.0.1"), "listening");
    return model;
  }

  get origin(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Sets the answers to the next requests, one each. Later ones get `DEFAULT_ANSWER`. */
  willAnswer(...answers: Answer[]): void {
    this.script = answers;
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url === "/v1/responses") return this.respond(await this.take(request, "input"), response);
    if (request.url?.includes(":streamGenerateContent")) {
      return generate(await this.take(request, "contents"), response);
    }
    if (request.url?.endsWith(":generateContent")) {
      const content = { role: "model", parts: [{ text: DEFAULT_ANSWER }] };
      return void response.end(JSON.stringify({ candidates: [{ content, finishReason: "STOP" }] }));
    }
    if (request.url !== "/v1/chat/completions") return void response.writeHead(403).end();
    const record = describe((await json(request)) as RequestBody);
    this.requests.push(record);
    response.on("close", () => (record.cancelled = !response.writableEnded));

    const answer = this.script.shift() ?? DEFAULT_ANSWER;
    if (typeof answer === "string") return this.stream({ text: answer }, response);
    if (!("status" in answer)) return this.stream(answer, response);
    const { status, ...error } = answer;
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error }));
  }

  /** Records a request whose messages are under `key`, and returns the script's next answer. */
  private async take(request: IncomingMessage, key: string): Promise<StreamedAnswer> {
    const body = (await json(request)) as Record<string, Item[]>;
    const messages = (body[key] ?? []).map(({ role = "tool", content, output, parts }) => ({
      role,
      text: textIn(content ?? output ?? parts),
    }));
    const text = messages.map((message) => message.text).join("\n");
    this.requests.push({ messages, text, tools: [], cancelled: false, body: body as unknown as RequestBody });
    const answer = this.script.shift() ?? DEFAULT_ANSWER;
    return typeof answer === "string" ? { text: answer } : (answer as StreamedAnswer);
  }

  private respond({ text = [], toolCalls = [], inputTokens = 0 }: StreamedAnswer, response: ServerResponse): void {
    const send = (type: string, data: object) => response.write(`data: ${JSON.stringify({ type, ...data })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    send("response.created", { response: { id: "mock" } });
    for (const part of [text].flat()) {
      const item = { type: "message", role: "assistant", content: [{ type: "output_text", text: part }] };
      send("response.output_item.done", { item });
    }
    for (const { input, ...tool } of toolCalls) {
      const call_id = `call_${++this.toolCallCount}`;
      const item = { type: "function_call", call_id, ...tool, arguments: JSON.stringify(input) };
      send("response.output_item.done", { item });
    }
    const usage = { input_tokens: inputTokens, output_tokens: 0, total_tokens: inputTokens };
    send("response.completed", { response: { id: "mock", usage } });
    response.end();
  }

  private async stream(
    { text = [], delayMs = 0, reasoning, toolCalls = [] }: StreamedAnswer,
    response: ServerResponse,
  ) {
    const send = (delta: object, finish_reason: string | null = null) => {
      const choices = [{ index: 0, delta, finish_reason }];
      response.write(`data: ${JSON.stringify({ id: "mock", object: "chat.completion.chunk", choices })}\n\n`);
    };
    response.writeHead(200, { "content-type": "text/event-stream" });
    if (reasoning) send({ role: "assistant", cot_id: reasoning.id, cot_summary: reasoning.text });
    for (const content of [text].flat()) {
      send({ role: "assistant", content });
      await sleep(delayMs);
      if (response.destroyed) return;
    }
    for (const [index, { name, input }] of toolCalls.entries()) {
      const call = { name, arguments: JSON.stringify(input) };
      const id = `call_${++this.toolCallCount}`;
      send({ role: "assistant", tool_calls: [{ index, id, type: "function", function: call }] });
    }
    send({}, toolCalls.length > 0 ? "tool_calls" : "stop");
    response.end("data: [DONE]\n\n");
  }
}

function describe(body: RequestBody): ModelRequest {
  const messages = body.messages.map(({ role, content }) => ({
    role,
    text: Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? ""),
  }));
  return {
    messages,
    text: messages.map((message) => message.text).join("\n"),
    tools: body.tools?.map((tool) => tool.function.name) ?? [],
    cancelled: false,
    body,
  };
}

function generate({ text = [], toolCalls = [], inputTokens = 0 }: StreamedAnswer, response: ServerResponse): void {
  const calls = toolCalls.map(({ name, input }) => ({ functionCall: { name, args: input } }));
  const parts = [...[text].flat().map((part) => ({ text: part })), ...calls];
  const candidates = [{ content: { role: "model", parts }, finishReason: "STOP" }];
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(`data: ${JSON.stringify({ candidates, usageMetadata: { promptTokenCount: inputTokens } })}\n\n`);
}

/** Every string in a value, one to a line. */
function textIn(value: unknown): string {
  if (typeof value === "string") return value;
  return value && typeof value === "object" ? Object.values(value).map(textIn).join("\n") : "";
}
