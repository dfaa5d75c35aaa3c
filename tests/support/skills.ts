// Small skills to test with, and the shapes that the command prints.
import { mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import type { Catalog, Prompt } from "#core";
import { knowhowJson, type CliOptions } from "./cli";

export function skillText(name: string, description: string, body: string): string {
  return `---\nname: ${name}\ndescription: ${description}\n---\n${body}`;
}

/** Text of about `tokens` tokens that matches no message. */
export function filler(tokens: number): string {
  return "and ".repeat(tokens);
}

export function link(folder: string, relative: string, target: string): void {
  mkdirSync(path.dirname(path.join(folder, relative)), { recursive: true });
  symlinkSync(target, path.join(folder, relative));
}

export function list(folder: string, options?: CliOptions): Promise<Catalog> {
  return knowhowJson(["-C", folder, "list"], options);
}

export function prompt(folder: string, message: string, options?: CliOptions): Promise<Prompt> {
  return knowhowJson(["-C", folder, "prompt", message], options);
}
