// The top of the report: four totals, and a chart over time of the one that is chosen.
import type { DayUsage } from "#core";
import { counted, thousands } from "../../host/wording";
import type { Metric, ReportData, View } from "./model";
import { button, compact, daysBefore, foreign, longDate, shortDate, sized } from "./parts";

const METRICS: Record<Metric, string> = {
  messages: "Messages",
  sent: "Skills sent",
  loaded: "Loaded by the model",
  tokens: "Tokens sent",
};
const METRIC_ORDER = Object.keys(METRICS) as Metric[];
const MIN_DAYS = 14;
const MAX_DAILY_COLUMNS = 92;
const MAX_DATE_LABELS = 7;
/** The heights of the faint columns that stand for a chart when there is none. */
const SKETCH = [0.3, 0.5, 0.4, 0.75, 0.6, 1, 0.8];

/** A day, or a week where days would be too thin. */
interface Column {
  first: string;
  last: string;
  values: Record<Metric, number>;
}

export function overview(data: ReportData, view: View): string {
  const { usage, skills, isTrusted } = data;
  if (skills.length === 0 && usage.days.length === 0) {
    const text =
      "A skill is a Markdown file of instructions. Once you have some, this page shows which ones earn their tokens.";
    return blank("No skills yet", text, button("New Skill", { kind: "new-skill" }, { style: "primary" }));
  }
  const notices = [
    isTrusted ? "" : "This workspace is not trusted, so no skill is sent and nothing is recorded.",
    usage.recording
      ? ""
      : 'Nothing new is recorded, because a <code>knowhow.json</code> has <code>"usage": false</code>.',
  ].filter(Boolean);
  const shown = notices.map((notice) => `<p class="notice">${notice}</p>`).join("");
  return shown + (usage.days.length > 0 ? card(data, view) : nothingRecorded(view, notices.length === 0));
}

function nothingRecorded({ days }: View, canRecord: boolean): string {
  if (days !== undefined)
    return blank(`No use in the last ${counted(days, "day")}`, "Choose a longer period to see earlier use.");
  if (!canRecord) return blank("No use is recorded", "The sizes and overlaps below need no record.");
  const text = "Send a message in chat, or from any agent that has Knowhow's hook. What it gets appears here at once.";
  return blank("No use is recorded yet", text, button("Set Up Agents", { kind: "set-up" }, { style: "secondary" }));
}

/** Stands in for the chart. */
export function blank(heading: string, text: string, action = ""): string {
  const sketch = SKETCH.map((share) => `<span ${sized(share)}></span>`).join("");
  return `<section class="card blank"><div class="sketch" aria-hidden="true">${sketch}</div>
<h2>${heading}</h2><p>${text}</p>${action}</section>`;
}

function card(data: ReportData, view: View): string {
  const { usage } = data;
  const totals = sum(usage.days);
  const perMessage = (total: number, digits: number): string =>
    totals.messages > 0 && total > 0 ? `${compact(Number((total / totals.messages).toFixed(digits)))} a message` : "";
  const missed = usage.skills.reduce((count, skill) => count + skill.missed, 0);
  const notes: Record<Metric, string> = {
    messages: totals.messages > 0 ? `on ${counted(usage.days.filter((day) => day.messages > 0).length, "day")}` : "",
    sent: perMessage(totals.sent, 1),
    loaded: missed > 0 ? `${compact(missed)} after being held back` : "",
    tokens: perMessage(totals.tokens, 0),
  };
  const tiles = METRIC_ORDER.map(
    (metric) => `<label class="tile">
<input type="radio" name="metric" value="${metric}" data-slot="${metric}"${metric === view.metric ? " checked" : ""}>
<span class="caption">${METRICS[metric]}</span> <strong>${compact(totals[metric])}</strong>
<span class="note">${notes[metric]}</span></label>`,
  );
  return `<section class="card" id="time" aria-labelledby="time-title"><h2 id="time-title" class="unseen">Use over time</h2>
<div class="tiles" role="radiogroup" aria-label="What the chart shows">${tiles.join("")}</div>
${chart(data, view)}</section>`;
}

function chart({ usage, agents }: ReportData, { days, metric }: View): string {
  const span = days ?? Math.max(usage.days.length, MIN_DAYS);
  const isWeekly = span > MAX_DAILY_COLUMNS;
  const columns = columnsOf(usage.days, span, isWeekly ? 7 : 1);
  const top = axisTop(Math.max(...columns.map(({ values }) => values[metric])));
  const labelStep = Math.ceil(columns.length / MAX_DATE_LABELS);
  const drawn = columns.map((column, position) => {
    const fromEnd = columns.length - 1 - position;
    const isOdd = fromEnd % (2 * labelStep) !== 0;
    const label =
      fromEnd % labelStep === 0 ? `<span class="date${isOdd ? " odd" : ""}">${shortDate(column.first)}</span>` : "";
    const share = column.values[metric] / top;
    const side = position < columns.length / 2 ? "early" : "late";
    return `<div class="column ${side}" role="img" aria-label="${spoken(column, metric)}" tabindex="${fromEnd === 0 ? "0" : "-1"}"
data-slot="${column.last}">${share > 0 ? `<span class="fill" ${sized(share)}></span>` : ""}${label}${tip(column, metric)}</div>`;
  });
  const title = `${METRICS[metric]}, by ${isWeekly ? "week" : "day"}`;
  return `<div class="chart"><div class="legend"><span>${title}</span>${sources(agents)}</div>
<div class="plot"><div class="axis" aria-hidden="true">${[top, top / 2, 0].map((tick) => `<span>${compact(tick)}</span>`).join("")}</div>
<div class="columns" role="group" aria-label="${title}. The arrow keys move through time.">${drawn.join("")}</div></div></div>`;
}

/** The last `span` days, in columns of `width` days of which the last ends today. */
function columnsOf(days: DayUsage[], span: number, width: number): Column[] {
  const today = days.at(-1)?.date ?? "";
  const columns: Column[] = [];
  for (let ago = 0; ago < span; ago += width) {
    const recorded = days.slice(Math.max(days.length - ago - width, 0), Math.max(days.length - ago, 0));
    const first = daysBefore(today, Math.min(ago + width, span) - 1);
    columns.unshift({ first, last: daysBefore(today, ago), values: sum(recorded) });
  }
  return columns;
}

function sum(days: DayUsage[]): Record<Metric, number> {
  const totals = { messages: 0, sent: 0, loaded: 0, tokens: 0 };
  for (const day of days) {
    for (const metric of METRIC_ORDER) totals[metric] += day[metric];
  }
  return totals;
}

/** The least round number that is not below `highest`, and whose half is whole and round too. */
function axisTop(highest: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(highest, 1)));
  const tops = [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].map((step) => step * power);
  return tops.find((top) => top >= highest && top % 2 === 0) ?? highest;
}

function period({ first, last }: Column): string {
  return first === last ? longDate(last) : `${shortDate(first)} to ${longDate(last)}`;
}

function spoken(column: Column, chosen: Metric): string {
  const order = [chosen, ...METRIC_ORDER.filter((metric) => metric !== chosen)];
  return `${period(column)}. ${order.map((metric) => `${METRICS[metric]}: ${thousands(column.values[metric])}`).join(". ")}`;
}

function tip(column: Column, chosen: Metric): string {
  const rows = METRIC_ORDER.map((metric) => {
    const value = thousands(column.values[metric]);
    return `<span class="${metric === chosen ? "chosen" : ""}">${METRICS[metric]} <span>${value}</span></span>`;
  });
  return `<span class="tip"><b>${period(column)}</b>${rows.join("")}</span>`;
}

function sources(agents: ReportData["agents"]): string {
  const each = agents.map(([agent, messages]) => `${foreign(agent)} <b>${compact(messages)}</b>`);
  return each.length > 0 ? `<span class="agents">Messages from ${each.join(" · ")}</span>` : "";
}
