import { describe, expect, test } from "vitest";
import { knowhow } from "../support/cli";
import { selection } from "../support/datasets";

describe.skipIf(selection.absent)("1,500 real skills", () => {
  test("the right one is ranked and sent, and none on small talk", async () => {
    const { stdout } = await knowhow(["-C", selection.unpack(), "eval", selection.file("dev.jsonl"), "--json"]);
    const queries = selection.records<{ id: string; gold: string[] }>("dev.jsonl");
    const results = stdout
      .trim()
      .split("\n")
      .map((line, position) => ({ gold: queries[position].gold, ...JSON.parse(line) }));
    expect(results.map(({ id }) => id)).toEqual(queries.map(({ id }) => id));

    const percent = <T>(items: T[], holds: (item: T) => boolean) => (100 * items.filter(holds).length) / items.length;
    const wanting = results.filter(({ gold }) => gold.length > 0);
    const smallTalk = results.filter(({ gold }) => gold.length === 0);
    const hit = (top: number) =>
      percent(wanting, ({ ranked, gold }) => ranked.slice(0, top).some((name: string) => gold.includes(name)));
    const injections = wanting.flatMap(({ injected, gold }) => injected.map((name: string) => gold.includes(name)));
    expect(hit(1)).toBeGreaterThanOrEqual(79);
    expect(hit(5)).toBeGreaterThanOrEqual(92);
    expect(percent(wanting, ({ injected }) => injected.length > 0)).toBeGreaterThanOrEqual(60);
    expect(percent(injections, Boolean)).toBeGreaterThanOrEqual(95);
    expect(percent(smallTalk, ({ injected }) => injected.length > 0)).toBeLessThanOrEqual(1);
  });
});
