// Compiles the WASM modules into dist/wasm, where package.json maps them to `#core` and `#triage`.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { output, ROOT, run } from "./process.mjs";
import { WASM_TARGET, wasmEnvironment } from "./toolchain.mjs";

/** The crate of each module, by the name of its files. */
const MODULES = { knowhow: "knowhow-wasm", triage: "knowhow-triage" };
const OUT = path.join(ROOT, "dist", "wasm");

/** A Cargo profile that rebuilds in seconds and still runs the tests' large libraries at a useful speed. */
const QUICK_PROFILE = {
  CARGO_PROFILE_QUICK_INHERITS: "release",
  CARGO_PROFILE_QUICK_OPT_LEVEL: "1",
  CARGO_PROFILE_QUICK_LTO: "off",
  CARGO_PROFILE_QUICK_CODEGEN_UNITS: "64",
  CARGO_PROFILE_QUICK_INCREMENTAL: "true",
};

const RELEASE_FLAGS = [
  // SIMD speeds up the checksum of a snapshot.
  "-Ctarget-feature=+simd128",
  // LLVM merges nearly any function that has one caller into it, and V8 then compiles both even if only the caller runs.
  // These are about the usual costs times 20, beside which the bonus for having one caller is small.
  "-Cllvm-args=-inline-instr-cost=100",
  "-Cllvm-args=-inline-call-penalty=500",
  "-Cllvm-args=-inline-threshold=1200",
  "-Cllvm-args=-inlinehint-threshold=6500",
];

export async function buildWasm({ dev }) {
  const tools = wasmEnvironment();
  const flags = [...pathRemapping(tools), ...(dev ? [] : RELEASE_FLAGS)];
  const env = { ...tools, ...QUICK_PROFILE, CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") };
  for (const [name, crate] of Object.entries(MODULES)) await buildModule(name, crate, { dev, env });
}

async function buildModule(name, crate, { dev, env }) {
  const folder = path.join(ROOT, "crates", crate);
  const profile = dev ? "quick" : "release";

  // wasm-pack always repeats its slow steps, so Cargo goes first to show whether anything changed.
  run("cargo", ["build", "--package", crate, "--target", WASM_TARGET, "--profile", profile], { env });
  const metadata = JSON.parse(output("cargo", ["metadata", "--no-deps", "--format-version=1"], { env }));
  const compiled = path.join(metadata.target_directory, WASM_TARGET, profile, `${crate.replace("-", "_")}.wasm`);
  const packed = path.join(OUT, `${name}_bg.wasm`);
  const stamp = `${compiled}.packed`;
  const state = () => digest([compiled, packed, path.join(folder, "Cargo.toml")]);
  if ([stamp, packed].every(existsSync) && readFileSync(stamp, "utf8") === state()) return;

  const mode = dev ? ["--profile", profile, "--no-opt"] : ["--release"];
  const layout = ["--target", "nodejs", "--no-pack", "--out-dir", OUT, "--out-name", name];
  run("wasm-pack", ["--log-level", "warn", "build", folder, ...mode, ...layout], { env });
  // npm would honour this file and leave the WASM out of the tarball.
  rmSync(path.join(OUT, ".gitignore"), { force: true });
  // Imported late, since it needs the dependencies.
  if (!dev) await (await import("./bundle.mjs")).minify(path.join(OUT, `${name}.js`));
  writeFileSync(stamp, state());
}

/** Panic messages name source files. These flags keep the builder's folders out of them. */
function pathRemapping(env) {
  const cargoHome = env.CARGO_HOME ?? path.join(homedir(), ".cargo");
  const sysroot = output("rustc", ["--print", "sysroot"], { env });
  return [`--remap-path-prefix=${cargoHome}=/cargo`, `--remap-path-prefix=${sysroot}=/rust`];
}

function digest(files) {
  return files.reduce((hash, file) => hash.update(readFileSync(file)), createHash("sha256")).digest("hex");
}
