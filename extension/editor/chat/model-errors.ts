import { oneLine } from "../../host/wording";

const MAX_CAUSE_LENGTH = 300;

/** One plain sentence. Providers share no code for a quota error, so its wording is all there is to go by. */
export function explainModelError(error: unknown): string {
  const { code, name, message = String(error) } = error as { code?: unknown; name?: string; message?: string };
  if (code === "NoPermissions") {
    return "Knowhow was not allowed to use this model. Allow it under Accounts, Manage Language Model Access, and send the message again.";
  }
  if (code === "NotFound") return "That model is not available. Pick another in the model picker, or add one there.";
  if (code === "Blocked") {
    return "The model's provider has blocked Knowhow for now. Copilot does that when an extension makes too many requests, for all of its models. Try again later, or use plain chat.";
  }
  if (/quota|rate.?limit|too many requests|\b(402|429)\b/i.test(`${name ?? ""} ${message}`)) {
    return "This model's quota or rate limit has been reached. Try again later, or pick another model.";
  }
  return `The request failed: ${oneLine(message.split(/\n\s+at /)[0] ?? "", MAX_CAUSE_LENGTH)}`;
}
