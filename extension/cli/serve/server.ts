// Knowhow's own MCP server. This is a bundle of its own, so it takes the library from its caller.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fromJsonSchema, McpServer, type JsonSchemaType } from "@modelcontextprotocol/server";
import { SkillsExtension } from "@modelcontextprotocol/server/ext/skills";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { version } from "../../../package.json";
import type { Knowhow } from "../../host/knowhow";
import { listSkills, skillTools } from "../../host/tools";
import { warn } from "../output";
import { ServedLibrary } from "./library";
import { listResources, skillSource } from "./source";
import { LingeringTransport } from "./transport";

const INSTRUCTIONS =
  "Skills are the user's own instructions for particular kinds of work. Before a task, call list_skills with a few words that describe it, and load_skill for any that fits.";

/** Clients give a server only a few seconds to start, and the first index of a large library takes longer. */
const MAX_BRIEFING_WAIT_MS = 3000;

/** Resolves when the input has ended and every request is answered. */
export async function serve(knowhow: Knowhow): Promise<void> {
  // With no servers, the tools cannot pass on a remote skill either, whose reader would take Knowhow for its origin.
  knowhow.servers.settings = undefined;
  const library = new ServedLibrary(knowhow);
  const briefing = library.briefing();
  const inTime = Promise.race([briefing, sleep(MAX_BRIEFING_WAIT_MS, [], { ref: false })]);
  const connection = serveStdio(async () => createServer(knowhow, library, await inTime), {
    transport: new LingeringTransport(),
    onerror: ({ message }) => warn(message),
  });
  // Clients often end a server by killing it, so the index is saved now.
  await briefing;
  await knowhow.save();
  // Node has run out of work only once there is nothing left to read, answer or write.
  await once(process, "beforeExit");
  await connection.close();
}

function createServer(knowhow: Knowhow, library: ServedLibrary, briefing: string[]): McpServer {
  const skills = new SkillsExtension({
    source: skillSource(library),
    onWarning: ({ path, message }) => warn(`${path}: ${message}`),
  });
  const instructions = [INSTRUCTIONS, ...briefing].join("\n\n");
  const server = new McpServer(
    { name: "knowhow", version },
    { extensions: [skills], capabilities: { resources: { listChanged: false } }, instructions },
  );
  // In place of the SDK's handler, which has no pages.
  server.server.setRequestHandler("resources/list", ({ params }) => listResources(library, params?.cursor));
  for (const tool of skillTools) {
    const inputSchema = fromJsonSchema(tool.inputSchema as JsonSchemaType, {
      // The tools make sense of any input, and answer a mistake better than a schema's error would.
      getValidator: () => (input) => ({ valid: true, data: input as never, errorMessage: undefined }),
    });
    const annotations = { readOnlyHint: true, openWorldHint: false };
    server.registerTool(tool.name, { description: tool.description, inputSchema, annotations }, async (input) => {
      const result = await tool.call(knowhow, input, {});
      // Many clients show the model no instructions, and none reads them a second time.
      const lead = tool === listSkills ? await library.briefing() : [];
      const text = [...lead, "Ok" in result ? result.Ok : result.Err].join("\n\n");
      return { content: [{ type: "text", text }], isError: "Err" in result };
    });
  }
  return server;
}
