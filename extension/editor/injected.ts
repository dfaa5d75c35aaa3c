import type { Injected } from "#core";

/** What this message brought in goes before what every message gets. */
export function newsFirst(injected: Injected[]): Injected[] {
  const isStanding = ({ reason }: Injected): number => Number(reason === "pinned" || reason === "all");
  return injected.toSorted((a, b) => isStanding(a) - isStanding(b));
}
