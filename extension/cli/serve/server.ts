// Knowhow's own MCP server. This is a bundle of its own, so it takes the library from its caller.
import { once } from "node:events";
import { fromJsonSchema, McpServer, type JsonSchemaType, type ServerExtension } from "@modelcontextprotocol/server";
import { SkillsExtension } from "@modelcontextprotocol/server/ext/skills";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { version } from "../../../package.json";
import type { Knowhow } from "../../host/knowhow";
import { skillTools } from "../../host/tools";
import { warn } from "../output";
import { skillSource } from "./source";
import { LingeringTransport } from "./transport";

const INSTRUCTIONS =
  "Skills are the user's own instructions for particular kinds of work. Before a task, call list_skills with a few words that describe it, and load_skill for any that fits.";

/** Resolves when the input has ended and every request is answered. */
export async function serve(knowhow: Knowhow): Promise<void> {
  // With no servers, the tools cannot pass on a remote skill either, whose reader would take Knowhow for its origin.
  knowhow.servers.setting = { userFiles: [], configFolder: "", cacheFolder: "" };
  const skills = new SkillsExtension({
    source: skillSource(knowhow),
    onWarning: ({ path, message }) => warn(`${path}: ${message}`),
  });
  const connection = serveStdio(() => createServer(knowhow, skills), {
    transport: new LingeringTransport(),
    onerror: ({ message }) => warn(message),
  });
  // Clients often end a server by killing it, so the index is saved now.
  await knowhow.refresh();
  await knowhow.save();
  // Node has run out of work only once there is nothing left to read, answer or write.
  await once(process, "beforeExit");
  await connection.close();
}

function createServer(knowhow: Knowhow, skills: ServerExtension): McpServer {
  const server = new McpServer(
    { name: "knowhow", version },
    { extensions: [skills], capabilities: { resources: { listChanged: false } }, instructions: INSTRUCTIONS },
  );
  for (const tool of skillTools) {
    const inputSchema = fromJsonSchema(tool.inputSchema as JsonSchemaType, {
      // The tools make sense of any input, and answer a mistake better than a schema's error would.
      getValidator: () => (input) => ({ valid: true, data: input as never, errorMessage: undefined }),
    });
    const annotations = { readOnlyHint: true, openWorldHint: false };
    server.registerTool(tool.name, { description: tool.description, inputSchema, annotations }, async (input) => {
      const result = await tool.call(knowhow, input, {});
      return { content: [{ type: "text", text: "Ok" in result ? result.Ok : result.Err }], isError: "Err" in result };
    });
  }
  return server;
}
