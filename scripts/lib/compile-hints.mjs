// Marks the functions of the WASM module that a message calls, so that V8 compiles them on another thread while the
// main one looks at the files. Only a process that has called `preferQuickStart` reads the marks.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { decodeULEB128, encodeULEB128 } from "@thi.ng/leb128";
import { fail, output, ROOT } from "./process.mjs";

const EXAMPLES = path.join(ROOT, "examples");
const MESSAGE = "Write the release notes for the new version";
/** Too little for all of the examples, so that they are ranked and listed as a large library is. */
const SMALL_BUDGET = "300";

const PREAMBLE_BYTES = 8;
const SECTION = { custom: 0, functions: 3 };
const SECTION_NAME = "compilationHints";

/** Two bits each: "start on the top tier at once, and do not wait for it", the first tier, and the top tier. */
const IN_BACKGROUND = 0b11;
const BASELINE_TIER = 0b01;
const HINT = IN_BACKGROUND | (BASELINE_TIER << 2) | (BASELINE_TIER << 4);

/** `file` is the module that dist/cli.js loads. */
export function addCompileHints(file) {
  const module = readFileSync(file);
  const { count, end } = functionSection(module);
  // Imported functions have the first numbers, and get no hints.
  const imported = WebAssembly.Module.imports(new WebAssembly.Module(module)).filter(({ kind }) => kind === "function");
  const called = calledFunctions();
  const hints = Uint8Array.from({ length: count }, (_, own) => (called.has(imported.length + own) ? HINT : 0));
  const content = Buffer.concat([sized(Buffer.from(SECTION_NAME)), sized(hints)]);
  const section = Buffer.concat([Uint8Array.of(SECTION.custom), sized(content)]);
  // V8 reads the section only if it stands between those of the functions and their code.
  writeFileSync(file, Buffer.concat([module.subarray(0, end), section, module.subarray(end)]));
}

/** The numbers of the functions that `knowhow prompt` calls when its cache is up to date. The hook calls them too. */
function calledFunctions() {
  const home = mkdtempSync(path.join(tmpdir(), "knowhow-build-"));
  const env = { HOME: home, USERPROFILE: home, XDG_CACHE_HOME: home, XDG_CONFIG_HOME: home };
  const command = [path.join(ROOT, "dist", "cli.js"), "-C", ".", "prompt", MESSAGE, "--budget", SMALL_BUDGET];
  // The first run fills the cache.
  output(process.execPath, command, { env, cwd: EXAMPLES });
  const trace = output(process.execPath, ["--trace-wasm-compilation-times", ...command], { env, cwd: EXAMPLES });
  rmSync(home, { recursive: true, force: true });
  const numbers = trace?.match(/(?<=#)\d+(?= using Liftoff)/g);
  return new Set(numbers?.map(Number) ?? fail("knowhow prompt fails on examples/, or Node has traced nothing."));
}

function functionSection(module) {
  for (let at = PREAMBLE_BYTES; ;) {
    const [size, sizeBytes] = decodeULEB128(module, at + 1);
    const start = at + 1 + sizeBytes;
    const end = start + Number(size);
    if (module[at] === SECTION.functions) return { count: Number(decodeULEB128(module, start)[0]), end };
    at = end;
  }
}

function sized(bytes) {
  return Buffer.concat([encodeULEB128(bytes.length), bytes]);
}
