// What an editor window learns from the records that the real hook leaves.
import { expect, onTestFinished, test, vi } from "vitest";
import { lastOutcome } from "../../extension/host/hook/outcome";
import { describeWorkspace } from "../../extension/host/places";
import { snapshotName } from "../../extension/host/snapshots";
import { knowhow } from "../support/cli";
import { HookSession, skill } from "../support/hook";
import { homeEnvironment, scratchFolder } from "../support/scratch";

function twoWorkspaces() {
  const home = scratchFolder({}, "home");
  vi.stubEnv("XDG_CACHE_HOME", homeEnvironment(home).XDG_CACHE_HOME);
  onTestFinished(() => void vi.unstubAllEnvs());
  const folders = ["first", "second"].map((name) => scratchFolder({ "skills/a.md": skill("A", "BODY") }, name));
  /** For each workspace, the cause of its failure, or else the kind of its outcome. */
  const shown = (since = 0) =>
    folders
      .map((folder) => lastOutcome(snapshotName(describeWorkspace([folder], true)), since))
      .map((outcome) => (outcome.kind === "failed" ? outcome.cause : outcome.kind));
  return { home, folders, shown };
}

test("a failure is shown in its own workspace alone, until the next message there", async () => {
  const { home, folders, shown } = twoWorkspaces();
  const [first, second] = folders.map((folder) => new HookSession("local", folder, home));
  const failed = expect.stringContaining("EBADF");
  first.fail();
  expect(shown()).toEqual([failed, "not-run"]);
  await second.say("hello");
  expect(shown()).toEqual([failed, "ran"]);
  await first.say("hello");
  expect(shown()).toEqual(["ran", "ran"]);
  second.fail();
  expect(shown()).toEqual(["ran", failed]);
});

test("one that came before the workspace was known is shown in every window that was open", async () => {
  const { home, folders, shown } = twoWorkspaces();
  const failed = expect.stringContaining("not a JSON object");
  await knowhow(["hook", "copilot"], { home, stdin: "no JSON" });
  expect(shown()).toEqual([failed, failed]);
  expect(shown(Date.now() + 1)).toEqual(["not-run", "not-run"]);
  await new HookSession("local", folders[0], home).say("hello");
  expect(shown()).toEqual(["ran", failed]);
});

test("Claude Code's failures are shown in no window", async () => {
  const { home, folders, shown } = twoWorkspaces();
  new HookSession("claude", folders[0], home).fail();
  await knowhow(["hook", "claude"], { home, stdin: "no JSON" });
  expect(shown()).toEqual(["not-run", "not-run"]);
});
