// Saves trigger phrases, for `knowhow teach` and for the editor's commands.
import type { PhraseReport, Rewrite, TeachingPlan } from "#core";
import type { Knowhow } from "./knowhow";

/** Changes one file. Returns the cause if it could not. */
type Write = (rewrite: Rewrite) => string | undefined | Promise<string | undefined>;

/** Writes a plan's files, and then tries its phrases as messages. Returns what became of each phrase. */
export async function saveTeaching(knowhow: Knowhow, plan: TeachingPlan, write: Write): Promise<PhraseReport[]> {
  const failures = new Map<string | undefined, string>();
  for (const rewrite of plan.rewrites) {
    const cause = await write(rewrite);
    if (cause) failures.set(rewrite.path, `${rewrite.path} was not changed: ${cause}.`);
  }
  const phrases = plan.phrases.map((report): PhraseReport => {
    const note = failures.get(report.path);
    return note ? { ...report, status: "refused", note, path: undefined } : report;
  });
  return knowhow.run((core) => core.verifyTeaching(phrases));
}

/** Whether a message with this phrase gets its skill. */
export function works({ status }: PhraseReport): boolean {
  return status === "new" || status === "known";
}
