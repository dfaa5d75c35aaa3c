import path from "node:path";
import { expect, test } from "vitest";
import { knowhow } from "../support/cli";
import { scratchFolder } from "../support/scratch";

test("a skill that is off in an agent whose folder was moved is not sent, and list names the file", async () => {
  const folder = scratchFolder({ ".agents/skills/deploy/SKILL.md": "Ship it." });
  const home = scratchFolder({ "tools/config.toml": '[[skills.config]]\nname = "deploy"\nenabled = false\n' }, "home");
  const env = { CODEX_HOME: path.join(home, "tools") };
  expect((await knowhow(["-C", folder, "prompt", "hello"], { home })).stdout).toContain("Ship it.");
  expect((await knowhow(["-C", folder, "prompt", "hello"], { home, env })).stdout).not.toContain("Ship it.");
  expect((await knowhow(["-C", folder, "list"], { home, env })).stdout).toContain("disabled in ~/tools/config.toml");
});
