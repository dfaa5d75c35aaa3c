// Workspaces of real skills.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { UsageEvent } from "#core";
import { scratchFolder, writeFiles } from "../tests/support/scratch";
import { busyDays, DAY_MS } from "../tests/support/usage";

export interface Library {
  folder: string;
  files: string[];
  names: string[];
  /** Changes one skill's text, a different skill each time. */
  edit: () => void;
}

/** Past the number of skills in `source`, they are used again under new names. */
export function makeLibrary(source: string, size: number): Library {
  const folder = scratchFolder();
  const names = readdirSync(source).sort();
  const step = Math.max(Math.floor(names.length / size), 1);
  const files = Array.from({ length: size }, (_, number) => {
    const original = names[(number * step) % names.length] ?? "";
    const name = number < names.length ? original : `${original}-${String(Math.floor(number / names.length))}`;
    const text = readFileSync(path.join(source, original, "SKILL.md"), "utf8").replace(/^name:.*/m, `name: ${name}`);
    const file = path.join(folder, ".claude/skills", name, "SKILL.md");
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
    return file;
  });
  let edits = 0;
  const edit = (): void => {
    writeFileSync(files[(edits++ * 37) % size] ?? "", "\nOne more line.\n", { flag: "a" });
  };
  return { folder, files, names: files.map((file) => path.basename(path.dirname(file))), edit };
}

/** Installs so many plugins for Claude Code, with four small skills each. */
export function addPlugins(home: string, count: number): void {
  const plugins: Record<string, object[]> = {};
  for (let number = 0; number < count; number++) {
    const name = `plugin-${String(number)}`;
    const installPath = path.join(home, ".claude/plugins/cache/market", name, "1.0.0");
    plugins[`${name}@market`] = [{ scope: "user", installPath, version: "1.0.0" }];
    writeFiles(installPath, { ".claude-plugin/plugin.json": JSON.stringify({ name }) });
    for (const task of ["plan", "build", "review", "ship"]) {
      const text = `---
description: How to ${task} with ${name}.
---
Follow the steps of ${name}.
`;
      writeFiles(installPath, { [`skills/${name}-${task}/SKILL.md`]: text });
    }
  }
  const enabledPlugins = Object.fromEntries(Object.keys(plugins).map((id) => [id, true]));
  writeFiles(home, {
    ".claude/plugins/installed_plugins.json": JSON.stringify({ version: 2, plugins }),
    ".claude/settings.json": JSON.stringify({ enabledPlugins }),
  });
}

/** About 100 messages a day, up to yesterday. Today's first message folds the old logs, as it does for a user. */
export function yearOfUsage(names: string[]): UsageEvent[] {
  return busyDays(names, 365, 100).map((event) => ({ ...event, at: event.at - DAY_MS }));
}
