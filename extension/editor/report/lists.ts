// The report's lists of skills. Each is a table, with a bar for its main figure and the actions that fit.
import { counted, thousands } from "../../host/wording";
import { escapeHtml } from "../html";
import { actionButtons, nameButton, type Slot } from "./actions";
import type { ListId, ReportData, ReportSkill, View } from "./model";
import { bar, button, compact, foreign, percent, relativeDate, sized } from "./parts";

const FIRST_ROWS = 8;
export const MORE_ROWS = 50;

/** A column between a skill's name and its actions. A narrow page drops those that are `rare`, and then the `minor`. */
interface Column<T> {
  title: string;
  kind: "bar" | "number" | "number minor" | "number rare" | "text minor";
  cell: (item: T) => string;
}

interface List<T> {
  id: ListId;
  title: string;
  /** What the rows are, and what to do about them. */
  lead: string;
  /** A chart of the whole list. */
  figure?: string;
  items: T[];
  /** What to say if there are no items. */
  empty: string;
  /** The skills of an item, each of which gets a row. */
  skillsOf: (item: T) => ReportSkill[];
  /** The line under a skill's name. */
  detail: (skill: ReportSkill) => string;
  /** These span all of an item's rows. */
  columns: Column<T>[];
  /** The action that most often fits. */
  advised?: Slot;
}

interface Section {
  link: string;
  html: string;
  matches: number;
}

/** The lists, the links that lead to them, and how many rows match the filter. */
export function lists(data: ReportData, view: View): { contents: string; lists: string; matches: number } {
  if (data.skills.length === 0) return { contents: "", lists: "", matches: 0 };
  const used =
    data.usage.days.length > 0 ? [byTokens(data), needingTriggers(data), unused(data, view)] : [bySize(data)];
  const sections = [...used.map((list) => section(list, view)), section(overlapping(data), view)];
  return {
    contents: sections.map(({ link }) => link).join(""),
    lists: sections.map(({ html }) => html).join(""),
    matches: sections.reduce((sum, { matches }) => sum + matches, 0),
  };
}

function byTokens({ skills, usage: report }: ReportData): List<ReportSkill> {
  const items = skills.filter(({ usage }) => usage.lastUsed !== null);
  const most = items[0]?.usage.tokens ?? 0;
  const today = report.days.at(-1)?.date ?? "";
  const ifAny = (title: string, key: "pointedTo" | "invoked"): Column<ReportSkill>[] =>
    items.some(({ usage }) => usage[key] > 0)
      ? [{ title, kind: "number rare", cell: ({ usage }) => count(usage[key]) }]
      : [];
  return {
    id: "tokens",
    title: "Tokens by skill",
    lead: "What each skill has added to your messages, costliest first.",
    items,
    empty: "No skill was sent or loaded in this period.",
    skillsOf: (skill) => [skill],
    detail: ({ entry }) =>
      entry.tokens > 0 ? `${counted(entry.tokens, "token")} long · ${entry.applies}` : entry.applies,
    columns: [
      { title: "Tokens", kind: "bar", cell: ({ usage }) => measured(compact(usage.tokens), usage.tokens / most) },
      { title: "Sent", kind: "number", cell: ({ usage }) => count(usage.sent) },
      ...ifAny("Pointed to", "pointedTo"),
      ...ifAny("Invoked", "invoked"),
      { title: "Offered", kind: "number minor", cell: ({ usage }) => count(usage.offered) },
      { title: "Loaded", kind: "number minor", cell: ({ usage }) => count(usage.loaded) },
      { title: "Last used", kind: "text minor", cell: ({ usage }) => relativeDate(usage.lastUsed ?? today, today) },
    ],
  };
}

/** Takes the place of the lists that need a record. */
function bySize({ skills }: ReportData): List<ReportSkill> {
  const items = skills.filter(({ usage }) => usage.active).sort((a, b) => b.usage.size - a.usage.size);
  const most = items[0]?.usage.size ?? 0;
  return {
    id: "tokens",
    title: "Tokens by skill",
    lead: "What each skill costs when it is sent, largest first.",
    items,
    empty: "Every skill is disabled.",
    skillsOf: (skill) => [skill],
    detail: ({ entry }) => entry.applies,
    columns: [{ title: "Tokens", kind: "bar", cell: ({ usage }) => measured(compact(usage.size), usage.size / most) }],
  };
}

function needingTriggers({ skills }: ReportData): List<ReportSkill> {
  const items = skills.filter(({ usage }) => usage.needsTrigger).sort((a, b) => b.usage.missed - a.usage.missed);
  const most = items[0]?.usage.missed ?? 0;
  return {
    id: "missed",
    advised: "teach",
    title: "Needs a trigger",
    lead: "Knowhow held these back, and the model went and loaded them. Teach each one a message that should get it.",
    items,
    empty: "The model does not keep loading any skill that Knowhow held back.",
    skillsOf: (skill) => [skill],
    detail: ({ entry }) => entry.description,
    columns: [
      { title: "Times missed", kind: "bar", cell: ({ usage }) => measured(compact(usage.missed), usage.missed / most) },
      { title: "Sent", kind: "number", cell: ({ usage }) => count(usage.sent) },
    ],
  };
}

function unused({ skills }: ReportData, { days }: View): List<ReportSkill> {
  const items = skills.filter(({ usage }) => usage.unused);
  items.sort((a, b) => b.usage.offered - a.usage.offered || b.usage.size - a.usage.size);
  const active = skills.filter(({ usage }) => usage.active).length;
  const offered = items.filter(({ usage }) => usage.offered > 0).length;
  const period = days === undefined ? "since the record began" : `in the last ${counted(days, "day")}`;
  return {
    id: "unused",
    advised: "disable",
    title: "Unused",
    lead: `Neither sent nor loaded ${period}. Teach those that should have been, and disable the rest.`,
    figure: shares(active, [
      ["used", "Used", active - items.length],
      ["offered", "Only offered", offered],
      ["never", "Never came up", items.length - offered],
    ]),
    items,
    empty: `Every skill was used ${period}.`,
    skillsOf: (skill) => [skill],
    detail: ({ entry }) => entry.description,
    columns: [
      { title: "Offered", kind: "number", cell: ({ usage }) => count(usage.offered) },
      { title: "Size", kind: "number minor", cell: ({ usage }) => count(usage.size) },
    ],
  };
}

function overlapping({
  skills,
  overlaps,
  usage: report,
}: ReportData): List<{ pair: ReportSkill[]; similarity: number }> {
  const byUri = new Map(skills.map((skill) => [skill.entry.uri, skill]));
  const items = (overlaps ?? []).map(({ uri, otherUri, similarity }) => ({
    pair: [uri, otherUri].flatMap((key) => byUri.get(key) ?? []).filter(({ usage }) => usage.active),
    similarity,
  }));
  const uses = ({ usage }: ReportSkill): string => {
    const times = usage.sent + usage.held + usage.pointedTo + usage.invoked + usage.loaded;
    return times === 0 ? "Unused" : counted(times, "use");
  };
  return {
    id: "overlaps",
    advised: "disable",
    title: "Overlaps",
    lead: "Each pair competes for the same messages. Disable one, or edit the descriptions to tell them apart.",
    items: items.filter(({ pair }) => pair.length === 2),
    empty: overlaps ? "No two skills compete for the same messages." : "Looking for overlaps…",
    skillsOf: ({ pair }) => pair,
    detail: (skill) => (report.days.length > 0 ? `${uses(skill)} · ${skill.entry.label}` : skill.entry.label),
    columns: [
      { title: "Similarity", kind: "bar", cell: ({ similarity }) => measured(percent(similarity), similarity) },
    ],
  };
}

function section<T>(list: List<T>, view: View): Section {
  const { id, title, lead, figure = "", items } = list;
  const words = view.filter.toLowerCase().split(/\s+/).filter(Boolean);
  const isMatch = ({ entry }: ReportSkill): boolean => {
    const text = `${entry.name} ${entry.description}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const matches = words.length > 0 ? items.filter((item) => list.skillsOf(item).some(isMatch)) : items;
  const total = matches.length === items.length ? "" : ` of ${thousands(items.length)}`;
  const badge = `<span class="count">${thousands(matches.length)}${total}</span>`;

  let body = `<p class="lead">${list.empty}</p>`;
  if (items.length > 0) {
    const rows =
      matches.length > 0 ? table(list, matches, view) : `<p class="none">None matches “${foreign(view.filter)}”.</p>`;
    body = `<p class="lead">${lead}</p>${figure}${rows}`;
  }
  return {
    link: `<a href="#${id}-title" data-slot="${id}">${title} ${badge}</a>`,
    html: `<section class="list" id="${id}" aria-labelledby="${id}-title">
<h2 id="${id}-title" tabindex="-1">${title} ${items.length > 0 ? badge : ""}</h2>${body}</section>`,
    matches: matches.length,
  };
}

function table<T>(list: List<T>, items: T[], view: View): string {
  const shown = items.slice(0, FIRST_ROWS + (view.extraRows[list.id] ?? 0));
  const headings = list.columns.map(({ title, kind }) => `<th scope="col" class="${kind}">${title}</th>`);
  const groups = shown.map((item) => {
    const skills = list.skillsOf(item);
    const cells = list.columns.map(
      ({ kind, cell }) => `<td class="${kind}" rowspan="${String(skills.length)}">${cell(item)}</td>`,
    );
    const rows = skills.map(
      (
        skill,
        row,
      ) => `<tr><th scope="row"><span class="name">${nameButton(skill)}</span><span class="detail">${foreign(list.detail(skill))}</span></th>
${row === 0 ? cells.join("") : ""}<td class="actions">${actionButtons(skill, list.advised)}</td></tr>`,
    );
    return `<tbody>${rows.join("")}</tbody>`;
  });
  const rest = items.length - shown.length;
  const more = button(
    `Show ${thousands(Math.min(rest, MORE_ROWS))} more`,
    { kind: "more", list: list.id },
    { style: "link" },
  );
  const shownOf = `<span>${thousands(shown.length)} of ${thousands(items.length)}</span>`;
  return `<table aria-labelledby="${list.id}-title"><thead><tr><th scope="col">Skill</th>${headings.join("")}
<th scope="col" class="actions${list.advised ? " wide" : ""}"><span class="unseen">Actions</span></th></tr></thead>${groups.join("")}</table>
${rest > 0 ? `<p class="more">${more}${shownOf}</p>` : ""}`;
}

function measured(figure: string, share: number): string {
  return `<div><span class="figure">${escapeHtml(figure)}</span>${bar(share)}</div>`;
}

function count(number: number): string {
  return number === 0 ? '<span class="zero">0</span>' : compact(number);
}

/** One bar that is divided into parts, with its key. */
function shares(total: number, parts: [style: string, title: string, count: number][]): string {
  const present = parts.filter(([, , size]) => size > 0);
  const pieces = present.map(([style, , size]) => `<span class="${style}" ${sized(size / total)}></span>`);
  const key = present.map(
    ([style, title, size]) => `<li><span class="${style}"></span>${title} <b>${thousands(size)}</b></li>`,
  );
  return `<div class="shares" aria-hidden="true">${pieces.join("")}</div><ul class="key">${key.join("")}</ul>`;
}
