import type { CatalogEntry, Presence, ServerState, Status, Verdict } from "#core";

/** Not `toLocaleString`, whose first call takes longer than a whole command. */
export function thousands(number: number): string {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${thousands(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Such as "3 minutes ago", for a time in milliseconds since 1970. */
export function timeAgo(time: number, now = Date.now()): string {
  const minutes = Math.floor((now - time) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${counted(minutes, "minute")} ago`;
  const hours = Math.floor(minutes / 60);
  return `${hours < 48 ? counted(hours, "hour") : counted(Math.floor(hours / 24), "day")} ago`;
}

/** On one line, without control characters, and cut with an ellipsis after `maxLength`. */
export function oneLine(text: string, maxLength = Infinity): string {
  const line = text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ").trim();
  if (line.length <= maxLength) return line;
  // A character takes at most two units, so this is enough to tell whether there are more than `maxLength`.
  const characters = Array.from(line.slice(0, 2 * maxLength + 1));
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join("")}…` : line;
}

const STATUS: Record<Status, string> = {
  sent: "sent",
  "over-budget": "over budget",
  unreadable: "unreadable",
  disabled: "disabled",
  shadowed: "shadowed",
  "manual-only": "manual only",
  "no-clear-match": "left out",
  "needs-approval": "not approved",
};

export function serverState(state: ServerState): string {
  return state === "needs-consent" ? "not allowed yet" : state;
}

/** A server may not say how long a skill is. */
export function skillFacts({ tokens, server, applies }: CatalogEntry): string[] {
  return server !== undefined && tokens === 0 ? [applies] : [counted(tokens, "token"), applies];
}

/** For a skill whose body did not go with this message, but of which the model has something. */
const PRESENCE: Partial<Record<Presence, string>> = {
  held: "sent earlier",
  "pointed-to": "pointed to",
  offered: "offered",
};

/** The first count is the one that lists give. A skill that is sent costs more, as a header names and describes it. */
export function verdictHeadline({ status, presence, reason, tokens, cost }: Verdict): string {
  const state = `${PRESENCE[presence] ?? STATUS[status]}${reason ? ` (${reason})` : ""}`;
  return `${state} · ${counted(tokens, "token")}${cost > 0 ? `, ${thousands(cost)} with its header` : ""}`;
}

export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
