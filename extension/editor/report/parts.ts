// The small pieces of HTML and wording that the report's sections share. Every `text` and `label` is escaped here.
import { oneLine, thousands } from "../../host/wording";
import { escapeHtml } from "../html";
import type { PageMessage } from "./model";

const DAY_MS = 86_400_000;
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const MAX_TEXT_LENGTH = 240;

interface ButtonOptions {
  style: "link" | "primary" | "secondary";
  slot?: string;
  label?: string;
}

/** Someone else's text, such as a skill's name, which can neither add markup nor turn its neighbours around. */
export function foreign(text: string): string {
  return `<bdi>${escapeHtml(oneLine(text, MAX_TEXT_LENGTH))}</bdi>`;
}

export function button(text: string, press: PageMessage, { style, slot = press.kind, label }: ButtonOptions): string {
  return `<button class="${style}" ${pressable(press, slot, label)}>${foreign(text)}</button>`;
}

/**
 * The attributes of a button that posts `press`. When its row is replaced, the focus goes to the button with the same
 * `slot`. `label` is its tooltip, and what a screen reader says.
 */
export function pressable(press: PageMessage, slot: string, label?: string): string {
  const said = escapeHtml(oneLine(label ?? "", MAX_TEXT_LENGTH));
  const described = said && ` aria-label="${said}" title="${said}"`;
  return `data-slot="${slot}" data-press="${escapeHtml(JSON.stringify(press))}"${described}`;
}

/** A bar that fills `share` of its track, from 0 to 1. A number beside it must say the same. */
export function bar(share: number): string {
  return `<span class="track" aria-hidden="true">${share > 0 ? `<span class="fill" ${sized(share)}></span>` : ""}</span>`;
}

/** The page's policy forbids style attributes, so its script turns this into a CSS variable. */
export function sized(share: number): string {
  return `data-share="${share.toFixed(4)}"`;
}

/** `980`, `9,800`, `98K`, `9.8M`. */
export function compact(number: number): string {
  if (number < 10_000) return thousands(number);
  const [size, unit] = number < 999_500 ? [1e3, "K"] : number < 999_500_000 ? [1e6, "M"] : [1e9, "B"];
  return `${String(Number((number / size).toPrecision(3)))}${unit}`;
}

export function percent(share: number): string {
  return share > 0 && share < 0.005 ? "<1%" : `${String(Math.round(share * 100))}%`;
}

/** `2027-01-31` as `Jan 31`. */
export function shortDate(date: string): string {
  const time = new Date(date);
  return `${MONTHS[time.getUTCMonth()] ?? ""} ${String(time.getUTCDate())}`;
}

export function longDate(date: string): string {
  return `${shortDate(date)}, ${date.slice(0, 4)}`;
}

export function daysBefore(date: string, days: number): string {
  return new Date(Date.parse(date) - days * DAY_MS).toISOString().slice(0, date.length);
}

export function relativeDate(date: string, today: string): string {
  const days = (Date.parse(today) - Date.parse(date)) / DAY_MS;
  if (days <= 1) return days === 1 ? "Yesterday" : "Today";
  return days < 30 ? `${String(days)} days ago` : longDate(date);
}
