// Records exactly as earlier releases wrote them. Add to these, and never change one.
import { expect, test } from "vitest";
import released from "../fixtures/stored-v1.json";
import { HookSession } from "../support/hook";
import { MockServer, mockSkill, serving } from "../support/mcp/servers";
import { User } from "../support/mcp/user";
import { scratchFolder } from "../support/scratch";

function earlierUser(): User {
  const text = (content: unknown) => (typeof content === "string" ? content : JSON.stringify(content));
  const files = Object.entries(released).map(([file, content]) => [file, text(content)]);
  return new User({}, {}, scratchFolder(Object.fromEntries(files), "home"));
}

test("the hook, which asks no server, still sends a skill from the cache", async () => {
  const { folder, home } = earlierUser();
  expect(await new HookSession("claude", folder, home).say("$tidy")).toContain("Sort by date.");
});

test("consent and an approval of format version 1 still count", async () => {
  const user = earlierUser();
  user.deleteCache();
  const { command, args } = new MockServer(serving(mockSkill("tidy", "Tidy a changelog", "Sort by date.\n"))).stdio;
  Object.assign(user.env, { NODE: command, SERVER: args[0], SCRIPT: args[1], LOG: args[2] });
  expect(await user.list()).toMatchObject({
    servers: [
      { label: "team", state: "ready" },
      { label: "web", state: "denied" },
    ],
    skills: [{ name: "tidy", approval: "approved" }],
    problems: [],
  });
});
