// The real Gemini CLI.
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { bodiesIn, Gemini, taskProject } from "../support/agents";
import { knowhow } from "../support/cli";
import { MockModel } from "../support/model";

vi.setConfig({ testTimeout: 300_000 });

let model: MockModel;
beforeAll(async () => void (model = await MockModel.start()));
afterAll(() => model?.stop());

const read = (file_path: string) => ({ toolCalls: [{ name: "read_file", input: { file_path } }] });

test("skills arrive once and can be decoded exactly, and come back after a compression", async () => {
  const code = "if (a < b && c > d) write('&lt;b&gt; &amp;');";
  const gemini = new Gemini(model, taskProject(code));
  await knowhow(["setup", "gemini"], { home: gemini.home });

  // Long enough to be worth compressing. Gemini would take repeated words for a loop.
  const longAnswer = Array.from({ length: 1500 }, (_, number) => number).join(", ");
  model.willAnswer(read("db/a.sql"), read("db/b.sql"), longAnswer);
  const first = await gemini.say("hello");
  expect(bodiesIn(first)).toEqual({ style: 1, sql: 1, css: 0 });
  expect(first).toContain("This text is HTML-escaped");
  expect(first.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&")).toContain(code);

  model.willAnswer({ toolCalls: [{ name: "activate_skill", input: { name: "css" } }] }, read("a.css"));
  expect(bodiesIn(await gemini.say("go on"))).toEqual({ style: 1, sql: 1, css: 1 });

  model.willAnswer({ ...read("a.css"), inputTokens: 900_000 }, read("a.css"));
  const compressed = await gemini.say("go on");
  expect(compressed).not.toContain("hello");
  expect(bodiesIn(compressed)).toMatchObject({ style: 1, sql: 1 });
});
