// The errors have the shapes in which Copilot Chat throws them.
import { expect, test } from "vitest";
import { explainModelError } from "../../extension/editor/chat/model-errors";

test("a blocked extension is not told to pick another model, as it is when a model's quota runs out", () => {
  const message = "The extension has been temporarily blocked due to making too many requests. Please try again later.";
  const blocked = explainModelError({ code: "Blocked", name: "LanguageModelError", message });
  expect(blocked).toContain("has blocked Knowhow");
  expect(blocked).not.toMatch(/quota|another model/);
  for (const name of ["ChatQuotaExceeded", "ChatRateLimited"]) {
    expect(explainModelError({ name, message: "Sorry." })).toContain("pick another model");
  }
});
