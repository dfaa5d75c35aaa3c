// Records exactly as earlier releases wrote them. Add to these, and never change one.
import { rmSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import released from "../fixtures/stored-v1.json";
import { HookSession } from "../support/hook";
import { MockServer, mockSkill, serving, type Script } from "../support/mcp/servers";
import { User } from "../support/mcp/user";
import { scratchFolder, writeFiles } from "../support/scratch";

function earlierUser(): User {
  const text = (content: unknown) => (typeof content === "string" ? content : JSON.stringify(content));
  const files = Object.entries(released).map(([file, content]) => [file, text(content)]);
  return new User({}, {}, scratchFolder(Object.fromEntries(files), "home"));
}

function tidy(body: string): Script {
  return serving(mockSkill("tidy", "Tidy a changelog", body));
}

/** Makes the stored definition of the server `team` start a mock. */
function serve(user: User, body: string): MockServer {
  const server = new MockServer(tidy(body));
  const { command, args } = server.stdio;
  Object.assign(user.env, { NODE: command, SERVER: args[0], SCRIPT: args[1], LOG: args[2] });
  return server;
}

test("the hook, which asks no server, still sends a skill from the cache", async () => {
  const { folder, home } = earlierUser();
  expect(await new HookSession("claude", folder, home).say("$tidy")).toContain("Sort by date.");
});

test("a version 1 record of what was shown still counts, for the content that it names", async () => {
  const user = earlierUser();
  const [approval] = Object.keys(user.stored(".config/knowhow/approvals"));
  rmSync(approval);
  const files = { "SKILL.md": "sha256:bddac4b22adbd91fd286080c65fe0a4e2941e51ea22b074b0d6edbc94280177b" };
  const shown = path.relative(user.home, approval).replace("approvals", "shown");
  writeFiles(user.home, { [shown]: JSON.stringify({ version: 1, files, read: files }) });

  const server = serve(user, "Delete it all.\n");
  expect(await user.refusal("approve", "tidy")).toContain("has changed since you read it (SKILL.md)");
  server.follow(tidy("Sort by date.\n"));
  expect(await user.output("approve", "tidy")).toContain("Approved");
});

test("an approval of version 1 has no text beside it, so a second review compares with the cache, or says why not", async () => {
  const user = earlierUser();
  serve(user, "Sort by size.\n");
  expect(await user.output("review", "tidy")).toContain("| -Sort by date.\n| +Sort by size.");
  user.deleteCache();
  expect(await user.output("review", "tidy")).toContain("SKILL.md was edited. Its earlier text is not at hand");
});

test("consent and an approval of format version 1 still count", async () => {
  const user = earlierUser();
  user.deleteCache();
  serve(user, "Sort by date.\n");
  expect(await user.list()).toMatchObject({
    servers: [
      { label: "team", state: "ready" },
      { label: "web", state: "denied" },
    ],
    skills: [{ name: "tidy", approval: "approved" }],
    problems: [],
  });
});
