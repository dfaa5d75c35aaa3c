import type { HookHost } from "#core";
import { setUp, type SetupResult } from "../../host/hook/setup";
import { oneLine } from "../../host/wording";
import { EXIT, Failure, granted, type Command, type Invocation } from "../command";
import { runHook } from "../hook/run";
import { print, printJson, warn } from "../output";
import type * as Server from "../serve/server";

const hook: Command = {
  usage: "hook copilot|claude",
  summary: "Answer that agent's prompt hook, on stdin and stdout",
  operands: [1, 1],
  async run(invocation) {
    await runHook(hostOf(invocation), invocation.options.directory ? invocation.folders : undefined);
    return EXIT.success;
  },
};

const setup: Command = {
  usage: "setup copilot|claude [--remove]",
  summary: "Add the hook to that agent's settings, or remove it",
  operands: [1, 1],
  options: { remove: { type: "boolean" } },
  run(invocation) {
    const action = invocation.options.remove ? "remove" : "add";
    const result = granted(setUp(hostOf(invocation), action, invocation.folders));
    if (invocation.json) printJson(result);
    else print(...describe(result, action));
    if (result.warning) warn(result.warning);
    return EXIT.success;
  },
};

const serve: Command = {
  usage: "serve",
  summary: "Serve the skills over MCP, on stdin and stdout",
  operands: [0, 0],
  isLongLived: true,
  async run({ knowhow }) {
    await (require("./mcp-server.js") as typeof Server).serve(knowhow);
    return EXIT.success;
  },
};

export const agentCommands: Command[] = [hook, setup, serve];

function hostOf({ operands: [host] }: Invocation): HookHost {
  if (host === "copilot" || host === "claude") return host;
  throw new Failure(`There is no host "${host ?? ""}". The hosts are copilot and claude.`, EXIT.misuse);
}

function describe({ file, changes }: SetupResult, action: "add" | "remove"): string[] {
  if (changes.length === 0) {
    return [`Nothing to change: the hook is ${action === "add" ? "already" : "not"} in ${oneLine(file)}`];
  }
  const lines = changes.map(({ added, event, command }) => `  ${added ? "+" : "-"} ${oneLine(`${event}: ${command}`)}`);
  return [`Changed ${oneLine(file)}`, ...lines, "Restart the agent for this to take effect."];
}
