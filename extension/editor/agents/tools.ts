import * as vscode from "vscode";
import { listSkills, loadSkill, type SkillTool } from "../../host/tools";
import { plain } from "../markdown";
import type { Services } from "../services";

const MAX_NAME_CHARS = 80;

/** The plugin has no MCP server, so that the model sees each of these once. */
export function registerTools({ context, knowhow }: Services): void {
  const register = (tool: SkillTool, progress: (input: { name?: unknown }) => string): vscode.Disposable =>
    vscode.lm.registerTool<{ name?: unknown }>(tool.name, {
      prepareInvocation: ({ input }) => ({ invocationMessage: new vscode.MarkdownString(progress(input)) }),
      async invoke({ input, tokenizationOptions }) {
        const budget = tokenizationOptions?.tokenBudget;
        const room = budget !== undefined && Number.isFinite(budget) ? Math.max(0, Math.floor(budget)) : undefined;
        const result = await tool.call(knowhow, input, { room });
        if ("Err" in result) throw new Error(result.Err);
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(result.Ok)]);
      },
    });
  context.subscriptions.push(
    register(listSkills, () => "Searching skills"),
    register(loadSkill, ({ name }) => `Reading skill ${typeof name === "string" ? plain(name, MAX_NAME_CHARS) : ""}`),
  );
}
