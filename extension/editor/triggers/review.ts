// The review of a model's phrases, in which the user unticks those that should not be saved.
import * as vscode from "vscode";
import type { Lesson, PhraseReport } from "#core";
import type { Knowhow } from "../../host/knowhow";
import { saveTeaching, works } from "../../host/teach";
import { counted, groupBy } from "../../host/wording";
import { escapeLinks, warn } from "../notify";
import { writeRewrite } from "../rewrite";

interface PhraseItem extends vscode.QuickPickItem {
  report?: PhraseReport;
}

export async function reviewAndSave(knowhow: Knowhow, lessons: Lesson[]): Promise<void> {
  const proposal = await knowhow.run((core) => core.planTeaching({ lessons }));
  if ("Err" in proposal) return void warn(proposal.Err);
  const usable = proposal.Ok.phrases.filter(({ status }) => status === "new");
  const refused = proposal.Ok.phrases.filter(({ status }) => status === "refused");
  if (usable.length === 0) return void warn(`The model wrote no new phrase that would work. ${firstCause(refused)}`);

  const accepted = await review(usable, refused.length);
  if (accepted.length === 0) return;
  // Planned again, since the files may have changed during the review.
  const plan = await knowhow.run((core) => core.planTeaching({ lessons: lessonsOf(accepted) }));
  if ("Err" in plan) return void warn(plan.Err);
  const reports = await saveTeaching(knowhow, plan.Ok, writeRewrite);
  const saved = reports.filter(works);
  const failed = reports.filter((report) => !works(report));
  const summary = `Saved ${counted(saved.length, "trigger")} for ${counted(lessonsOf(saved).length, "skill")}.`;
  if (failed.length > 0)
    void warn(`${summary} ${counted(failed.length, "other")} will not work. ${firstCause(failed)}`);
  else void vscode.window.showInformationMessage(summary);
}

async function review(reports: PhraseReport[], refusedCount: number): Promise<PhraseReport[]> {
  const items = [...groupBy(reports, ({ uri }) => uri).values()].flatMap((ofSkill): PhraseItem[] => [
    { label: escapeLinks(ofSkill[0]?.path ?? ""), kind: vscode.QuickPickItemKind.Separator },
    ...ofSkill.map(phraseItem),
  ]);
  const leftOut = refusedCount > 0 ? ` Left out: ${counted(refusedCount, "phrase")} that would not work.` : "";
  const picked = await vscode.window.showQuickPick(items, {
    title: "Review Triggers",
    placeHolder: `Untick any that are wrong, then press OK to save.${leftOut}`,
    canPickMany: true,
    ignoreFocusOut: true,
    matchOnDescription: true,
  });
  return picked?.flatMap(({ report }) => report ?? []) ?? [];
}

/** A phrase that comes with a caution starts unticked. */
function phraseItem(report: PhraseReport): PhraseItem {
  const { phrase, name, note } = report;
  return { label: escapeLinks(phrase), description: escapeLinks(name), detail: note, picked: !note, report };
}

function lessonsOf(reports: PhraseReport[]): Lesson[] {
  const bySkill = [...groupBy(reports, ({ uri }) => uri)];
  return bySkill.map(([skill, ofSkill]) => ({ skill, phrases: ofSkill.map(({ phrase }) => phrase) }));
}

function firstCause([report]: PhraseReport[]): string {
  return report ? `"${report.phrase}": ${report.note ?? ""}` : "";
}
