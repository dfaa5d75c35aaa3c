import { setTimeout as sleep } from "node:timers/promises";
import type * as vscode from "vscode";
import type { Catalog, CatalogEntry, ServerEntry } from "#core";
import { counted, groupBy, serverState, skillFacts, thousands } from "../../host/wording";
import { link, plain } from "../markdown";
import { listInBackground } from "../servers/listings";
import { REVIEW_COMMAND } from "../servers/review";
import { offerConsent, offerReview, SERVER_PATIENCE_MS } from "./server-buttons";
import { say, type Turn } from "./turn";

const MAX_SKILLS_SHOWN = 30;
const MAX_ASIDES_SHOWN = 10;
const MAX_DESCRIPTION_LENGTH = 200;
const SEVERITIES = { error: "**Error:**", warning: "Warning:", note: "Note:" };

/** `/skills [query]`, which asks no model. */
export async function showSkills(turn: Turn): Promise<vscode.ChatResult> {
  const { knowhow, request, stream } = turn;
  await Promise.race([listInBackground(turn, "stale-or-failed"), sleep(SERVER_PATIENCE_MS)]);
  const query = request.prompt.trim();
  const catalog = await knowhow.run((core) => core.catalog(query, request.model.maxInputTokens));
  const sections = [plain(catalog.summary), ...(query ? [matches(catalog)] : overview(catalog)), ...asides(catalog)];
  say(turn, sections.filter(Boolean).join("\n\n"));
  if (catalog.suggestions.length > 0)
    stream.button({ command: "knowhow.addRoot", title: "Add a folder to the library…" });
  offerConsent(stream, catalog.servers);
  const unapproved = catalog.skills.filter(({ approval }) => approval === "needed" || approval === "changed");
  if (query || unapproved.length === 1) offerReview(stream, unapproved);
  else if (unapproved.length > 0) stream.button({ command: REVIEW_COMMAND, title: "Review a remote skill…" });
  return {};
}

function matches({ skills }: Catalog): string {
  return bullets(skills, MAX_ASIDES_SHOWN, describe);
}

function overview({ skills }: Catalog): string[] {
  const active = skills.filter(({ state }) => state === "active");
  const always = active.filter(({ everyMessage }) => everyMessage);
  const others = active.filter(({ everyMessage, server }) => !everyMessage && server === undefined);
  const remote = active.filter(({ everyMessage, server }) => !everyMessage && server !== undefined);
  const groups = [...groupBy(skills, ({ group }) => group)];
  const isCut = Math.max(always.length, others.length, remote.length) > MAX_SKILLS_SHOWN;
  const counts = bullets(
    groups,
    MAX_ASIDES_SHOWN,
    ([group, own]) => `${plain(group)}: ${counted(own.length, "skill")}`,
  );
  return [
    isCut ? `${counts}\n\nTo search them, type \`/skills\` and a few words.` : "",
    section("On every message", always, MAX_SKILLS_SHOWN, describe),
    section("When they apply", others, MAX_SKILLS_SHOWN, describe),
    ...Array.from(
      groupBy(remote, ({ group }) => group),
      ([group, own]) => section(`From the ${plain(group)}`, own, MAX_SKILLS_SHOWN, describe),
    ),
    section(
      "Shadowed or disabled",
      skills.filter(({ state }) => state !== "active"),
      MAX_ASIDES_SHOWN,
      describe,
    ),
  ];
}

function asides({ servers, problems, suggestions }: Catalog): string[] {
  return [
    section("MCP servers", servers, MAX_ASIDES_SHOWN, describeServer),
    section("Problems", problems, MAX_ASIDES_SHOWN, ({ path, location, line, severity, message }) =>
      [link(`${path}:${String(line)}`, location), `${SEVERITIES[severity]} ${plain(message)}`].join("  \n  "),
    ),
    section("Not in the library", suggestions, MAX_ASIDES_SHOWN, ({ message }) => plain(message)),
  ];
}

function describe(skill: CatalogEntry): string {
  return [
    `**${plain(skill.name)}** · ${plain(skillFacts(skill).join(" · "), MAX_DESCRIPTION_LENGTH)}`,
    plain(skill.description, MAX_DESCRIPTION_LENGTH),
    skill.server === undefined ? link(skill.label, skill.location) : "",
    skill.state === "shadowed" || skill.server !== undefined ? plain(skill.uri) : "",
  ]
    .filter(Boolean)
    .join("  \n  ");
}

function describeServer({ label, state, detail, source, location }: ServerEntry): string {
  return [`**${plain(label)}** · ${serverState(state)}`, plain(detail), link(source, location)].join("  \n  ");
}

function section<T>(title: string, items: T[], most: number, render: (item: T) => string): string {
  return items.length > 0 ? `### ${title} (${thousands(items.length)})\n\n${bullets(items, most, render)}` : "";
}

function bullets<T>(items: T[], most: number, render: (item: T) => string): string {
  const rest = items.length > most ? [`… and ${thousands(items.length - most)} more`] : [];
  return [...items.slice(0, most).map(render), ...rest].map((item) => `- ${item}`).join("\n");
}
