// What `knowhow init` and the editor's Set Up Agents share: the plan, and the words for it.
import { normalize } from "node:path";
import type { LeftOut, LeftOutReason, NewRoot, Rewrite, RootsPlan, SetupChange } from "#core";
import { agentStatus } from "./hook/agents";
import { editedFiles, setUp } from "./hook/setup";
import type { Knowhow } from "./knowhow";
import { counted } from "./wording";

/** What adding or removing the hook does, or would do, for one agent. */
export interface AgentChange {
  id: string;
  name: string;
  /** Its folder exists, so it has been used on this machine. */
  present: boolean;
  file: string;
  /** The same as `file`, if only a note of an earlier setup leads there. */
  editedFile?: string;
  changes: SetupChange[];
  launchersChanged: boolean;
  /** What the user must do before the hook runs. */
  nextStep: string;
  warning?: string;
  /** Why nothing can be changed. */
  error?: string;
}

/** Returns why the file was not written, if it was not. */
export type Writer = (rewrite: Rewrite) => string | undefined | Promise<string | undefined>;

const LEFT_OUT: Record<LeftOutReason, string> = {
  sample: "test data, examples or templates",
  copy: "copies of other skills",
  unreachable: "a root would load other files too",
};

export function planRoots(knowhow: Knowhow): Promise<RootsPlan[]> {
  return knowhow.run((core) => core.planRoots());
}

/** Adds roots to the `knowhow.json` of the workspace folder at that position. Returns a sentence if it could not. */
export async function addRoots(
  knowhow: Knowhow,
  folder: number,
  roots: string[],
  write: Writer,
): Promise<string | undefined> {
  const edit = await knowhow.run((core) => core.addRoots(folder, roots));
  if ("Err" in edit) return edit.Err.message;
  const cause = await write(edit.Ok);
  return cause && `${edit.Ok.path} was not changed: ${cause}.`;
}

/** What adding or removing the hook would do for each agent that Knowhow knows. Nothing is written. */
export function planAgents(action: "add" | "remove", folders: string[]): AgentChange[] {
  return agentStatus(folders).map(({ id, name, present, file, nextStep }) => {
    const agent = { id, name, present, file, nextStep, changes: [], launchersChanged: false };
    return withResult(agent, setUp(id, action, folders, { dryRun: true }));
  });
}

/** What removing the hook would do for each agent, and in every other file that it was added to. Nothing is written. */
export function planRemoval(folders: string[]): AgentChange[] {
  return planAgents("remove", folders).flatMap((agent) => {
    const edited = editedFiles(agent.id);
    if ("Err" in edited) return [{ ...agent, warning: agent.warning ?? edited.Err }];
    const others = edited.Ok.filter((file) => file !== normalize(agent.file)).map((file) => {
      const result = setUp(agent.id, "remove", folders, { dryRun: true, editedFile: file });
      return withResult({ ...agent, file, editedFile: file, error: undefined, warning: undefined }, result);
    });
    return [agent, ...others];
  });
}

/** Carries out one agent's part of a plan, and returns what really happened. */
export function changeAgent(agent: AgentChange, action: "add" | "remove", folders: string[]): AgentChange {
  return needsChange(agent)
    ? withResult(agent, setUp(agent.id, action, folders, { editedFile: agent.editedFile }))
    : agent;
}

export function needsChange({ changes, launchersChanged }: AgentChange): boolean {
  return changes.length > 0 || launchersChanged;
}

export function describeRoot({ kind, count }: NewRoot): string {
  return counted(count, kind);
}

export function describeLeftOut({ count, reason }: LeftOut): string {
  return `${counted(count, "skill")}: ${LEFT_OUT[reason]}`;
}

function withResult(agent: AgentChange, result: ReturnType<typeof setUp>): AgentChange {
  if ("Err" in result) return { ...agent, changes: [], launchersChanged: false, error: result.Err };
  const { changes, launchersChanged, warning } = result.Ok;
  return { ...agent, changes, launchersChanged, warning };
}
