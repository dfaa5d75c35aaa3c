// Teach Skill: asks for one phrase, judges it as it is typed, and saves it.
import * as vscode from "vscode";
import type { Knowhow } from "../../host/knowhow";
import { saveTeaching, works } from "../../host/teach";
import { escapeLinks, warn } from "../notify";
import { writeRewrite } from "../rewrite";
import type { Services } from "../services";
import { uriOf, type SkillArgument } from "../skill-picker";
import { teachableItems } from "./skills";

export async function teachSkill({ knowhow }: Services, given: SkillArgument): Promise<void> {
  const uri = given ? uriOf(given) : await pickSkill(knowhow);
  const phrase = uri && (await askForPhrase(knowhow, uri));
  if (!uri || !phrase) return;

  const plan = await knowhow.run((core) => core.planTeaching({ lessons: [{ skill: uri, phrases: [phrase] }] }));
  if ("Err" in plan) return void warn(plan.Err);
  const location = plan.Ok.rewrites[0]?.location;
  for (const report of await saveTeaching(knowhow, plan.Ok, writeRewrite)) {
    if (!works(report))
      return void warn(`"${report.phrase}" does not get ${report.name}. ${report.note ?? ""}`, location);
    const saved = report.path ? ` It is saved in ${report.path}.` : "";
    void vscode.window.showInformationMessage(escapeLinks(`"${report.phrase}" now gets ${report.name}.${saved}`));
  }
}

async function pickSkill(knowhow: Knowhow): Promise<string | undefined> {
  const items = await teachableItems(knowhow);
  if (items.length === 0) return void vscode.window.showInformationMessage("There is no skill to teach.");
  return (await vscode.window.showQuickPick(items, { placeHolder: "The skill to teach", matchOnDetail: true }))?.uri;
}

async function askForPhrase(knowhow: Knowhow, uri: string): Promise<string | undefined> {
  const judge = (phrase: string) =>
    knowhow.runUnrefreshed((core) => core.planTeaching({ lessons: [{ skill: uri, phrases: [phrase] }] }));
  // The report for an empty phrase has the skill's name, or else says why the skill cannot be taught.
  await knowhow.refresh();
  const probe = await judge("");
  if ("Err" in probe) return void warn(probe.Err);
  const [skill] = probe.Ok.phrases;
  if (!skill?.uri) return void warn(skill?.note ?? "");

  return vscode.window.showInputBox({
    title: escapeLinks(`Teach ${skill.name}`),
    prompt: "A few words that you type when you want this skill. A message that holds them will get it.",
    ignoreFocusOut: true,
    async validateInput(typed) {
      const plan = typed.trim() ? await judge(typed) : undefined;
      const report = plan && "Ok" in plan ? plan.Ok.phrases[0] : undefined;
      if (!report?.note) return undefined;
      const { Error, Warning } = vscode.InputBoxValidationSeverity;
      return { message: escapeLinks(report.note), severity: works(report) ? Warning : Error };
    },
  });
}
