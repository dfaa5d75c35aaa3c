// The tools that a model can call, the same in the editor and in `knowhow serve`.
import type { Kept, Refusable } from "#core";
import type { Knowhow } from "./knowhow";
import { recordLoad } from "./usage/record";

/** What the front end knows about the conversation that a tool is called in. */
export interface ToolContext {
  kept?: Kept[];
  /** The most tokens that the answer may take. */
  room?: number;
}

export interface SkillTool {
  name: string;
  description: string;
  inputSchema: object;
  /** `input` comes from a model, so it may be of any shape. */
  call(knowhow: Knowhow, input: unknown, context: ToolContext): Promise<Refusable<string>>;
}

export const listSkills: SkillTool = {
  name: "list_skills",
  description:
    "Search the user's skills: their instructions for particular kinds of work. Gives names, descriptions and URIs, best match first.",
  inputSchema: {
    type: "object",
    properties: { query: { type: "string", description: "Words that describe the task. Omit to list all skills." } },
  },
  call(knowhow, input) {
    knowhow.searchPackages();
    return knowhow.run((core) => core.listForModel(textOf(input, "query")));
  },
};

export const loadSkill: SkillTool = {
  name: "load_skill",
  description:
    "Read a skill's instructions. Add /PATH to its URI to read one of its supporting files, or /_manifest to list them.",
  inputSchema: {
    type: "object",
    properties: {
      name: { type: "string", description: "The skill's name, or a skill:// URI." },
      arguments: { type: "string", description: "Arguments, if the skill takes any." },
    },
    required: ["name"],
  },
  async call(knowhow, input, context) {
    // Lists give URIs, so models often call the parameter that.
    const request = { target: textOf(input, "name") || textOf(input, "uri"), arguments: textOf(input, "arguments") };
    const result = await knowhow.servers.run((core) => core.loadForModel({ ...request, ...context }));
    if ("Ok" in result) await recordLoad(knowhow, request.target);
    return result;
  },
};

export const skillTools = [listSkills, loadSkill];

function textOf(input: unknown, key: string): string {
  const value = (input as Record<string, unknown> | null | undefined)?.[key];
  if (Array.isArray(value)) return value.join(" ");
  return typeof value === "string" || typeof value === "number" ? String(value) : "";
}
