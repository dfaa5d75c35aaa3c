// Each agent's hook, started as that agent starts it.
import { randomUUID } from "node:crypto";
import path from "node:path";
import { writeFiles } from "../tests/support/scratch";
import { addPlugins } from "./library";
import { MESSAGE, type Contender } from "./measure";
import { CLI, Machine } from "./processes";

const CLAUDE_ENTRIES = 7;
const PLUGINS = 50;

type Input = (session: string, cwd: string) => object;

const nested = (event: string): Input => {
  return (session_id, cwd) => ({ hook_event_name: event, session_id, cwd, prompt: MESSAGE });
};
const runtime: Input = (sessionId, cwd) => {
  return { sessionId, cwd, timestamp: Date.now(), prompt: MESSAGE, transformedPrompt: MESSAGE };
};
const cursor: Input = (conversation_id, cwd) => {
  const ids = { conversation_id, generation_id: randomUUID() };
  return { hook_event_name: "beforeSubmitPrompt", ...ids, workspace_roots: [cwd], prompt: MESSAGE };
};

/** A hook that fails is quick and exits with 0, so an empty answer must stop the benchmark. */
function checked(output: string): void {
  if (!/skill/i.test(output) || output.includes("no skills")) throw new Error(`The hook answered: ${output}`);
}

/** The first message of a new conversation, which also looks for new package roots, unless a `session` is given. */
function message(machine: Machine, host: string, input: Input, session?: string): Contender {
  return {
    run(): void {
      checked(
        machine.node([CLI, "hook", host], JSON.stringify(input(session ?? randomUUID(), machine.library.folder))),
      );
    },
  };
}

function allClaudeEntries(machine: Machine): Contender {
  const parts = Array.from({ length: CLAUDE_ENTRIES }, (_, at) => `${String(at + 1)}/${String(CLAUDE_ENTRIES)}`);
  return {
    async run(): Promise<void> {
      const input = JSON.stringify(nested("UserPromptSubmit")(randomUUID(), machine.library.folder));
      const outputs = await Promise.all(
        parts.map((part) => machine.start([CLI, "hook", "claude", "--part", part], input)),
      );
      checked(outputs.join(""));
    },
  };
}

/** Another user of the same library, whose home folder `change` has prepared. */
function otherUser({ library }: Machine, change: (home: string) => void): Machine {
  const machine = new Machine(library);
  change(machine.home);
  return machine;
}

function configured(machine: Machine, config: object): Machine {
  return otherUser(machine, (home) => {
    writeFiles(home, { ".config/knowhow/knowhow.json": JSON.stringify(config) });
  });
}

/** The hooks for a message, and the machines on which they run, each of which needs its first index. */
export function promptHooks(machine: Machine): { contenders: Record<string, Contender>; machines: Machine[] } {
  const { names } = machine.library;
  const withDisabled = configured(machine, { disabled: names.filter((_, at) => at % 3 === 1) });
  const withoutUsage = configured(machine, { usage: false });
  const withPlugins = otherUser(machine, (home) => {
    addPlugins(home, PLUGINS);
  });
  const contenders = {
    "`hook copilot`, first message": message(machine, "copilot", runtime),
    "`hook copilot`, later message": message(machine, "copilot", runtime, "long"),
    "`hook copilot`, without the usage record": message(withoutUsage, "copilot", runtime),
    "`hook copilot`, with a third of the skills disabled": message(withDisabled, "copilot", runtime),
    "`hook copilot`, with 50 plugins more": message(withPlugins, "copilot", runtime),
    "`hook copilot`, from VS Code's Local harness": message(machine, "copilot", nested("UserPromptSubmit")),
    "`hook claude`, one entry": message(machine, "claude", nested("UserPromptSubmit")),
    "`hook claude`, all seven entries at once": allClaudeEntries(machine),
    "`hook codex`": message(machine, "codex", nested("UserPromptSubmit")),
    "`hook gemini`": message(machine, "gemini", nested("BeforeAgent")),
    "`hook cursor`": message(machine, "cursor", cursor),
  };
  return { contenders, machines: [machine, withDisabled, withoutUsage, withPlugins] };
}

export function hookAfterEdit(machine: Machine): Contender {
  return { ...message(machine, "copilot", runtime, "editing"), prepare: machine.library.edit };
}

/** The hook after the agent has read a file that has no skill. */
export function idleToolHook(machine: Machine): Contender {
  const { folder } = machine.library;
  message(machine, "claude", nested("UserPromptSubmit"), "task").run();
  const input = JSON.stringify({
    hook_event_name: "PostToolUse",
    session_id: "task",
    cwd: folder,
    tool_name: "Read",
    tool_input: { file_path: path.join(folder, "src/main.txt") },
    tool_response: { type: "text", file: { content: "A line of the file that was read.\n".repeat(100) } },
  });
  return { run: () => machine.node([CLI, "hook", "claude"], input) };
}
