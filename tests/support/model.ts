// A stand-in language model on loopback. It speaks OpenAI's chat completions, records requests and follows a script.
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
  toolCalls?: { name: string; input: object }[];
}

interface RequestBody {
  messages: { role: string; content?: string | { text?: string }[] | null }[];
  tools?: { function: { name: string } }[];
}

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
