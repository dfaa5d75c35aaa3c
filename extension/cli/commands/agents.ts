import { hookHosts } from "../../host/hook/hosts";
import { setUp, type SetupAction, type SetupResult } from "../../host/hook/setup";
import { wasm } from "../../host/wasm";
import { oneLine } from "../../host/wording";
import { EXIT, Failure, granted, type Command, type Invocation } from "../command";
import { HOOK_OPTIONS, HOOK_USAGE } from "../hook/arguments";
import { runHook } from "../hook/main";
import { print, printJson, warn } from "../output";
import type * as Server from "../serve/server";

const hook: Command = {
  usage: HOOK_USAGE,
  summary: "Answer an agent's hook, on stdin and stdout",
  operands: [1, 1],
  options: HOOK_OPTIONS,
  examples: ["hook claude < event.json"],
  run: () => runHook(process.argv.slice(2)),
};

const setup: Command = {
  usage: "setup HOST",
  summary: "Add the hook to an agent's settings, or remove it",
  details: "Without a HOST, it lists the agents that it knows.",
  operands: [0, 1],
  options: {
    project: { type: "boolean", help: "Edit the project's settings, which a team can commit, and not your own" },
    remove: { type: "boolean", help: "Remove the hook" },
    "dry-run": { type: "boolean", help: "Show the changes, and make none" },
  },
  examples: ["setup claude", "setup codex --project", "setup copilot --remove"],
  run(invocation) {
    const { options, folders } = invocation;
    const action = options.remove ? "remove" : "add";
    const dryRun = options["dry-run"] === true;
    const result = granted(setUp(hostOf(invocation), action, folders, { project: options.project === true, dryRun }));
    if (invocation.json) printJson(result);
    else print(...describe(result, action, dryRun));
    if (result.warning) warn(result.warning);
    return EXIT.success;
  },
};

const serve: Command = {
  usage: "serve",
  summary: "Serve the skills over MCP, on stdin and stdout",
  details: "An MCP client starts this. Give it the command line in its list of servers.",
  operands: [0, 0],
  examples: ["-C ~/src/shop serve"],
  isLongLived: true,
  async run({ knowhow }) {
    await (require("./mcp-server.js") as typeof Server).serve(knowhow);
    return EXIT.success;
  },
};

export const agentCommands: Command[] = [hook, setup, serve];

function hostOf({ operands: [host] }: Invocation): string {
  const hosts = hookHosts([]).map(({ id }) => id);
  if (host !== undefined && hosts.includes(host)) return host;
  const fault =
    host === undefined ? "Usage: knowhow setup HOST." : `There is no host "${host}".${didYouMean(host, hosts)}`;
  throw new Failure(`${fault} The hosts are ${hosts.join(", ")}.`, EXIT.misuse);
}

function didYouMean(typed: string, hosts: string[]): string {
  const meant = wasm().nearestWord(typed, hosts);
  return meant ? ` Did you mean ${meant}?` : "";
}

function describe({ file, changes, nextStep }: SetupResult, action: SetupAction, dryRun: boolean): string[] {
  if (changes.length === 0) {
    return [`Nothing to change: the hook is ${action === "add" ? "already" : "not"} in ${oneLine(file)}`];
  }
  const lines = changes.map(({ added, event, command }) => `  ${added ? "+" : "-"} ${oneLine(`${event}: ${command}`)}`);
  if (dryRun) return [`Would change ${oneLine(file)}`, ...lines];
  return [
    `Changed ${oneLine(file)}`,
    ...lines,
    action === "add" ? nextStep : "Restart the agent for this to take effect.",
  ];
}
