// `npm run editor [-- --dev]`: opens examples/ in a real VS Code with the extension installed, in a scratch profile.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { buildOptions, buildVsix, VSIX } from "./lib/build.mjs";
import { codeServer } from "./lib/code-server.mjs";
import { ROOT, run, which } from "./lib/process.mjs";

const EXAMPLES = path.join(ROOT, "examples");
const PROFILE = path.join(ROOT, ".vscode-test");
/** Or examples/ would open in Restricted Mode, where no skill is sent. */
const TRUSTED = "--disable-workspace-trust";

await buildVsix(buildOptions());
if (which("code")) {
  const code = withExtension(["code"]);
  code("--new-window", TRUSTED, EXAMPLES);
} else {
  const server = withExtension([...codeServer(), "--config", path.join(PROFILE, "code-server.yaml")]);
  console.log(
    `\nOpen the address below. Its password is in ${path.join(PROFILE, "code-server.yaml")}. Ctrl+C stops it.\n`,
  );
  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-getting-started-override"];
  server("--bind-addr", "127.0.0.1:0", ...quiet, TRUSTED, EXAMPLES);
}

/** Installs the .vsix in the scratch profile, and returns a function that runs the editor there. */
function withExtension([program, ...prefix]) {
  const settings = path.join(PROFILE, "User", "settings.json");
  mkdirSync(path.dirname(settings), { recursive: true });
  // code-server hides the chat unless told otherwise.
  if (!existsSync(settings)) writeFileSync(settings, '{ "chat.disableAIFeatures": false }\n');
  const folders = ["--user-data-dir", PROFILE, "--extensions-dir", path.join(PROFILE, "extensions")];
  const editor = (...args) => run(program, [...prefix, ...folders, ...args]);
  editor("--install-extension", VSIX, "--force");
  return editor;
}
