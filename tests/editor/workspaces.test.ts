import { rmSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { Editor } from "../support/editor";
import { scratchFolder, writeFiles } from "../support/scratch";
import { filler, skillText } from "../support/skills";

const first = scratchFolder(
  { "skills/one/SKILL.md": skillText("one", "From the first folder.", "Body one.") },
  "first",
);
const second = scratchFolder(
  { ".agents/skills/two/SKILL.md": skillText("two", "From the second.", "Body two.") },
  "second",
);
const remote = scratchFolder(
  { ".claude/skills/three/SKILL.md": skillText("three", "Not on a disk.", "Body three.") },
  "remote",
);
let editor: Editor;

beforeAll(async () => {
  editor = await Editor.start({ folders: [first, second, { virtual: remote }], maxInputTokens: 8000, theme: "light" });
});
afterAll(() => editor.stop());

test("skills come from every folder, also one that is not on a disk", async () => {
  const { chat } = editor;
  const { text } = await chat.send("@knowhow /skills");
  await editor.screenshot("three-folders");
  expect(text).toMatch(/first\/skills\/one[^]*second\/\.agents\/skills\/two[^]*remote\/\.claude\/skills\/three/);
  expect((await chat.send("@knowhow hello")).requests[0].text).toMatch(/Body one\.[^]*Body two\.[^]*Body three\./);

  writeFiles(remote, {
    ".claude/skills/three/SKILL.md": skillText("three", "Not on a disk.", "Body THREE."),
    "skills/four.md": "Body four.",
  });
  expect((await chat.send("@knowhow again")).requests[0].text).toMatch(/Body THREE\.[^]*Body four\./);
  await editor.page.locator(".chat-most-recent-response .chat-inline-anchor-widget").first().click();
  await editor.page.locator(".editor-instance", { hasText: "THREE" }).waitFor();
  await editor.screenshot("virtual-folder");
  await editor.command("View: Close All Editors");
});

test("where two folders have a skill of one name, the remedy sends the one that was asked about", async () => {
  const { chat } = editor;
  writeFiles(first, { "skills/style/SKILL.md": skillText("style", "Our style.", "Style of the first.") });
  writeFiles(second, { "skills/style/SKILL.md": skillText("style", "Our style.", "Style of the second.") });
  onTestFinished(() => [first, second].forEach((top) => rmSync(path.join(top, "skills/style"), { recursive: true })));
  await chat.clear();
  await chat.send("@knowhow hello");
  const { text } = await chat.send("@knowhow /why style");
  const [, spelling] = /name it in the message with (\S+)\.\s+second\/skills\/style/.exec(text) ?? [];
  expect((await chat.send(`@knowhow use ${spelling}`)).requests[0].text).toContain("Style of the second.");
});

test("the oldest messages make way in a small window, and the skills stay", async () => {
  const { chat, model } = editor;
  await chat.clear();
  for (const word of ["oldest", "middle", "newest"]) {
    model.willAnswer(filler(3000));
    await chat.send(`@knowhow the ${word} message`);
  }
  const [{ text }] = (await chat.send("@knowhow and now?")).requests;
  expect(text.match(/Body one|the \w+ message/g)).toEqual(["Body one", "the middle message", "the newest message"]);
});

test("1,500 skills are listed in a few screens, and can be searched", async () => {
  const skill = (n: number) => [`skills/s${n}/SKILL.md`, skillText(`s${n}`, `Handles topic${n}.`, filler(300))];
  writeFiles(first, Object.fromEntries(Array.from({ length: 1500 }, (_, n) => skill(n))));
  writeFiles(second, { "plugins/a/skills/stray/SKILL.md": "", "skills/broken.md": "\0", "skills/one.md": "Another." });
  await editor.chat.clear();
  const { text } = await editor.chat.send("@knowhow /skills");
  await editor.screenshot("large-library");
  for (const part of ["1,505 skills", "shadowed by first/skills/one", "Save it as UTF-8", '"plugins/*/skills"']) {
    expect(text).toContain(part);
  }
  expect(text.split("\n").length).toBeLessThan(150);
  expect((await editor.chat.send("@knowhow /skills topic1234")).text).toMatch(/best first\.\s+s1234 /);
});
