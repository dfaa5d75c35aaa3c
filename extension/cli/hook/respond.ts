// Gathers what the core needs for an event, and carries out its answer.
import { resolve } from "node:path";
import type { HookAnswer, HookCall, HookEvent, HookMemory } from "#core";
import { isInstalled } from "../../host/hook/hosts";
import { lastMessages, recordName } from "../../host/hook/records";
import type { StoredMessage } from "../../host/hook/outcome";
import { windowRecords } from "../../host/hook/windows";
import { recordUsage } from "../../host/usage/record";
import { preferQuickStart, wasm } from "../../host/wasm";
import { granted } from "../command";
import { printExactly } from "../output";
import { repositoryAround, workspaceFolders } from "../workspace";
import type { HookArguments } from "./arguments";
import { Conversation } from "./conversation";
import { attributeFailures, log, logFailure, saveRecord } from "./failure";
import type { Relay } from "./relay";
import { triageFor } from "./triage";

export async function respond(entry: HookArguments, input: string, relay: Relay): Promise<void> {
  preferQuickStart();
  const { host, part } = entry;
  const given = entry.folders && workspaceFolders(entry.folders);
  const call: HookCall = { host, input, parts: part.count, environment: { ...process.env }, windows: windowRecords() };
  const triage = triageFor(input);
  const event = granted(triage.readHookEvent(call));
  if (!event || (entry.isProjectEntry && isInstalled(host))) return;

  const folders =
    given ?? (event.folders.length > 0 ? event.folders : [repositoryAround(resolve(event.project ?? "."))]);
  // A chat that works in a worktree is shown in the window of the repository itself.
  const shownIn = triage.snapshotName(given ?? event.window?.folders ?? folders);
  attributeFailures(event.host, shownIn);

  const conversation = await Conversation.open(event);
  try {
    const { memory } = conversation;
    const answer = triage.answerHookWithoutLibrary(call, memory) ?? (await askLibrary(folders, call, memory));
    const { own, files } = relay.send(answer.outputs);
    printExactly(own);
    // Only now, so that a process that is killed has never recorded a body that the agent did not get.
    if (answer.record) conversation.save(answer.record, files);
    keepRecords(event, answer, shownIn);
  } finally {
    conversation.close();
  }
}

async function askLibrary(folders: string[], call: HookCall, memory: HookMemory): Promise<HookAnswer> {
  const { openLibrary } = await import("./indexing");
  const knowhow = await openLibrary(folders, call.host, memory.record === undefined);
  if (!knowhow) return wasm().answerHookWhileIndexing(call, memory);
  const answer = await knowhow.runUnrefreshed((core) => core.answerHook(call, memory));
  await knowhow.save();
  return answer;
}

function keepRecords({ host, agent, window, conversation }: HookEvent, answer: HookAnswer, workspace: string): void {
  for (const line of answer.log) log(line);
  for (const recording of answer.usage) recordUsage(host, recording);
  if (answer.failure) logFailure(answer.failure, { isShown: true });
  if (!answer.lastMessage) return;
  const stored: StoredMessage = { agent, window: window?.id, conversation, message: answer.lastMessage };
  const consequence = "The status bar and knowhow why --last do not show this message.";
  saveRecord(lastMessages, recordName(workspace, host), JSON.stringify(stored), consequence);
}
