// The coding agents that tests run the hook in. Each function installs its agent if need be, and returns its program.
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { cached } from "./cache.mjs";
import { run } from "./process.mjs";

export function copilotCli() {
  const name = `@github/copilot-${process.platform}-${process.arch}`;
  return path.join(npmPackage("copilot-cli", name, "1.0.102"), "copilot");
}

export function codexCli() {
  return path.join(npmPackage("codex-cli", "@openai/codex", "0.177.4"), "bin", "codex.js");
}

export function geminiCli() {
  return path.join(npmPackage("gemini-cli", "@google/gemini-cli", "0.72.0"), "bundle", "gemini.js");
}

function npmPackage(tool, name, version) {
  const folder = cached(`${tool}-${version}`, [version], (target) => {
    mkdirSync(target);
    writeFileSync(path.join(target, "package.json"), '{ "private": true }\n');
    run("npm", ["install", "--ignore-scripts", "--prefix", target, `${name}@${version}`], { cwd: target });
  });
  return path.join(folder, "node_modules", name);
}
