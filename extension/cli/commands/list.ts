import type { Catalog, CatalogEntry, Problem } from "#core";
import { counted, groupBy, oneLine, thousands } from "../../host/wording";
import { EXIT, type Command } from "../command";
import { print, printJson, problemLine, terminalWidth } from "../output";
import { onSlow, serverLine } from "./servers";

const DEFAULT_WIDTH = 160;
/** A longer value pushes its own line out of the columns, and not every line. */
const MAX_COLUMN_WIDTH = 32;
const MIN_DESCRIPTION_LENGTH = 12;
const MAX_MATCHES_SHOWN = 20;
const MAX_PROBLEMS_SHOWN = 10;

export const list: Command = {
  usage: "list [QUERY]",
  summary: "List the skills, or search them",
  details:
    "Gives each skill's name, its size, when it is sent and what it is for, under the folder or server that it comes " +
    "from. With a QUERY, the best matches come first.",
  operands: [0, Infinity],
  examples: ["list", "list database migration", "list --json"],
  async run({ knowhow, operands, json }) {
    const query = operands.join(" ").trim();
    await knowhow.servers.list("doubtful-unless-hung", undefined, { onSlow });
    const catalog = await knowhow.runUnrefreshed((core) => core.catalog(query));
    if (json) printJson(catalog);
    else print(sections(catalog, query !== "").join("\n\n"));
    return query && catalog.skills.length === 0 ? EXIT.findings : EXIT.success;
  },
};

function sections({ skills, servers, problems, suggestions, summary }: Catalog, isSearch: boolean): string[] {
  const shown = isSearch ? skills.slice(0, MAX_MATCHES_SHOWN) : skills;
  const row = rowWriter(shown);
  const more =
    shown.length < skills.length ? [`  … and ${thousands(skills.length - shown.length)} more, with --json.`] : [];
  const groups = isSearch
    ? [[...shown.map(row), ...more]]
    : [...groupBy(shown, (skill) => skill.group)].map(([group, own]) => [oneLine(group), ...own.map(row)]);
  const shownServers = isSearch ? servers.filter(({ state }) => state === "failed") : servers;
  const serverLines = shownServers.map((server) => `  ${serverLine(server)}`);
  if (shownServers.some(({ state }) => state === "failed")) serverLines.push("  To ask them again: knowhow servers");
  return [
    ...groups,
    serverLines.length > 0 ? ["MCP servers", ...serverLines] : [],
    problemLines(isSearch ? problems.filter(({ severity }) => severity === "error") : problems),
    suggestions.map(({ message }) => oneLine(message)),
    [summary],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"));
}

function cells({ name, tokens, server, applies, state, uri }: CatalogEntry): [string, string, string] {
  // A server may not say how long a skill is.
  const size = server !== undefined && tokens === 0 ? "" : counted(tokens, "token");
  return [oneLine(name), size, oneLine(state === "shadowed" ? `${applies}; name it as ${uri}` : applies)];
}

/** Writes a skill's line in columns that suit all of `skills`. The description gets the room that is left. */
function rowWriter(skills: CatalogEntry[]): (skill: CatalogEntry) => string {
  const rows = new Map(skills.map((skill) => [skill, cells(skill)]));
  const widthOf = (column: number): number => {
    const lengths = Array.from(rows.values(), (row) => row[column]?.length ?? 0);
    return lengths.reduce((widest, length) => (length > MAX_COLUMN_WIDTH ? widest : Math.max(widest, length)), 0);
  };
  const [nameWidth, sizeWidth, appliesWidth] = [widthOf(0), widthOf(1), widthOf(2)];
  const width = terminalWidth() ?? DEFAULT_WIDTH;
  return (skill) => {
    const [name, size, applies] = rows.get(skill) ?? cells(skill);
    const start = `  ${name.padEnd(nameWidth)}  ${size.padStart(sizeWidth)}  ${applies.padEnd(appliesWidth)}  `;
    const room = width - start.length;
    return (room < MIN_DESCRIPTION_LENGTH ? start : start + oneLine(skill.description, room)).trimEnd();
  };
}

function problemLines(problems: Problem[]): string[] {
  const lines = problems.slice(0, MAX_PROBLEMS_SHOWN).map(problemLine);
  if (problems.length > lines.length)
    lines.push(`… and ${thousands(problems.length - lines.length)} more: knowhow check`);
  return lines;
}
