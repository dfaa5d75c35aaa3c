// The part of a hook that needs the library, which most tool calls never reach.
import { resolve } from "node:path";
import type { HookAnswer, HookCall, HookEvent, HookMemory } from "#core";
import type { StoredMessage } from "../../host/hook/outcome";
import { lastMessages, recordName } from "../../host/hook/records";
import { recordUsage } from "../../host/usage/record";
import { wasm } from "../../host/wasm";
import { repositoryAround } from "../workspace";
import { attributeFailures, log, logFailure, saveRecord } from "./failure";
import { openLibrary } from "./indexing";

/** The workspace of one event. */
export class HookWorkspace {
  private readonly folders: string[];
  /** The name under which the editor and `knowhow status` look for its records. */
  private readonly name: string;

  /** `given` are the folders of -C. */
  constructor(
    private readonly event: HookEvent,
    given: string[] | undefined,
  ) {
    this.folders =
      given ?? (event.folders.length > 0 ? event.folders : [repositoryAround(resolve(event.project ?? "."))]);
    // A chat that works in a worktree is shown in the window of the repository itself.
    this.name = wasm().snapshotName(given ?? event.window?.folders ?? this.folders);
    attributeFailures(event.host, this.name);
  }

  async answer(call: HookCall, memory: HookMemory): Promise<HookAnswer> {
    const knowhow = await openLibrary(this.folders, call.host, memory.record === undefined);
    if (!knowhow) return wasm().answerHookWhileIndexing(call, memory);
    const answer = await knowhow.runUnrefreshed((core) => core.answerHook(call, memory));
    await knowhow.save();
    return answer;
  }

  keepRecords(answer: HookAnswer): void {
    const { host, agent, window, conversation } = this.event;
    for (const line of answer.log) log(line);
    for (const recording of answer.usage) recordUsage(host, recording);
    if (answer.failure) logFailure(answer.failure, { isShown: true });
    if (!answer.lastMessage) return;
    const stored: StoredMessage = { agent, window: window?.id, conversation, message: answer.lastMessage };
    const consequence = "The status bar and knowhow why --last do not show this message.";
    saveRecord(lastMessages, recordName(this.name, host), JSON.stringify(stored), consequence);
  }
}
