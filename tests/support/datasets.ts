// Real skills to test against. They are other people's work, so they lie beside the checkout and may be absent.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { ROOT, scratchFolder } from "./scratch";

const DATA = process.env.KNOWHOW_TEST_DATA ?? path.join(ROOT, "..", "shared");

/** 30 repositories, one `owner__name` folder each, and `expected.jsonl.xz`. */
export const corpus = dataset("corpus", "real-skills.tar.xz");

/** 1,500 skills under `skills/`, and the queries in `dev.jsonl`. */
export const selection = dataset("selection", "skills.tar.xz");

function dataset(name: string, archive: string) {
  const file = (relative: string) => path.join(DATA, name, relative);
  return {
    /** For `describe.skipIf`, which reports the tests as skipped. */
    absent: !existsSync(file(archive)),
    file,

    /** Unpacks the skills into a scratch folder, and returns it. */
    unpack(): string {
      const folder = scratchFolder({}, name);
      execFileSync("tar", ["-xJf", file(archive), "-C", folder]);
      return folder;
    },

    /** The records of a `.jsonl` or `.jsonl.xz` file. */
    records<T>(relative: string): T[] {
      const bytes = relative.endsWith(".xz")
        ? execFileSync("xz", ["-dc", file(relative)], { maxBuffer: Infinity })
        : readFileSync(file(relative));
      const lines = bytes.toString().trim().split("\n");
      return lines.map((line) => JSON.parse(line) as T);
    },
  };
}
