// The Copilot harness needs a sign-in, so these tests drive the runtime behind it, without the editor's window.
import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { expect, inject, onTestFinished, test } from "vitest";
import { knowhow } from "../support/cli";
import { copies, skill } from "../support/hook";
import { MockModel } from "../support/model";
import { homeEnvironment, ROOT, scratchFolder } from "../support/scratch";

const DRIVER = path.join(ROOT, "tests/support/editor/runtime-driver.mjs");
const folder = scratchFolder({
  ".claude/skills/greeting/SKILL.md": skill("How to greet the user.", "GREETING-BODY", "alwaysApply: true\n"),
});
const home = scratchFolder({}, "home");

/** The text that the model gets for each message. */
async function chat(...messages: string[]): Promise<string[]> {
  const model = await MockModel.start();
  onTestFinished(() => model.stop());
  const [node, entry] = inject("editor").command;
  const env = {
    ...homeEnvironment(home),
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    // The model refuses to act as a proxy.
    HTTP_PROXY: model.origin,
    HTTPS_PROXY: model.origin,
    NO_PROXY: "127.0.0.1",
  };
  const args = [DRIVER, entry, `${model.origin}/v1`, path.join(ROOT, "dist"), ...messages];
  await promisify(execFile)(node, args, { cwd: folder, env });
  return model.requests.map(({ text }) => text);
}

// docs/editor.md states this limit of the oldest editor.
test("the plugin alone delivers, except on the runtime of VS Code 1.139", async () => {
  const isOldest = inject("editor").command[1].includes("code-server-4.139.");
  expect(copies((await chat("hello"))[0], "GREETING-BODY")).toBe(isOldest ? 0 : 1);
});

test("with the user's hook too, the skill arrives once, beside the editor's own context", async () => {
  expect(await knowhow(["setup", "copilot"], { home })).toMatchObject({ status: 0 });
  const requests = await chat("hello", "go on");
  expect(requests.map((text) => copies(text, "GREETING-BODY"))).toEqual([1, 1]);
  expect(requests[0]).toContain("EDITOR-CONTEXT");
});
