// The real Codex.
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { bodiesIn, Codex, taskProject } from "../support/agents";
import { knowhow } from "../support/cli";
import { prose } from "../support/hook";
import { MockModel } from "../support/model";

vi.setConfig({ testTimeout: 300_000 });

let model: MockModel;
beforeAll(async () => void (model = await MockModel.start()));
afterAll(() => model?.stop());

const shell = (cmd: string) => ({ toolCalls: [{ name: "exec_command", input: { cmd } }] });

async function open(folder: string): Promise<Codex> {
  const codex = new Codex(model, folder);
  await knowhow(["setup", "codex"], { home: codex.home });
  return codex;
}

test("a skill arrives whole and once, a file's when it is read, and both straight after a compaction", async () => {
  const long = `${prose("", 20_000)} THE-END`;
  const codex = await open(taskProject(long));
  model.willAnswer(shell("cat db/a.sql"), shell("sed -n 1,9p db/b.sql"));
  const first = await codex.say("hello");
  expect(first).toContain(long);
  expect(bodiesIn(first)).toEqual({ style: 1, sql: 1, css: 0 });
  expect(bodiesIn(await codex.say("go on"))).toEqual({ style: 1, sql: 1, css: 0 });

  model.willAnswer({ ...shell("ls"), inputTokens: 200_000 });
  const compacted = await codex.say("go on");
  expect(compacted).not.toContain("select 1");
  expect(bodiesIn(compacted)).toEqual({ style: 1, sql: 1, css: 0 });
});

test("a patch brings its file's skill, and a name that Codex expands is not sent again", async () => {
  const codex = await open(taskProject());
  model.willAnswer(shell("apply_patch <<'END'\n*** Begin Patch\n*** Add File: c.sql\n+select 3\n*** End Patch\nEND"));
  expect(bodiesIn(await codex.say("use $css"))).toEqual({ style: 1, sql: 1, css: 1 });
});

test("a skill that the model has printed is not sent, unless the command failed", async () => {
  for (const start of ["cd .", "cd gone"]) {
    const codex = await open(taskProject());
    model.willAnswer(shell(`${start} && cat .agents/skills/sql/SKILL.md`), shell("cat db/a.sql"));
    expect(bodiesIn(await codex.say("hello")).sql, start).toBe(1);
  }
});

test("a subagent gets the standing skills once", async () => {
  const codex = await open(taskProject());
  const spawn = { namespace: "multi_agent_v1", name: "spawn_agent", input: { message: "SUBTASK" } };
  model.willAnswer({ toolCalls: [spawn] }, shell("sleep 8"), shell("sleep 8"));
  await codex.say("hello");
  const ofSubagent = model.requests.find(({ messages }) => messages.some(({ text }) => text.endsWith("\nSUBTASK")));
  expect(bodiesIn(ofSubagent?.text ?? "")).toEqual({ style: 1, sql: 0, css: 0 });
});
