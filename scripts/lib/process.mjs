// Finding and running other programs. Like all that runs before `npm ci`, this imports only Node's own modules.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const WINDOWS = process.platform === "win32";

/** Ends the script with a sentence for the developer, and no stack trace. */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** The full path of a program on the PATH, if there is one. */
export function which(program, env = process.env) {
  const names = WINDOWS ? [`${program}.exe`, `${program}.cmd`] : [program];
  return (env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) => names.map((name) => path.join(folder, name)))
    .find(existsSync);
}

/** A copy of `env` whose PATH starts with `folders`. */
export function withPath(env, ...folders) {
  // Windows spells it `Path`, and a copy is no longer case-insensitive.
  const others = Object.entries(env).filter(([name]) => name.toUpperCase() !== "PATH");
  return { ...Object.fromEntries(others), PATH: [...folders, env.PATH].join(path.delimiter) };
}

/** Runs a program in the checkout, showing its output. Its failure ends the script. */
export function run(program, args, options = {}) {
  const { status, error } = spawn(program, args, { stdio: "inherit", ...options });
  if (status !== 0) fail(`Failed: ${program} ${args.join(" ")}${error ? ` (${error.message})` : ""}`);
}

/** Runs the command of one of the project's npm packages. */
export function runTool(program, args) {
  run(program, args, { env: withPath(process.env, path.join(ROOT, "node_modules", ".bin")) });
}

/** What a program prints, or undefined if it is missing or fails. */
export function output(program, args, options = {}) {
  const { status, stdout } = spawn(program, args, { encoding: "utf8", maxBuffer: Infinity, ...options });
  return status === 0 ? stdout.trim() : undefined;
}

function spawn(program, args, options) {
  const batchFile = WINDOWS && which(program, options.env)?.endsWith(".cmd");
  // Only a shell can start a batch file, and it splits arguments at spaces.
  return batchFile
    ? spawnSync([program, ...args.map((arg) => `"${arg}"`)].join(" "), { cwd: ROOT, shell: true, ...options })
    : spawnSync(program, args, { cwd: ROOT, ...options });
}
