// Adds to the usage record. Call these for what a model really got, and never for a preview or a test.
import type { Prompt, Recording, UsageEvent } from "#core";
import type { Knowhow } from "../knowhow";
import { appendUsage } from "./store";

/** Appends what the core decided to record, if anything. `agent` is the name that `knowhow hook` takes. */
export function recordUsage(agent: string, recording: Recording | null | undefined): void {
  if (!recording) return;
  const { workspace, isMessage, skills } = recording;
  const event: UsageEvent = { at: Date.now(), agent, isMessage, skills };
  appendUsage(workspace, JSON.stringify(event));
}

/** Records a message to `@knowhow`. */
export async function recordMessage(knowhow: Knowhow, { injected, listed }: Prompt): Promise<void> {
  recordUsage("@knowhow", await knowhow.runUnrefreshed((core) => core.usageOfMessage(injected, listed)));
}

/** Records a call of `load_skill` that succeeded. */
export async function recordLoad(knowhow: Knowhow, target: string): Promise<void> {
  recordUsage("load_skill", await knowhow.runUnrefreshed((core) => core.usageOfLoad(target)));
}
