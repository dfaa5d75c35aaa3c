// Bundles the TypeScript, and the npm libraries that it imports.
import { cpSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { ROOT } from "./process.mjs";

/**
 * Each entry becomes dist/NAME.js. To keep something heavy off a cold start, add it here and load it when needed with
 * `require("./NAME.js")`, which is left for Node to resolve.
 */
const ENTRIES = {
  extension: "extension/editor/extension.ts",
  cli: "extension/cli/main.ts",
  commands: "extension/cli/run-command.ts",
  "mcp-client": "extension/host/mcp/client.ts",
  "mcp-server": "extension/cli/serve/server.ts",
};

/** Where each WASM module is, from dist/. */
const WASM_MODULES = { "#core": "./wasm/knowhow.js", "#triage": "./wasm/triage.js" };

const OPTIONS = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  // ES modules first: unused parts can be dropped, and UMD builds hide their imports from the bundler.
  mainFields: ["module", "main"],
  external: ["vscode", ...Object.keys(WASM_MODULES), ...Object.keys(ENTRIES).map((name) => `./${name}.js`)],
  // `import()` becomes `require`, which spares a cold start the ES module loader.
  supported: { "dynamic-import": false },
  legalComments: "none",
  logLevel: "warning",
};

/** Looking `#core` up in package.json would load Node's ES module resolver on every cold start. */
const wasmBeside = {
  name: "wasm-beside",
  setup: (build) =>
    build.onResolve({ filter: /^#/ }, ({ path }) => WASM_MODULES[path] && { path: WASM_MODULES[path], external: true }),
};

/** Writes what is shipped to dist/, and returns the paths of the files that went into it. */
export async function bundle({ dev }) {
  const { metafile } = await build({
    ...OPTIONS,
    entryPoints: ENTRIES,
    outdir: "dist",
    minify: !dev,
    metafile: true,
    plugins: [wasmBeside],
  });
  // dist/ is also the agent plugin, which so needs no second copy of the program.
  cpSync(path.join(ROOT, "extension", "plugin"), path.join(ROOT, "dist"), { recursive: true });
  return Object.keys(metafile.inputs);
}

/** In place. Every command parses the file. */
export async function minify(file) {
  await build({ ...OPTIONS, entryPoints: [file], outfile: file, allowOverwrite: true, minify: true });
}

/** Makes a TypeScript program that is not shipped runnable by Node. */
export async function bundleProgram(entry, outfile) {
  await build({ ...OPTIONS, entryPoints: [entry], outfile });
}
