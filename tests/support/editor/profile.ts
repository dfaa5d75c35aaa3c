// Turns a test's options into the files and command line of a signed-out editor.
import { cpSync } from "node:fs";
import path from "node:path";
import { homeEnvironment, scratchFolder, writeFiles } from "../scratch";

export interface EditorOptions {
  /** Several make a multi-root workspace. `{ virtual: folder }` is served as `virtual:/<its name>`. */
  folders: (string | { virtual: string })[];
  /** The user's home folder. Defaults to an empty one. */
  home?: string;
  settings?: Record<string, unknown>;
  /** False opens the workspace in Restricted Mode, where VS Code offers no model. */
  trusted?: boolean;
  /** False leaves the editor as a new user finds it, with no model. */
  hasModel?: boolean;
  /** False hides the chat participant API from Knowhow. */
  hasParticipants?: boolean;
  theme?: "dark" | "light";
  /** The size of the model's window. */
  maxInputTokens?: number;
  env?: Record<string, string>;
  /** Folders of unpackaged extensions to install beside Knowhow, each named `publisher.name-version`. */
  extensions?: string[];
}

export interface Profile {
  home: string;
  /** The editor's user data; its logs are in `logs/`. */
  data: string;
  args: string[];
  env: NodeJS.ProcessEnv;
  /** The query string that opens the workspace. */
  query: string;
}

const SETTINGS = {
  // Newer editors start in the Copilot harness, which needs a sign-in.
  "chat.defaultToCopilotHarness": false,
  "chat.editor.preferCopilotHarness": false,
  "chat.disableAIFeatures": false,
  "chat.viewSessions.enabled": false,
  "extensions.autoCheckUpdates": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.reduceMotion": "on",
  "workbench.startupEditor": "none",
};

export function createProfile(options: EditorOptions, modelOrigin: string): Profile {
  const { folders, home = scratchFolder({}, "home"), theme = "dark", hasModel = true } = options;
  const settings = { ...SETTINGS, "workbench.colorTheme": theme === "dark" ? "Dark Modern" : "Light Modern" };
  const data = scratchFolder(
    {
      "User/settings.json": JSON.stringify({ ...settings, ...options.settings }),
      "User/chatLanguageModels.json": JSON.stringify(
        hasModel ? [modelProvider(modelOrigin, options.maxInputTokens)] : [],
      ),
    },
    "data",
  );
  const extensions = path.join(data, "extensions");
  const virtual = folders.flatMap((folder) => (typeof folder === "string" ? [] : folder.virtual));
  if (virtual.length > 0) {
    cpSync(path.join(__dirname, "virtual-fs"), path.join(extensions, "test.virtual-fs-1.0.0"), { recursive: true });
  }
  if (options.hasParticipants === false) {
    cpSync(path.join(__dirname, "no-participants"), path.join(extensions, "test.no-participants-1.0.0"), {
      recursive: true,
    });
  }
  for (const folder of options.extensions ?? []) {
    cpSync(folder, path.join(extensions, path.basename(folder)), { recursive: true });
  }
  return {
    home,
    data,
    args: ["--user-data-dir", data, "--extensions-dir", extensions, "--config", path.join(data, "code-server.yaml")],
    env: {
      ...homeEnvironment(home),
      EXTENSIONS_GALLERY: "{}",
      VIRTUAL_FOLDERS: JSON.stringify(Object.fromEntries(virtual.map((folder) => [path.basename(folder), folder]))),
      // The model refuses to act as a proxy, which keeps the editor offline where there is no network namespace.
      HTTP_PROXY: modelOrigin,
      HTTPS_PROXY: modelOrigin,
      NO_PROXY: "127.0.0.1,localhost",
      ...options.env,
    },
    query: workspaceQuery(folders, data),
  };
}

function modelProvider(origin: string, maxInputTokens = 128_000) {
  const url = `${origin}/v1/chat/completions`;
  const model = {
    id: "mock",
    name: "Mock",
    url,
    toolCalling: true,
    vision: false,
    maxInputTokens,
    maxOutputTokens: 4000,
  };
  return { name: "Mock", vendor: "customendpoint", apiType: "chat-completions", models: [model] };
}

function workspaceQuery(folders: EditorOptions["folders"], data: string): string {
  const [first] = folders;
  if (first === undefined) return "ew=true";
  if (folders.length === 1 && typeof first === "string") return `folder=${encodeURIComponent(first)}`;
  const entries = folders.map((folder) =>
    typeof folder === "string" ? { path: folder } : { uri: `virtual:/${path.basename(folder.virtual)}` },
  );
  writeFiles(data, { "test.code-workspace": JSON.stringify({ folders: entries }) });
  return `workspace=${encodeURIComponent(path.join(data, "test.code-workspace"))}`;
}
