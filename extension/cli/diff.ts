import type { Rewrite } from "#core";
import { wasm } from "../host/wasm";
import { oneLine } from "../host/wording";
import { print } from "./output";

/** Prints a planned change as a unified diff. */
export function printDiff({ path, before, after }: Rewrite): void {
  print(`--- ${oneLine(path)}`, `+++ ${oneLine(path)}`, wasm().unifiedDiff(before, after).trimEnd());
}
