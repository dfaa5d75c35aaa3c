// The buttons that act on one skill.
import type { ReportSkill, SkillAction } from "./model";
import { button, foreign, pressable } from "./parts";

/** The places in a row's buttons. Pin and Unpin share one, as do Disable and Enable. */
export type Slot = "teach" | "pin" | "disable";

const PIN = "M6 2h4l-.4 4.2L12 9v.5H4V9l2.4-2.8zM8 9.5V14";
const CIRCLE = "M2.5 8a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0";
/** Each icon is a path in a square of 16. */
const ACTIONS: Record<Exclude<SkillAction, "open">, { text: string; icon: string }> = {
  teach: { text: "Teach", icon: "M8 3l6.5 3L8 9 1.5 6zM4 7.5V11c2 2 6 2 8 0V7.5M14.5 6v4" },
  pin: { text: "Pin", icon: PIN },
  unpin: { text: "Unpin", icon: PIN },
  disable: { text: "Disable", icon: `${CIRCLE}M4.1 11.9l7.8-7.8` },
  enable: { text: "Enable", icon: `${CIRCLE}M5.5 8.2l1.8 1.8 3.2-3.8` },
};

/** A skill's name, which opens it if there is anything to open. */
export function nameButton({ entry: { name, uri, location, actions } }: ReportSkill): string {
  if (location === undefined && !actions.includes("review")) return foreign(name);
  return button(name, { kind: "skill", action: "open", uri }, { style: "link", slot: "open", label: `Open ${name}` });
}

/** Icons, of which the `advised` one comes first and has its name too. A missing one leaves a gap, so that the rows line up. */
export function actionButtons({ entry }: ReportSkill, advised: Slot | undefined): string {
  const slots = {
    // What cannot be pinned is already in every message, or is never sent unasked, so no trigger would change it.
    teach: entry.actions.includes("pin") ? ("teach" as const) : undefined,
    pin: entry.actions.find((action) => action === "pin" || action === "unpin"),
    disable: entry.actions.find((action) => action === "disable" || action === "enable"),
  };
  const ordered = Object.entries(slots).sort(([a], [b]) => Number(b === advised) - Number(a === advised));
  const buttons = ordered.map(([slot, action]) => {
    const style = slot === advised ? "icon advised" : "icon";
    if (!action) return `<span class="${style}"></span>`;
    const { text, icon } = ACTIONS[action];
    const attributes = pressable({ kind: "skill", action, uri: entry.uri }, slot, `${text} ${entry.name}`);
    const picture = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${icon}"/></svg>`;
    return `<button class="${style} ${action}" ${attributes}>${picture}${slot === advised ? text : ""}</button>`;
  });
  return `<div>${buttons.join("")}</div>`;
}
