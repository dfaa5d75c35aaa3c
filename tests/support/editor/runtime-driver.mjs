// Chats with the Copilot runtime that the editor ships, set up as the editor's agent host does it.
// Usage: runtime-driver.mjs EDITOR_ENTRY MODEL_URL PLUGIN MESSAGE...
import { createRequire } from "node:module";
import path from "node:path";

const [entry, baseUrl, plugin, ...messages] = process.argv.slice(2);
const require = createRequire(path.join(entry, "../../../lib/vscode/package.json"));
const sdk = Object.keys(require("./package.json").dependencies).find((name) => name.endsWith("/copilot-sdk"));
const { CopilotClient } = require(sdk);

const client = new CopilotClient({ useLoggedInUser: false, clientInfo: { applicationName: "vscode-agent-host" } });
await client.start();
const session = await client.createSession({
  model: "mock",
  provider: { type: "openai", baseUrl },
  workingDirectory: process.cwd(),
  pluginDirectories: [plugin],
  streaming: true,
  enableFileHooks: true,
  enableConfigDiscovery: true,
  enableSkills: true,
  onPermissionRequest: () => ({ kind: "reject" }),
  // On some turns the editor adds context of its own, which replaces that of every other hook on this event.
  hooks: { onUserPromptSubmitted: () => ({ additionalContext: "EDITOR-CONTEXT" }) },
});
for (const prompt of messages) await session.sendAndWait({ prompt }, 120_000);
await client.stop();
