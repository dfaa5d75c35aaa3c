// A server of the legacy protocol that follows a `Script`, read afresh for each request. Usage: SCRIPT LOG [PORT]
import { spawn } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

const [scriptFile, log, port] = process.argv.slice(2);
const MEGABYTE = "x".repeat(1_000_000);
const note = (line) => appendFileSync(log, `${line.trim()}\n`);
const script = () => JSON.parse(readFileSync(scriptFile, "utf8"));
let page = 0;

note(`pid ${process.pid}`);
for (const name of script().echoes ?? []) note(`env ${name}=${process.env[name]}`);
if (script().isStubborn) {
  process.on("SIGTERM", () => {});
  note(`pid ${spawn(process.execPath, ["-e", "setTimeout(() => {}, 900_000)"], { stdio: "ignore" }).pid}`);
}

if (script().childHoldsOutput) {
  const options = { stdio: ["ignore", "inherit", "inherit"] };
  note(`pid ${spawn(process.execPath, ["-e", "setTimeout(() => {}, 900_000)"], options).pid}`);
}

function answer({ id, method, params = {} }, write) {
  const {
    name = "mock",
    capabilities = { resources: {} },
    instructions,
    results = {},
    files = {},
    faults = {},
    delaysMs = {},
  } = script();
  const send = (body) => write(`${JSON.stringify({ jsonrpc: "2.0", id, ...body })}\n`, true);
  const reply = (body) => (delaysMs[method] ? setTimeout(send, delaysMs[method], body) : send(body));
  const subject = params.uri ?? params.name ?? (params.cursor === undefined ? "" : `after "${params.cursor}"`);
  note(`${method} ${subject}`);
  switch (faults[method] ?? faults["*"]) {
    case "hang":
      return;
    case "crash":
      console.error(`Error: the database refused the token ${process.env.API_TOKEN}`);
      return process.exit(3);
    case "refuse":
      return reply({ error: { code: -32603, message: `<b>No</b> entry for ${process.env.API_TOKEN}` } });
    case "endless":
      return reply({ result: { skills: [], resources: [], nextCursor: String(++page) } });
    case "flood":
      write(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":{"padding":"`);
      for (let sent = 0; sent < 100; sent++) write(MEGABYTE);
      return write('"}}\n', true);
  }
  if (method === "initialize") {
    const serverInfo = { name, version: "1" };
    return reply({ result: { protocolVersion: "2025-06-18", capabilities, instructions, serverInfo } });
  }
  const file = method === "resources/read" &&
    subject in files && { contents: [{ uri: subject, text: files[subject] }] };
  const result = file || (results[`${method} ${subject}`] ?? results[method]);
  reply(result ? { result } : { error: { code: subject ? -32602 : -32601, message: "Not found" } });
}

if (port) {
  let events;
  const serve = async (request, response) => {
    const { token, isSse, faults = {} } = script();
    if (token && request.headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end();
    if (isSse && request.method === "GET") {
      events = response.writeHead(200, { "content-type": "text/event-stream" });
      return events.write("event: endpoint\ndata: /messages\n\n");
    }
    if (request.method !== "POST" || (isSse && request.url !== "/messages")) return response.writeHead(405).end();
    const message = await json(request);
    if (message.id === undefined) return response.writeHead(202).end();
    if (faults[message.method] === "status-500") return response.writeHead(500).end();
    if (isSse) return response.writeHead(202).end(() => answer(message, (text) => events.write(`data: ${text}\n`)));
    response.setHeader("content-type", "application/json");
    answer(message, (text, isLast) => response[isLast ? "end" : "write"](text));
  };
  createServer(serve).listen(Number(port), "127.0.0.1");
} else {
  process.stdout.on("error", () => {});
  createInterface({ input: process.stdin }).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.id !== undefined) answer(message, (text) => process.stdout.write(text));
  });
}
