// The editor that tests and `npm run editor` use: code-server, which is VS Code in a browser, with Copilot Chat.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { cached, condaEnvironment } from "./cache.mjs";
import { fail, run, which, withPath } from "./process.mjs";

/** The oldest editor that the extension supports, unless the variable names another release of code-server. */
const VERSION = process.env.KNOWHOW_EDITOR_VERSION ?? "4.139.1";
/** By release: the dependencies of VS Code whose own builds could not be had from npm, and the nearest that could. */
const SUBSTITUTES = {
  "4.151.0": {
    "@microsoft/copilot-sdk": "npm:@github/copilot-sdk@1.0.34",
    "@vscode/diff": "0.0.2-154",
    "@vscode/proxy-agent": "0.46.0",
  },
};
const NODE_MAJOR = "24";

/** What an outer `npm run` exports about this project and its own Node, which would mislead code-server's install. */
const OUTER_NPM = /^(NODE$|npm_(?!config_)|npm_config_(user_agent|node_gyp|local_prefix|call)$)/;

/** Installs code-server if need be, and returns the command line that starts it. */
export function codeServer() {
  const prefix = nodePrefix();
  const folder = cached(`code-server-${VERSION}`, [`node=${NODE_MAJOR}`], (target) => install(target, prefix));
  return [path.join(prefix, "bin", "node"), path.join(folder, "node_modules/code-server/out/node/entry.js")];
}

/** The installation folder of a Node that code-server accepts. */
function nodePrefix() {
  if (process.platform === "win32") fail("code-server does not run on Windows. Use WSL for the editor tests.");
  // Conda's comes first, as it brings the Kerberos headers that one of the native modules needs.
  if (which("micromamba")) return condaEnvironment("editor-node", [`nodejs=${NODE_MAJOR}`, "krb5"]);
  if (process.versions.node.startsWith(`${NODE_MAJOR}.`)) return path.resolve(process.execPath, "../..");
  fail(
    `The test editor needs Node ${NODE_MAJOR}. Run this command with it, or install micromamba, which can fetch it.`,
  );
}

function install(folder, prefix) {
  const missing = ["c++", "make", "python3"].filter((program) => !which(program));
  if (missing.length > 0) fail(`The test editor compiles native modules. Install ${missing.join(", ")} first.`);
  mkdirSync(folder);
  writeFileSync(path.join(folder, "package.json"), '{ "private": true }\n');
  const inherited = Object.entries(process.env).filter(([name]) => !OUTER_NPM.test(name));
  const env = {
    ...withPath(Object.fromEntries(inherited), path.join(prefix, "bin")),
    CPATH: path.join(prefix, "include"),
    LIBRARY_PATH: path.join(prefix, "lib"),
    JOBS: "max",
    npm_config_nodedir: prefix,
    npm_config_legacy_peer_deps: "true",
  };
  const npm = (...args) => run("npm", args, { cwd: folder, env });
  if (!SUBSTITUTES[VERSION]) return npm("install", `code-server@${VERSION}`);
  // Its install script fetches VS Code's own dependencies, so that runs only once they can all be had.
  npm("install", "--ignore-scripts", `code-server@${VERSION}`);
  const file = path.join(folder, "node_modules/code-server/lib/vscode/package.json");
  const manifest = JSON.parse(readFileSync(file, "utf8"));
  Object.assign(manifest.dependencies, SUBSTITUTES[VERSION]);
  writeFileSync(file, JSON.stringify(manifest, null, 2));
  npm("rebuild");
}
