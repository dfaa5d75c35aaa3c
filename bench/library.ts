// Workspaces of real skills.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { scratchFolder } from "../tests/support/scratch";

export interface Library {
  folder: string;
  files: string[];
  bytes: number;
  /** Changes one skill's text, a different skill each time. */
  edit(): void;
}

/** Past the number of skills in `source`, they are used again under new names. */
export function makeLibrary(source: string, size: number): Library {
  const folder = scratchFolder();
  const names = readdirSync(source).sort();
  const step = Math.max(Math.floor(names.length / size), 1);
  let bytes = 0;
  const files = Array.from({ length: size }, (_, number) => {
    const original = names[(number * step) % names.length] ?? "";
    const name = number < names.length ? original : `${original}-${String(Math.floor(number / names.length))}`;
    const text = readFileSync(path.join(source, original, "SKILL.md"), "utf8").replace(/^name:.*/m, `name: ${name}`);
    const file = path.join(folder, ".claude/skills", name, "SKILL.md");
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
    bytes += Buffer.byteLength(text);
    return file;
  });
  let edits = 0;
  const edit = (): void => {
    writeFileSync(files[(edits++ * 37) % size] ?? "", "\nOne more line.\n", { flag: "a" });
  };
  return { folder, files, bytes, edit };
}

export function addUnrelatedFiles(folder: string, count: number): void {
  for (let number = 0; number < count; number++) {
    const parent = path.join(folder, "src", String(number % 20), String(number % 2000));
    mkdirSync(parent, { recursive: true });
    writeFileSync(path.join(parent, `${String(number)}.${number % 3 ? "ts" : "md"}`), "");
  }
}
