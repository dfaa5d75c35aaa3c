import { expect, test } from "vitest";
import { skillTools } from "../../extension/host/tools";
import { contributes } from "../../package.json";

test("the manifest describes the tools as the participant and the server do", () => {
  const declared = contributes.languageModelTools.map((tool) => [tool.name, tool.modelDescription, tool.inputSchema]);
  expect(declared).toEqual(skillTools.map((tool) => [tool.name, tool.description, tool.inputSchema]));
});
