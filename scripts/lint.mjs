// `npm run lint`: every static check.
import { existsSync } from "node:fs";
import path from "node:path";
import { build } from "./lib/build.mjs";
import { installDependencies } from "./lib/dependencies.mjs";
import { ROOT, run, runTool } from "./lib/process.mjs";
import { rustEnvironment } from "./lib/toolchain.mjs";

installDependencies();
const env = rustEnvironment();
for (const manifest of ["Cargo.toml", "fuzz/Cargo.toml"]) {
  const crates = ["--manifest-path", manifest];
  run("cargo", ["fmt", ...crates, "--all", "--check"], { env });
  const targets = ["--workspace", "--all-targets", "--locked", "--target-dir", "target"];
  run("cargo", ["clippy", ...crates, ...targets, "--", "-D", "warnings"], { env });
}
run(process.execPath, ["scripts/lib/layers.mjs"]);
runTool("prettier", ["--check", "."]);
// The types of `#core` are generated from the Rust.
if (!existsSync(path.join(ROOT, "dist", "wasm"))) await build({ dev: false });
runTool("tsc", []);
runTool("eslint", ["--max-warnings=0", "."]);
