import type { SkillUsage, UsageReport } from "#core";
import { causeOf } from "../../host/disk";
import { messagesByAgent, recordNames, usageReport } from "../../host/usage/report";
import { clearUsage, usageFolder } from "../../host/usage/store";
import { counted, oneLine, thousands } from "../../host/wording";
import { EXIT, Failure, numberOption, type Command, type Invocation } from "../command";
import { print, printJson } from "../output";

const MAX_DAYS = 366;
const MAX_ROWS = 20;
const MAX_NAMES = 8;
const MAX_COSTLIEST = 3;
const MAX_NAME_LENGTH = 40;
/** A rare column is shown only if a row has something in it. */
const COLUMNS = [
  { title: "Sent", key: "sent", isRare: false },
  { title: "Pointed to", key: "pointedTo", isRare: true },
  { title: "Invoked", key: "invoked", isRare: true },
  { title: "Offered", key: "offered", isRare: false },
  { title: "Loaded", key: "loaded", isRare: false },
  { title: "Tokens", key: "tokens", isRare: false },
] as const;
const SWITCHED_OFF = 'Nothing new is recorded, because a knowhow.json has "usage": false.';

export const usage: Command = {
  usage: "usage [--days N] [--all] [--clear]",
  summary: "Show which skills are used, and what they cost",
  details:
    "Counts how often each skill was sent, offered and loaded by the model in this workspace. The record stays on this " +
    'machine and holds no word of any message. "usage": false in knowhow.json switches it off.',
  operands: [0, 0],
  options: {
    days: { type: "string", value: "N", help: "Count only the last N days, not the last year" },
    all: { type: "boolean", help: "List every skill. With --clear, delete the record of every workspace" },
    clear: { type: "boolean", help: "Delete this workspace's record" },
  },
  examples: ["usage", "usage --days 30 --all", "usage --clear"],
  async run(invocation) {
    const { knowhow, options, json } = invocation;
    const days = numberOption(invocation, "days", MAX_DAYS);
    if (days === 0) throw new Failure("--days takes 1 or more. 1 is today.", EXIT.misuse);
    if (options.clear && days !== undefined) {
      throw new Failure("--clear deletes the whole record, so it takes no --days.", EXIT.misuse);
    }
    if (options.clear) {
      clear(invocation);
    } else {
      const report = await usageReport(knowhow, days);
      if (json) printJson(report);
      else print(describe(report, days, options.all === true).join("\n\n"));
    }
    return EXIT.success;
  },
};

function clear({ knowhow, options, json }: Invocation): void {
  try {
    if (options.all) clearUsage();
    else for (const name of recordNames(knowhow)) clearUsage(name);
  } catch (error) {
    throw new Failure(`The record in ${usageFolder()} could not be deleted: ${causeOf(error)}.`, EXIT.findings);
  }
  if (json) printJson({ cleared: options.all ? "all" : "workspace" });
  else print(`Deleted the usage record of ${options.all ? "every" : "this"} workspace.`);
}

function describe(report: UsageReport, days: number | undefined, listsAll: boolean): string[] {
  const [first] = report.days;
  const rows = listsAll ? report.skills : report.skills.filter(({ lastUsed }) => lastUsed !== null);
  const shown = listsAll ? rows : rows.slice(0, MAX_ROWS);
  const more = rows.length > shown.length ? [`… and ${thousands(rows.length - shown.length)} more, with --all.`] : [];
  const paragraphs = [
    first ? summary(report, first.date) : nothingRecorded(report, days),
    shown.length > 0 ? [...table(shown), ...more] : [],
    ...(first ? [costliest(report), needingTriggers(report), unused(report, days)] : []),
    report.recording ? [] : [SWITCHED_OFF],
  ];
  return paragraphs.filter((lines) => lines.length > 0).map((lines) => lines.join("\n"));
}

function nothingRecorded({ recording }: UsageReport, days: number | undefined): string[] {
  const period = days === undefined ? "" : ` in the last ${days === 1 ? "day" : counted(days, "day")}`;
  const advice = "Messages are counted from any agent that has the hook. To see which have: knowhow status";
  return [`No use is recorded in this workspace${period}.`, ...(recording ? [advice] : [])];
}

function summary(report: UsageReport, since: string): string[] {
  const { messages, tokens } = report;
  if (messages === 0) return [`No message since ${since}, but the model has loaded skills by itself.`];
  const byAgent = messagesByAgent(report);
  const sources = byAgent.map(([agent, count]) => `${thousands(count)} from ${oneLine(agent)}`).join(", ");
  const average = messages > 1 && tokens > 0 ? `, about ${thousands(Math.round(tokens / messages))} a message` : "";
  return [
    `${counted(messages, "message")} since ${since}: ${sources}.`,
    `Skills took ${counted(tokens, "token")}${average}.`,
  ];
}

function table(skills: SkillUsage[]): string[] {
  const columns = COLUMNS.filter(({ key, isRare }) => !isRare || skills.some((skill) => skill[key] > 0));
  const heading = ["Skill", ...columns.map(({ title }) => title), "Last used"];
  const rows = skills.map((skill) => [
    nameOf(skill),
    ...columns.map(({ key }) => thousands(skill[key])),
    `${skill.lastUsed ?? "never"}${skill.active ? "" : " (off)"}`,
  ]);
  const widths = heading.map((title, column) =>
    rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), title.length),
  );
  const isText = (column: number): boolean => column === 0 || column === heading.length - 1;
  const pad = (cell: string, column: number): string =>
    isText(column) ? cell.padEnd(widths[column] ?? 0) : cell.padStart(widths[column] ?? 0);
  return [heading, ...rows].map((row) => row.map(pad).join("  ").trimEnd());
}

function costliest({ skills, tokens }: UsageReport): string[] {
  const top = skills.filter((skill) => skill.tokens > 0).slice(0, MAX_COSTLIEST);
  if (top.length === 0) return [];
  const shares = top.map((skill) => `${nameOf(skill)} (${String(Math.round((100 * skill.tokens) / tokens))}%)`);
  return [`Costliest: ${shares.join(", ")}.`];
}

function needingTriggers({ skills }: UsageReport): string[] {
  const missed = skills.filter(({ needsTrigger }) => needsTrigger).sort((a, b) => b.missed - a.missed);
  if (missed.length === 0) return [];
  return [
    `The model keeps loading what Knowhow held back: ${names(missed, (skill) => ` (${counted(skill.missed, "time")})`)}.`,
    '  To add a trigger: knowhow teach NAME "a message that should get it"',
  ];
}

function unused({ skills }: UsageReport, days: number | undefined): string[] {
  const never = skills.filter((skill) => skill.unused);
  if (never.length === 0) return [];
  const share = `${thousands(never.length)} of ${thousands(skills.filter(({ active }) => active).length)}`;
  return [
    `${days === undefined ? "Never used" : "Not used in this time"} (${share}): ${names(never)}.`,
    "  To switch one off: knowhow disable NAME",
  ];
}

function names(skills: SkillUsage[], noteOn: (skill: SkillUsage) => string = () => ""): string {
  const shown = skills.slice(0, MAX_NAMES).map((skill) => nameOf(skill) + noteOn(skill));
  const more = skills.length > shown.length ? ` and ${thousands(skills.length - shown.length)} more` : "";
  return shown.join(", ") + more;
}

function nameOf({ name }: SkillUsage): string {
  return oneLine(name, MAX_NAME_LENGTH);
}
