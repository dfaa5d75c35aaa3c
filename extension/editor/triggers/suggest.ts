// Suggest Triggers: has the user's chat model write phrases for one skill or the library, and saves those they accept.
import * as vscode from "vscode";
import type { Lesson, SuggestRequest } from "#core";
import type { Knowhow } from "../../host/knowhow";
import { counted, thousands } from "../../host/wording";
import { explainModelError } from "../chat/model-errors";
import { escapeLinks, warn } from "../notify";
import type { Services } from "../services";
import { uriOf, type SkillArgument } from "../skill-picker";
import { reviewAndSave } from "./review";
import { teachableItems, type SkillItem } from "./skills";

/** Enough for the model to tell neighbours apart, and few enough for a small model's answer. */
const SKILLS_PER_REQUEST = 12;

const WHOLE_LIBRARY: SkillItem = { label: "$(library) All skills that have no triggers yet" };
const NO_MODEL =
  'No chat model is available. Add one in the model picker of the chat, or ask any agent to run "knowhow teach --suggest".';

/** What the model has written so far, and why it went no further. */
interface Suggestions {
  lessons: Lesson[];
  interruption?: string;
}

export async function suggestTriggers({ knowhow }: Services, given: SkillArgument): Promise<void> {
  const target = given ? { uri: uriOf(given) } : await pickTarget(knowhow);
  if (!target) return;
  const requests = await knowhow.run((core) => core.suggestRequests(target.uri, SKILLS_PER_REQUEST));
  if ("Err" in requests) return void warn(requests.Err);
  if (requests.Ok.length === 0) return void vscode.window.showInformationMessage("No skill is without triggers.");
  const model = await pickModel(requests.Ok);
  if (!model) return;

  const { lessons, interruption } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Suggesting triggers", cancellable: true },
    (progress, token) => askForAll(knowhow, model, requests.Ok, progress, token),
  );
  if (interruption) {
    const review = lessons.length > 0 ? [`Review ${counted(lessons.length, "Skill")}`] : [];
    if (!(await vscode.window.showWarningMessage(escapeLinks(`${interruption} Nothing is saved.`), ...review))) return;
  }
  await reviewAndSave(knowhow, lessons);
}

async function pickTarget(knowhow: Knowhow): Promise<{ uri?: string } | undefined> {
  const items = [WHOLE_LIBRARY, ...(await teachableItems(knowhow))];
  return vscode.window.showQuickPick(items, { title: "Suggest Triggers", placeHolder: "For which skills" });
}

/** Asks even if there is one model, since requests may cost money and send the skills' text to its provider. */
async function pickModel(requests: SuggestRequest[]): Promise<vscode.LanguageModelChat | undefined> {
  const models = await vscode.lm.selectChatModels();
  if (models.length === 0) return void warn(NO_MODEL);
  const items = models.map((model) => ({
    label: escapeLinks(model.name),
    description: escapeLinks(model.vendor),
    model,
  }));
  const placeHolder = `The model to ask: ${counted(requests.length, "request")} for ${counted(skillCount(requests), "skill")}`;
  return (await vscode.window.showQuickPick(items, { title: "Suggest Triggers", placeHolder }))?.model;
}

function skillCount(requests: SuggestRequest[]): number {
  return requests.flatMap(({ skills }) => skills).length;
}

async function askForAll(
  knowhow: Knowhow,
  model: vscode.LanguageModelChat,
  requests: SuggestRequest[],
  progress: vscode.Progress<{ message: string; increment: number }>,
  token: vscode.CancellationToken,
): Promise<Suggestions> {
  const lessons: Lesson[] = [];
  const total = counted(skillCount(requests), "skill");
  for (const [done, request] of requests.entries()) {
    const message = `${thousands(skillCount(requests.slice(0, done)))} of ${total} done`;
    progress.report({ message, increment: done === 0 ? 0 : 100 / requests.length });
    const answer = await ask(model, request, token).catch((error: unknown) => ({ failure: explainModelError(error) }));
    if (token.isCancellationRequested) return { lessons, interruption: "Suggest Triggers was cancelled." };
    if ("failure" in answer) return { lessons, interruption: answer.failure };
    const read = await knowhow.runUnrefreshed((core) => core.readSuggestions(answer.bytes));
    if ("Err" in read) return { lessons, interruption: `${read.Err} Try again, or pick another model.` };
    // A skill's text could steer the model towards other skills than those it was asked about.
    lessons.push(...read.Ok.filter(({ skill }) => request.skills.includes(skill)));
  }
  return { lessons };
}

async function ask(
  model: vscode.LanguageModelChat,
  { text }: SuggestRequest,
  token: vscode.CancellationToken,
): Promise<{ bytes: Uint8Array }> {
  const justification = "Knowhow asks for phrases that people type when they want a skill.";
  const response = await model.sendRequest([vscode.LanguageModelChatMessage.User(text)], { justification }, token);
  let answer = "";
  for await (const part of response.text) answer += part;
  return { bytes: new TextEncoder().encode(answer) };
}
