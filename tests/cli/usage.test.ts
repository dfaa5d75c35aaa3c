// The usage record on disk, and `knowhow usage`.
import { appendFileSync, existsSync, mkdirSync, readdirSync, statSync, utimesSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import type { UsageReport } from "#core";
import { knowhow, knowhowJson } from "../support/cli";
import { everythingIn, HookSession, skill } from "../support/hook";
import { scratchFolder, writeFiles } from "../support/scratch";
import { DAY_MS, recordFolder, usageEvent, writeUsage } from "../support/usage";

const INVOICE = "Extract the totals from this PDF invoice for Zanzibar";

function newUser() {
  const home = scratchFolder({}, "home");
  const cwd = scratchFolder({
    "knowhow.json": '{ "sendAll": false }',
    ".claude/skills/invoices/SKILL.md": skill("Extract totals from PDF invoices", "Add up each line."),
    ".claude/skills/photos/SKILL.md": skill("Resize product photos", "Keep the ratio."),
    ".claude/skills/releases/SKILL.md": skill("Cut a release", "Tag it."),
  });
  return {
    home,
    cwd,
    record: recordFolder(home, cwd),
    say: (message: string) => new HookSession("claude", cwd, home).say(message),
    run: (...args: string[]) => knowhow(args, { home, cwd }),
    report: (...args: string[]) => knowhowJson<UsageReport>(["usage", ...args], { home, cwd }),
  };
}

test("hooks that run at once are all counted, without a word of their messages", async () => {
  const user = newUser();
  await Promise.all(Array.from({ length: 6 }, () => user.say(INVOICE)));

  const { messages, agents, skills } = await user.report();
  expect({ messages, agents }).toEqual({ messages: 6, agents: { claude: 6 } });
  expect(skills).toMatchObject([
    { name: "invoices", sent: 6, offered: 0, loaded: 0, unused: false },
    { name: "photos", sent: 0, tokens: 0, lastUsed: null, unused: true },
    { name: "releases", unused: true },
  ]);
  expect(everythingIn(user.record)).not.toMatch(/zanzibar|extract/i);
  if (process.platform !== "win32") expect(statSync(user.record).mode & 0o077).toBe(0);
});

test("trying a message out is not use", async () => {
  const user = newUser();
  await Promise.all([user.run("prompt", INVOICE), user.run("why", INVOICE), user.run("load", "invoices")]);
  expect((await user.run("usage")).stdout).toContain("No use is recorded in this workspace.");
});

test("the day's first message folds old logs, and drops what is over a year old", async () => {
  const user = newUser();
  const sent = (daysAgo: number) => usageEvent(Date.now() - daysAgo * DAY_MS, { photos: { sent: 1, tokens: 50 } });
  writeUsage(user.home, user.cwd, [400, 300, 300, 5].map(sent));
  appendFileSync(path.join(user.record, readdirSync(user.record)[1]), '{"at":17');
  const abandoned = path.join(user.record, "../0123456789abcdef");
  mkdirSync(abandoned);
  utimesSync(abandoned, 0, 0);
  const before = (await user.report()).skills.find(({ name }) => name === "photos");
  await user.say("hello");

  expect(readdirSync(user.record).map((name) => path.extname(name))).toEqual([".totals", ".totals", ".log"]);
  expect(existsSync(abandoned)).toBe(false);
  expect(before).toMatchObject({ sent: 3, tokens: 150 });
  expect((await user.report()).skills[0]).toEqual(before);
  expect((await user.report("--days", "30")).skills[0]).toMatchObject({ name: "photos", sent: 1 });
});

test("a long log is set aside, and still counted", async () => {
  const user = newUser();
  const events = Array.from({ length: 1000 }, () => usageEvent(Date.now(), { photos: { sent: 1, tokens: 50 } }));
  writeUsage(user.home, user.cwd, events);
  await user.say("hello");
  expect(readdirSync(user.record)).toHaveLength(2);
  expect((await user.report()).messages).toBe(1001);
});

test("the text points out the costliest, the missed and the unused", async () => {
  const user = newUser();
  const message = usageEvent(Date.now(), { invoices: { sent: 1, tokens: 700 }, releases: { offered: 1 } });
  const load = usageEvent(Date.now(), { photos: { loaded: 1 } });
  writeUsage(user.home, user.cwd, [message, load, message, load]);

  const { stdout } = await user.run("usage");
  expect(stdout.replace(/\d{4}-\d\d-\d\d/g, "YYYY-MM-DD")).toMatchInlineSnapshot(`
    "2 messages since YYYY-MM-DD: 2 from Claude Code.
    Skills took 1,400 tokens, about 700 a message.

    Skill     Sent  Offered  Loaded  Tokens  Last used
    invoices     2        0       0   1,400  YYYY-MM-DD
    photos       0        0       2       0  YYYY-MM-DD

    Costliest: invoices (100%).

    The model keeps loading what Knowhow held back: photos (2 times).
      To add a trigger: knowhow teach NAME "a message that should get it"

    Never used (1 of 3): releases.
      To switch one off: knowhow disable NAME
    "
  `);
});

test("the record can be switched off, and cleared", async () => {
  const user = newUser();
  await user.say(INVOICE);
  writeFiles(user.cwd, { "knowhow.json": '{ "usage": false }' });
  expect(await user.say(INVOICE)).toContain("Add up each line.");
  expect(await user.report()).toMatchObject({ recording: false, messages: 1 });

  const elsewhere = scratchFolder();
  writeUsage(user.home, elsewhere, [usageEvent(Date.now(), {})]);
  await user.run("usage", "--clear");
  expect([user.record, recordFolder(user.home, elsewhere)].map(existsSync)).toEqual([false, true]);
  await user.run("usage", "--clear", "--all");
  expect(existsSync(recordFolder(user.home, elsewhere))).toBe(false);
});

test("a record that cannot be written does not cost the message its skills", async () => {
  const user = newUser();
  writeFiles(user.home, { ".cache/knowhow/usage": "a file where the folder should be" });
  expect(await user.say(INVOICE)).toContain("Add up each line.");
  expect((await user.report()).messages).toBe(0);
});
