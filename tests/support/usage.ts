// Writes a usage record as the hooks of earlier days would have left it.
import { appendFileSync, mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import type * as Core from "#core";
import { ROOT } from "./scratch";

export const DAY_MS = 86_400_000;

const core = (): typeof Core => createRequire(__filename)(path.join(ROOT, "dist/wasm/knowhow.js"));

/** The folder that holds a workspace's record. */
export function recordFolder(home: string, workspace: string): string {
  return path.join(home, ".cache/knowhow/usage", core().snapshotName([workspace]));
}

/** `skills` gives the counts of local skills by name. */
export function usageEvent(at: number, skills: Record<string, Core.UsageCounts>, agent = "claude"): Core.UsageEvent {
  const entries = Object.entries(skills);
  return {
    at,
    agent,
    isMessage: entries.every(([, counts]) => !counts.loaded),
    skills: entries.map(([name, counts]) => [`skill://local/${encodeURIComponent(name)}`, counts]),
  };
}

/** Appends each event to the log of its day. The next real message folds the old logs, as it does for a user. */
export function writeUsage(home: string, workspace: string, events: Core.UsageEvent[]): void {
  const folder = recordFolder(home, workspace);
  mkdirSync(folder, { recursive: true });
  for (const event of events) {
    const date = new Date(event.at).toISOString().slice(0, 10);
    appendFileSync(path.join(folder, `${date}.log`), `${JSON.stringify(event)}\n`);
  }
}

/** Working days of about `perDay` messages, in which a few skills get most of the use. The same for the same arguments. */
export function busyDays(names: string[], days: number, perDay: number): Core.UsageEvent[] {
  let seed = 1;
  const random = (): number => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const pick = (skew: number): number => Math.floor(random() ** skew * names.length);
  const events: Core.UsageEvent[] = [];
  for (let ago = days - 1; ago >= 0; ago--) {
    const messages = Math.round(perDay * (0.6 + 0.8 * random()) * (ago % 7 === 3 || ago % 7 === 4 ? 0.15 : 1.3));
    for (let left = messages; left > 0; left--) {
      const at = Date.now() - ago * DAY_MS - left * 1000;
      const skills: Record<string, Core.UsageCounts> = {};
      for (let offers = 0; offers < 5; offers++) skills[names[Math.floor(pick(2) * 0.8)]] = { offered: 1 };
      const sent = Math.floor(pick(4) * 0.4);
      if (random() < 0.6) skills[names[sent]] = { sent: 1, tokens: 300 + ((sent * 577 + 900) % 2400) };
      events.push(usageEvent(at, skills, ["claude", "copilot", "claude", "@knowhow", "copilot", "claude"][left % 6]));
      const loaded = names[(Math.floor(random() ** 2 * Math.min(names.length, 3)) * 3) % names.length];
      if (random() < 0.05) events.push(usageEvent(at + 1, { [loaded]: { loaded: 1 } }, "load_skill"));
    }
  }
  return events;
}
