// Finds or installs what turns the crates into WASM: Rust with its WASM target, wasm-pack and wasm-bindgen.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { cached, condaEnvironment, isCached } from "./cache.mjs";
import { fail, output, ROOT, run, which, withPath } from "./process.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";

const CONDA_RUST = ["rust=1.96.0", `rust-std-${WASM_TARGET}=1.96.0`, "wasm-pack", "binaryen"];
const WASM_PACK_VERSION = "0.14.0";

/** An environment whose `cargo` can build for WASM. */
export function rustEnvironment() {
  // Without wasm-opt on the PATH, wasm-pack downloads it, which a machine with only package registries cannot do.
  const needsConda = which("micromamba") && !which("wasm-opt");
  if (!needsConda && (hasWasmTarget() || addWasmTarget())) return process.env;
  if (!which("micromamba")) {
    fail(
      `Building Knowhow needs Rust with the ${WASM_TARGET} target. Install rustup (https://rustup.rs) and try again.`,
    );
  }
  const folder = condaEnvironment("toolchain", CONDA_RUST);
  return withPath(process.env, path.join(folder, "bin"), path.join(folder, "Library", "bin"));
}

/** `rustEnvironment`, with wasm-pack and the wasm-bindgen command that matches the crate. */
export function wasmEnvironment() {
  let env = rustEnvironment();
  if (!which("wasm-pack", env)) env = withCargoTool(env, "wasm-pack", "wasm-pack", WASM_PACK_VERSION);
  const version = lockedVersion("wasm-bindgen");
  if (output("wasm-bindgen", ["--version"], { env })?.split(" ")[1] !== version) {
    env = withCargoTool(env, "wasm-bindgen-cli", "wasm-bindgen", version);
  }
  return env;
}

function hasWasmTarget() {
  const libraries = output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  return libraries !== undefined && existsSync(libraries);
}

function addWasmTarget() {
  // Where rustup is offline, asking it again would delay every build.
  if (isCached("toolchain", CONDA_RUST)) return false;
  return output("rustup", ["target", "add", WASM_TARGET]) !== undefined && hasWasmTarget();
}

function withCargoTool(env, crate, program, version) {
  const folder = cached(`${program}-${version}`, [crate], (root) =>
    // Unoptimised, it installs in a third of the time and is still quick enough.
    run("cargo", ["install", `${crate}@${version}`, "--locked", "--debug", "--bin", program, "--root", root], { env }),
  );
  return withPath(env, path.join(folder, "bin"));
}

function lockedVersion(crate) {
  const lock = readFileSync(path.join(ROOT, "Cargo.lock"), "utf8");
  return new RegExp(`name = "${crate}"\\s+version = "(.+)"`).exec(lock)[1];
}
