import type { Turn } from "./turn";

/** Tokens are not spread evenly over a text, so each cut aims a little low. */
const CUT_MARGIN = 0.9;

/** By the model's own count. */
export async function count({ request, token }: Turn, text: string): Promise<number> {
  return text ? request.model.countTokens(text, token) : 0;
}

/** As much of the start of `text` as fits in `room` tokens once it is wrapped. */
export async function cutToFit(turn: Turn, text: string, room: number, wrap = (kept: string) => kept): Promise<string> {
  let [length, fitted] = [text.length, wrap(text)];
  for (let tokens = await count(turn, fitted); tokens > room; tokens = await count(turn, fitted)) {
    if (length === 0) return "";
    length = Math.floor(((length * room) / tokens) * CUT_MARGIN);
    const start = text.slice(0, length).replace(/\p{Surrogate}$/u, "");
    fitted = wrap(`${start}\n(The rest was cut to fit the model's window.)`);
  }
  return fitted;
}
