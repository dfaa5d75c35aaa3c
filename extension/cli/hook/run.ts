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
import { logFailure, showFailureIn } from "./failure";
import { readInput } from "./input";

/** Less than the time-out in the hosts' settings, after which the cause could not be logged. */
const DEADLINE_SECONDS = 15;

/** `folders` are those given with -C, which take the place of the input's. What this throws is logged by `main`. */
export async function runHook(host: HookHost, folders: string[] | undefined): Promise<void> {
  setTimeout(giveUp, DEADLINE_SECONDS * 1000).unref();
  const call = { host, input: await readInput(), copilotVariable: process.env.COPILOT_CLI === "1", ...openWindows() };
  const event = granted(wasm().readHookEvent(call));
  if (event.kind === "prompt") {
    await answer(event.prompt, event.conversation, folders);
  } else if (event.kind === "compaction") {
    const record = conversations.read(event.conversation);
    const error = record && conversations.write(event.conversation, wasm().afterCompaction(record.toString()));
    if (error) throw error;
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
  if (lastMessage) lastMessages.write(workspaceName, JSON.stringify(lastMessage));
  if (conversation && record) conversations.write(conversation, record);
}

function giveUp(): never {
  logFailure(`It took over ${String(DEADLINE_SECONDS)} seconds. Run knowhow list there once, to fill the cache.`);
  process.exit(EXIT.success);
}
