import { resolve } from "node:path";
import type { HookHost, HookPrompt } from "#core";
import { disk } from "../../host/disk";
import { conversations, lastMessages } from "../../host/hook/records";
import { openWindows } from "../../host/hook/windows";
import { Knowhow } from "../../host/knowhow";
import { describeWorkspace } from "../../host/places";
import { snapshotName } from "../../host/snapshots";
import { wasm } from "../../host/wasm";
import { EXIT, granted } from "../command";
import { print } from "../output";
import { repositoryAround } from "../workspace";
import { logFailure, saveRecord, showFailureIn } from "./failure";
import { readInput } from "./input";
import { claimTurn } from "./turn";

/** Less than the time-out in the hosts' settings, after which the cause could not be logged. */
const DEADLINE_SECONDS = 15;
const SENT_AGAIN = "Skills may be sent again in this conversation.";
const NOT_SHOWN = "The status bar does not show this message.";

/** `folders` are those given with -C, which take the place of the input's. What this throws is logged by `main`. */
export async function runHook(host: HookHost, folders: string[] | undefined): Promise<void> {
  setTimeout(giveUp, DEADLINE_SECONDS * 1000).unref();
  const call = { host, input: await readInput(), copilotVariable: process.env.COPILOT_CLI === "1", ...openWindows() };
  const event = granted(wasm().readHookEvent(call));
  if (event.kind === "prompt") {
    if (claimTurn(event.prompt)) await answer(event.prompt, event.conversation, folders);
  } else if (event.kind === "compaction") {
    const record = conversations.read(event.conversation);
    if (!record) return;
    const isSaved = saveRecord(
      conversations,
      event.conversation,
      wasm().afterCompaction(record.toString()),
      SENT_AGAIN,
    );
    // The old record would hold back the bodies that the compaction has dropped.
    if (!isSaved) conversations.remove(event.conversation);
  }
}

async function answer(prompt: HookPrompt, conversation: string | undefined, given?: string[]): Promise<void> {
  const folders = given ?? prompt.window?.folders ?? [repositoryAround(resolve(prompt.directory ?? "."))];
  // The user has started an agent here, and the core has already ignored a window that the editor does not trust.
  const workspace = describeWorkspace(folders, true);
  const workspaceName = snapshotName(workspace);
  showFailureIn(prompt.isShown ? workspaceName : undefined);
  const knowhow = new Knowhow({ workspace: () => workspace, files: disk });
  const stored = conversation === undefined ? undefined : conversations.read(conversation);
  if (stored) knowhow.skipPackageSearch();

  const { output, record, lastMessage } = await knowhow.run((core) =>
    core.answerHook(prompt, stored?.toString() ?? ""),
  );
  await knowhow.save();
  if (output) print(output);
  // Last, so that a process that is killed has never recorded a body that the host did not get.
  if (conversation && record) saveRecord(conversations, conversation, record, SENT_AGAIN);
  if (lastMessage) saveRecord(lastMessages, workspaceName, JSON.stringify(lastMessage), NOT_SHOWN);
}

function giveUp(): never {
  logFailure(`It took over ${String(DEADLINE_SECONDS)} seconds. Run knowhow list there once, to fill the cache.`);
  process.exit(EXIT.success);
}
