// Explain a Message: says what any message would get, or why it would miss one skill. It needs no chat and no model.
import * as vscode from "vscode";
import { oneLine } from "../../host/wording";
import { EXPLAIN_MESSAGE } from "../explanation";
import { openFiles } from "../locations";
import { warn } from "../notify";
import type { Services } from "../services";
import { skillItem, uriOf, type SkillArgument } from "../skill-picker";
import { explanationContent, Page } from "./page";

const TITLE = "Explain a Message";
const MAX_QUOTE_LENGTH = 200;

export function registerTrial({ context, knowhow }: Services): void {
  const page = new Page("knowhow.trialMessage", "Skills for a Message");
  let text = "";

  const pickSubject = async (): Promise<{ uri?: string } | undefined> => {
    const { skills } = await knowhow.run((core) => core.catalog(""));
    const all = { label: "Every skill that plays a part", uri: undefined };
    const items = [all, ...skills.map((skill) => ({ ...skillItem(skill), uri: skill.uri }))];
    return vscode.window.showQuickPick(items, { title: TITLE, placeHolder: "The skill to ask about" });
  };

  const explain = async (given: SkillArgument): Promise<void> => {
    const files = openFiles();
    const prompt = "Type a chat message to see which skills it would get, and why. No model is asked.";
    const typed = await vscode.window.showInputBox({ title: TITLE, prompt, value: text });
    if (typed === undefined) return;
    text = typed;
    const subject = given ? { uri: uriOf(given) } : await pickSubject();
    if (!subject) return;
    const explanation = await knowhow.run((core) => core.explain({ text, files }, subject.uri));
    if ("Err" in explanation) return warn(explanation.Err);
    const which = `If a new chat began with “${oneLine(text, MAX_QUOTE_LENGTH)}”:`;
    page.show(explanationContent(which, explanation.Ok));
  };

  context.subscriptions.push(page, vscode.commands.registerCommand(EXPLAIN_MESSAGE, explain));
}
