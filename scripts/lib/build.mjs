// The steps from a fresh clone to dist/, and on to the .vsix.
import { statSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { installDependencies } from "./dependencies.mjs";
import { writeNotices } from "./notices.mjs";
import { fail, ROOT, runTool } from "./process.mjs";
import { buildWasm } from "./wasm.mjs";

export const VSIX = path.join(ROOT, "knowhow.vsix");

const MAX_VSIX_BYTES = 3_000_000;

/** The command line of a script that builds: `--dev` asks for the quick build. */
export function buildOptions() {
  return parseArgs({ options: { dev: { type: "boolean", default: false } } }).values;
}

export async function build(options) {
  installDependencies();
  // Imported late, since it needs the dependencies.
  const { bundle } = await import("./bundle.mjs");
  writeNotices(await bundle(options));
  await buildWasm(options);
}

export async function buildVsix(options) {
  await build(options);
  // Without a repository address, the README's relative links have nothing to be rewritten to.
  const flags = ["--no-dependencies", "--allow-missing-repository", "--no-rewrite-relative-links"];
  runTool("vsce", ["package", ...flags, "--out", VSIX]);
  if (!options.dev && statSync(VSIX).size > MAX_VSIX_BYTES) fail(`The .vsix is over ${MAX_VSIX_BYTES} bytes.`);
}
