// The steps of approving a server's skill on the command line.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import path from "node:path";
import { CLI } from "../cli";
import { homeEnvironment } from "../scratch";
import type { User } from "./user";

/** Reads all of the skill, and approves it. */
export async function approve(user: User, skill: string): Promise<void> {
  await user.output("review", skill);
  await user.output("approve", skill);
}

/** Removes the stored copies of skills' files, so that they must be fetched. The listings stay. */
export function forgetFiles(user: User): void {
  rmSync(path.join(user.home, ".cache/knowhow/remote-files"), { recursive: true });
  rmSync(path.join(user.home, ".config/knowhow/approved-text"), { recursive: true, force: true });
}

/** All that a command writes to a real terminal, which `script` provides. */
export function inTerminal(user: User, ...args: string[]): string {
  const command = [process.execPath, CLI, ...args];
  const line = command.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
  const words = process.platform === "darwin" ? ["-q", "/dev/null", ...command] : ["-qec", line, "/dev/null"];
  const env = { ...homeEnvironment(user.home), ...user.env };
  return execFileSync("script", words, { cwd: user.folder, env, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
}
