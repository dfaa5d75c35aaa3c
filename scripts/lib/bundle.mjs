// Bundles the TypeScript, and the npm libraries that it imports, into dist/.
import { build } from "esbuild";
import { ROOT } from "./process.mjs";

/**
 * Each entry becomes dist/NAME.js. To keep something heavy off a cold start, add it here and load it when needed with
 * `require("./NAME.js")`, which is left for Node to resolve.
 */
const ENTRIES = {
  extension: "extension/editor/extension.ts",
  cli: "extension/cli/main.ts",
};

/** Returns the paths of the source files that went into the bundles. */
export async function bundle({ dev }) {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ENTRIES,
    outdir: "dist",
    bundle: true,
    platform: "node",
    target: "node20",
    format: "cjs",
    // ES modules first: unused parts can be dropped, and UMD builds hide their imports from the bundler.
    mainFields: ["module", "main"],
    external: ["vscode", "#core", ...Object.keys(ENTRIES).map((name) => `./${name}.js`)],
    // `import()` becomes `require`, which spares a cold start the ES module loader.
    supported: { "dynamic-import": false },
    minify: !dev,
    sourcemap: dev && "inline",
    legalComments: "none",
    metafile: true,
    logLevel: "warning",
  });
  return Object.keys(metafile.inputs);
}
