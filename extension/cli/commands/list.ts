import type { Catalog, CatalogEntry } from "#core";
import { groupBy, oneLine, skillFacts } from "../../host/wording";
import { EXIT, type Command } from "../command";
import { print, printJson, problemLine } from "../output";
import { onSlow, serverLine } from "./servers";

const MAX_DESCRIPTION_LENGTH = 110;
const MAX_MATCHES_SHOWN = 20;

export const list: Command = {
  usage: "list [QUERY]",
  summary: "List the skills by source, or the best matches first",
  operands: [0, Infinity],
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
  const unshown = skills.length - MAX_MATCHES_SHOWN;
  const groups = isSearch
    ? [skills.slice(0, MAX_MATCHES_SHOWN).flatMap(describe), unshown > 0 ? ["  … and more, with --json."] : []]
    : [...groupBy(skills, (skill) => skill.group)].map(([group, own]) => [oneLine(group), ...own.flatMap(describe)]);
  const shown = isSearch ? servers.filter(({ state }) => state === "failed") : servers;
  const serverLines = shown.length > 0 ? ["MCP servers", ...shown.map((server) => `  ${serverLine(server)}`)] : [];
  if (shown.some(({ state }) => state === "failed")) serverLines.push("  To ask them again: knowhow servers");
  return [
    ...groups,
    serverLines,
    problems.map(problemLine),
    suggestions.map(({ message }) => oneLine(message)),
    [summary],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"));
}

function describe(skill: CatalogEntry): string[] {
  const facts = [skill.name, ...skillFacts(skill)].join(" · ");
  const local = skill.state === "shadowed" ? `${skill.source} · ${skill.uri}` : skill.source;
  const place = skill.server === undefined ? local : skill.uri;
  const details = [oneLine(skill.description, MAX_DESCRIPTION_LENGTH), oneLine(place)].filter(Boolean);
  return [`  ${oneLine(facts)}`, ...details.map((line) => `      ${line}`)];
}
