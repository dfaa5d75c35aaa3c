import { accessSync, constants, existsSync, readFileSync, statSync } from "node:fs";
import { writeFileSync } from "atomically";
import type { Rewrite } from "#core";
import { causeOf } from "./disk";

const WRITABLE_BY_OWNER = 0o200;

/** Replaces a file on disk in one step, keeping its mode and owner. Returns the reason if it was left as it was. */
export function applyRewrite({ location, before, after }: Rewrite): string | undefined {
  try {
    const exists = existsSync(location);
    // Renaming over a file would get around its being read-only.
    if (exists && !(statSync(location).mode & WRITABLE_BY_OWNER)) return "it is read-only";
    if (exists) accessSync(location, constants.W_OK);
    if (!(exists ? readFileSync(location) : Buffer.alloc(0)).equals(before)) return "it was edited meanwhile";
    writeFileSync(location, after);
    return undefined;
  } catch (error) {
    return causeOf(error);
  }
}
