// Gathers what the core needs for an event, and carries out its answer.
import type { HookCall } from "#core";
import { windowRecords } from "../../host/hook/windows";
import { preferQuickStart, wasm } from "../../host/wasm";
import { granted } from "../command";
import { printExactly } from "../output";
import type { HookArguments } from "./arguments";
import { Conversation } from "./conversation";
import { attributeFailures, checkDeadline } from "./failure";
import type { Relay } from "./relay";
import { triageFor } from "./triage";

const DEADLINE_CHECK_MS = 500;

export async function respond(entry: HookArguments, input: string, relay: Relay): Promise<void> {
  preferQuickStart();
  const { host, part } = entry;
  const given = entry.folders && (await import("../workspace")).workspaceFolders(entry.folders);
  const call: HookCall = { host, input, parts: part.count, environment: { ...process.env }, windows: windowRecords() };
  // A project's entry needs the large module anyway, to look for the user's own entry.
  const triage = entry.isProjectEntry ? wasm() : triageFor(input);
  const event = granted(triage.readHookEvent(call));
  if (!event || (entry.isProjectEntry && (await import("../../host/hook/hosts")).isInstalled(host))) return;
  attributeFailures(event.host);

  const conversation = Conversation.open(event);
  try {
    const { memory } = conversation;
    const quickAnswer = triage.answerHookWithoutLibrary(call, memory);
    if (quickAnswer) {
      if (quickAnswer.record) conversation.save(quickAnswer.record, []);
      return;
    }
    const workspace = new (await import("./workspace")).HookWorkspace(event, given);
    setInterval(checkDeadline, DEADLINE_CHECK_MS).unref();
    const answer = await workspace.answer(call, memory);
    // The other entries may have given up.
    checkDeadline();
    const { own, files } = relay.send(answer.outputs);
    printExactly(own);
    // Only now, so that a process that is killed has never recorded a body that the agent did not get.
    if (answer.record) conversation.save(answer.record, files);
    workspace.keepRecords(answer);
  } finally {
    conversation.close();
  }
}
