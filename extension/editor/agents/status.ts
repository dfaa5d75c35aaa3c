// What the status bar says in each state of the hook.
import type { Injected } from "#core";
import { counted } from "../../host/wording";
import { plain } from "../markdown";
import type { HookState } from "./hook-state";

const MAX_SKILLS_IN_TOOLTIP = 12;

export type WithoutMessage = Exclude<HookState, { kind: "ran" }>;

export function statusText(state: HookState): string {
  switch (state.kind) {
    case "ran": {
      const { injected, explanation } = state.message;
      return `$(book) ${counted(injected.length, "skill")} · ${counted(explanation.tokens, "token")}`;
    }
    case "failed":
      return "$(warning) Skills: hook failed";
    case "not-run":
      return "$(book) Skills: hook not run yet";
    case "untrusted":
    case "off":
      return "$(book) Skills: off";
  }
}

export function advice(state: WithoutMessage): string {
  switch (state.kind) {
    case "not-run":
      return "Knowhow's hook has not run yet. Send a chat message. If this stays, your chat ignores the hooks of plugins: run “Set Up Copilot Hook”, which adds the hook to your own Copilot settings.";
    case "failed":
      return `Knowhow's hook failed, so the message went without skills. ${state.cause}`;
    case "untrusted":
      return "No skill is sent, because this workspace is not trusted.";
    case "off":
      return "Skills go only to messages for @knowhow, because the setting knowhow.plainChat is off.";
  }
}

export function tooltipMarkdown(state: HookState): string {
  if (state.kind !== "ran") return plain(advice(state));
  const { injected, explanation } = state.message;
  const rest = injected.length - MAX_SKILLS_IN_TOOLTIP;
  const lines = injected.slice(0, MAX_SKILLS_IN_TOOLTIP).map(skillLine);
  if (rest > 0) lines.push(`- and ${counted(rest, "other")}`);
  return ["**Knowhow: the last chat message**", plain(explanation.summary), lines.join("\n"), "Click to see why."].join(
    "\n\n",
  );
}

function skillLine({ name, reason, held, tokens }: Injected): string {
  return `- ${plain(name)} (${reason}) · ${held ? "sent earlier" : counted(tokens, "token")}`;
}
