// Timing, and the table that it ends up in.

export const MESSAGE = "Write an Espresso test for the Android login screen";

/** Long enough for the files' timestamps to be trusted. */
export const SETTLE_MS = 2500;

export interface Contender {
  /** Not timed. */
  prepare?(): unknown;
  run(): unknown;
}

/** The median milliseconds of each. They take turns, so that a busy moment costs them all alike. */
export async function race<Name extends string>(
  rounds: number,
  contenders: Record<Name, Contender>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<Contender>(contenders).map(([name, contender]) => ({
    name,
    contender,
    times: [] as number[],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const { contender, times } of entries) {
      await contender.prepare?.();
      const start = performance.now();
      await contender.run();
      times.push(performance.now() - start);
    }
  }
  const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1] ?? NaN;
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

export function printTable(rows: string[][]): void {
  const [header = [], ...body] = rows;
  for (const row of [header, header.map(() => "---"), ...body]) console.log(`| ${row.join(" | ")} |`);
  console.log();
}
