// The words that the status bar, its page and /why share.
import * as vscode from "vscode";
import type { Presence, Verdict } from "#core";
import { groupBy } from "../../host/wording";
import type { Answered, Silence } from "./tracker";

/** How much of a skill the model has, from most to least. */
const STATES: Record<Presence, { label: string; meaning: string }> = {
  sent: { label: "Sent", meaning: "Their text went with this message." },
  held: { label: "Sent earlier", meaning: "An earlier message carried their text, and this one only named them." },
  "pointed-to": { label: "Pointed to", meaning: "Their text was not sent. The model was told to read them." },
  offered: { label: "Offered", meaning: "Only their descriptions were sent. The model may load them." },
  absent: { label: "Left out", meaning: "The model got nothing of them." },
};

export interface StateGroup {
  presence: Presence;
  label: string;
  meaning: string;
  skills: Verdict[];
}

/** The states that any of the skills is in, each with its skills. */
export function byState(verdicts: Verdict[]): StateGroup[] {
  const groups = groupBy(verdicts, ({ presence }) => presence);
  return (Object.keys(STATES) as Presence[]).flatMap((presence) => {
    const skills = groups.get(presence);
    return skills ? [{ presence, ...STATES[presence], skills }] : [];
  });
}

const ROUTES: Record<Answered["route"], string> = {
  participant: "to @knowhow in this window",
  local: "in plain chat in this window",
  copilot: "in a Copilot session in this folder",
};

/** Says which message is meant, since no API tells which chat is in sight. */
export function whichMessage({ route, time }: Answered): string {
  return `The message sent at ${clockTime(time, "2-digit")} ${ROUTES[route]}`;
}

export function clockTime(time: number, second?: "2-digit"): string {
  // In a remote window this is the other machine's clock, which may be in another zone than the user.
  const timeZoneName = vscode.env.remoteName ? "short" : undefined;
  return new Date(time).toLocaleTimeString(undefined, { hour: "numeric", minute: "2-digit", second, timeZoneName });
}

export function advice(state: Silence): string {
  switch (state.kind) {
    case "not-run":
      return "Knowhow's hook has not run yet. Send a chat message. If this stays, your chat ignores the hooks of plugins: run “Set Up Copilot Hook”, which adds the hook to your own Copilot settings.";
    case "blocked":
      return state.setting.advice;
    case "failed":
      return `Knowhow's hook failed at ${clockTime(state.time)}, so that message went without skills. ${state.cause}`;
    case "untrusted":
      return "No skill is sent, because this workspace is not trusted.";
    case "off":
      return "Plain chat gets no skills, because the setting knowhow.plainChat is off.";
  }
}
