import type { HookPrompt } from "#core";
import { conversations } from "../../host/hook/records";

/**
 * Returns false if another process is answering this very message. Copilot calls both the plugin's hook and the one
 * from `setup`. If they run one after the other, the conversation's record silences the second; this covers an overlap.
 */
export function claimTurn({ turn, harness }: HookPrompt): boolean {
  if (!turn) return true;
  const claim = `${turn}-${harness}.claim`;
  if (!conversations.claim(claim)) return false;
  process.once("exit", () => conversations.remove(claim));
  return true;
}
