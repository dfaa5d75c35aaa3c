import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { ROOT, run } from "./process.mjs";

const LOCK = path.join(ROOT, "package-lock.json");
const INSTALLED = path.join(ROOT, "node_modules", ".package-lock.json");

/** Runs `npm ci` unless node_modules already matches the lock file, so that any script can be the first command. */
export function installDependencies() {
  if (isInstalled()) return;
  // The flags undo what an outer `npm install --global` or `npm pack --dry-run` passes down in the environment.
  run("npm", ["ci", "--include=dev", "--ignore-scripts", "--global=false", "--dry-run=false", "--prefix", ROOT]);
}

function isInstalled() {
  if (!existsSync(INSTALLED)) return false;
  const [wanted, installed] = [LOCK, INSTALLED].map((file) => JSON.parse(readFileSync(file, "utf8")).packages);
  return Object.entries(wanted).every(
    ([folder, { version, optional }]) => folder === "" || optional || installed[folder]?.version === version,
  );
}
