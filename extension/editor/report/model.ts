// What the Library Report shows, and what its page and the extension tell each other.
import type { CatalogEntry, Change, OverlapEntry, SkillUsage, UsageReport } from "#core";

export interface ReportData {
  usage: UsageReport;
  /** How many messages came from each agent, by its name. */
  agents: [string, number][];
  /** In the order of `usage.skills`. */
  skills: ReportSkill[];
  /** Undefined while they are being looked for. */
  overlaps: OverlapEntry[] | undefined;
  isTrusted: boolean;
}

export interface ReportSkill {
  entry: CatalogEntry;
  usage: SkillUsage;
}

export type Metric = "messages" | "sent" | "loaded" | "tokens";
export type ListId = "tokens" | "missed" | "unused" | "overlaps";
export type SkillAction = "open" | "teach" | Change;

/** What the user has chosen to see. */
export interface View {
  /** Undefined for the whole record. */
  days: number | undefined;
  metric: Metric;
  filter: string;
  /** How many rows each list has been extended by. */
  extraRows: Partial<Record<ListId, number>>;
}

/** What the page posts. Each button's message is in its `data-press`. */
export type PageMessage =
  | { kind: "view"; days: number | undefined; filter: string }
  | { kind: "metric"; metric: Metric }
  | { kind: "more"; list: ListId }
  | { kind: "skill"; action: SkillAction; uri: string }
  | { kind: "clear" | "new-skill" | "set-up" | "retry" };

/** What the extension posts: new HTML for some of the page's regions, by their ids. */
export type Regions = Partial<
  Record<"subtitle" | "overview" | "contents" | "lists" | "toast" | "announcement", string>
>;
