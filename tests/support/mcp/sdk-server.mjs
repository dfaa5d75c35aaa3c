// A real server of the TypeScript SDK. Usage: sdk-server.mjs FOLDER LOG [PORT]
import { appendFileSync, watch } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { loadSkills } from "@modelcontextprotocol/server/ext/skills/node";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const [folder, log, port] = process.argv.slice(2);
const skills = await loadSkills(folder, { pageSize: 2 });
const create = () => new McpServer({ name: "skills", version: "1" }, { extensions: [skills] });

function record({ method, params } = {}) {
  if (method) appendFileSync(log, `${method} ${params?.uri ?? params?.cursor ?? ""}`.trim() + "\n");
}

// A skill that is added or removed brings a change notice.
watch(folder, () => void skills.reload()).unref();

if (port) {
  const handle = toNodeHandler(createMcpHandler(create));
  const serve = async (request, response) => {
    const body = await json(request).catch(() => undefined);
    record(body);
    await handle(request, response, body);
  };
  createServer(serve).listen(Number(port), "127.0.0.1");
} else {
  serveStdio(create);
  createInterface({ input: process.stdin }).on("line", (line) => record(JSON.parse(line)));
}
