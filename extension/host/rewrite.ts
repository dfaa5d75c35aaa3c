// Carries out the changes to the user's files that the core has planned. Each returns the reason if it changed nothing.
import { existsSync, lstatSync, readFileSync } from "node:fs";
import type { Draft, Rewrite } from "#core";
import { causeOf } from "./disk";
import { writeWholeFile } from "./write-file";

/** Replaces a file's content, unless it is no longer what the plan started from. */
export function applyRewrite({ location, before, after }: Rewrite): string | undefined {
  try {
    const current = existsSync(location) ? readFileSync(location) : Buffer.alloc(0);
    if (!current.equals(before)) return "it was edited meanwhile";
    writeWholeFile(location, after);
    return undefined;
  } catch (error) {
    return causeOf(error);
  }
}

/** Creates the file of a new skill, unless something has its name. */
export function createSkillFile({ location, text }: Draft): string | undefined {
  try {
    if (lstatSync(location, { throwIfNoEntry: false })) return "it already exists";
    writeWholeFile(location, text);
    return undefined;
  } catch (error) {
    return causeOf(error);
  }
}
