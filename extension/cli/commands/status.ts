import type { LibraryStatus, Problem, ServerEntry } from "#core";
import { version } from "../../../package.json";
import { agentStatus, type AgentStatus } from "../../host/hook/agents";
import { counted, oneLine, serverState, thousands, timeAgo } from "../../host/wording";
import { EXIT, type Command } from "../command";
import { print, printJson, problemLine } from "../output";
import { usage } from "./usage";

const MAX_PROBLEMS_SHOWN = 3;
const MARKS = { ok: "✓", attention: "!", idle: "-" };

/** One fact of the status. Whatever needs attention has a next step. */
type Line =
  { health: "ok" | "idle"; text: string; nextStep?: string } | { health: "attention"; text: string; nextStep: string };

const status: Command = {
  usage: "status",
  summary: "Show whether everything works",
  details:
    "Goes through the library, each agent's hook and each MCP server, and gives the next step for whatever is wrong.",
  operands: [0, 0],
  examples: ["status", "status --json"],
  async run({ knowhow, folders, json }) {
    const library = await knowhow.run((core) => core.libraryStatus());
    const agents = agentStatus(folders);
    const sections = {
      Library: libraryLines(library),
      Agents: agentLines(agents),
      "MCP servers": [...library.servers.map(serverLine), ...library.serverProblems.map(serverProblemLine)],
    };
    const wrong = Object.values(sections).flatMap((lines) => lines.filter(({ health }) => health === "attention"));
    if (json) {
      const { servers, ...rest } = library;
      printJson({
        version,
        folders,
        library: rest,
        hosts: agents.map(hostJson),
        servers: servers.map((server) => ({
          name: server.label,
          ...server,
          nextStep: serverLine(server).nextStep ?? null,
        })),
        attention: wrong.map(({ text, nextStep }) => ({ text, nextStep })),
      });
    } else {
      const verdict = `${counted(wrong.length, "thing")} ${wrong.length === 1 ? "needs" : "need"} your attention.`;
      print(oneLine(`Knowhow ${version} in ${folders.join(", ")}`), ...Object.entries(sections).flatMap(describe));
      print("", wrong.length > 0 ? verdict : "Nothing needs your attention.");
    }
    return EXIT.success;
  },
};

export const statusCommands: Command[] = [status, usage];

function describe([heading, lines]: [string, Line[]]): string[] {
  const shown = lines.flatMap(({ health, text, nextStep }) => [
    `  ${MARKS[health]} ${oneLine(text)}`,
    ...(nextStep ? [`    ${oneLine(nextStep)}`] : []),
  ]);
  return shown.length > 0 ? ["", heading, ...shown] : [];
}

function libraryLines(library: LibraryStatus): Line[] {
  const { skills, disabled, shadowed, summary, warnings, suggestions } = library;
  const lines: Line[] = [
    skills > 0
      ? { health: "ok", text: summary }
      : { health: "attention", text: "No skills yet.", nextStep: "To write one: knowhow new NAME" },
  ];
  if (disabled + shadowed > 0) {
    const counts = Object.entries({ disabled, shadowed }).filter(([, count]) => count > 0);
    const text = `Not in use: ${counts.map(([state, count]) => `${thousands(count)} ${state}`).join(" and ")}.`;
    lines.push({ health: "idle", text, nextStep: "To see which: knowhow list" });
  }
  const checkStep = "For the details and what can be repaired: knowhow check";
  lines.push(...warnings.map((text): Line => ({ health: "attention", text, nextStep: checkStep })));

  // A warning above may already have said what a problem does.
  const problems = library.problems.filter(({ message }) => !warnings.some((warning) => warning.includes(message)));
  const errors = problems.filter(({ severity }) => severity === "error");
  for (const error of errors.slice(0, MAX_PROBLEMS_SHOWN)) {
    lines.push({ health: "attention", text: problemLine(error), nextStep: checkStep });
  }
  const unshown = problems.length - Math.min(errors.length, MAX_PROBLEMS_SHOWN);
  if (unshown > 0) {
    const text = `${counted(unshown, errors.length > 0 ? "more problem" : "warning")} about the library's files.`;
    lines.push({ health: "idle", text, nextStep: "To see them: knowhow check" });
  }
  lines.push(...suggestions.map(({ message }): Line => ({ health: "idle", text: message })));
  if (!library.recordsUsage)
    lines.push({ health: "idle", text: 'Use is not recorded: a knowhow.json has "usage": false.' });
  return lines;
}

function agentLines(agents: AgentStatus[]): Line[] {
  const found = agents.filter(isOnThisMachine);
  const absent = agents.filter((agent) => !found.includes(agent)).map(({ name }) => name);
  const lines = found.map(agentLine);
  if (absent.length > 0) lines.push({ health: "idle", text: `Not found on this machine: ${absent.join(", ")}.` });
  if (found.length === 0) {
    const nextStep = `To add the hook: knowhow setup ${agents.map(({ id }) => id).join("|")}`;
    lines.push({ health: "attention", text: "No agent has run the hook here, or has it in its settings.", nextStep });
  }
  return lines;
}

function isOnThisMachine(agent: AgentStatus): boolean {
  return agent.present || isInstalled(agent) || agent.lastRun !== undefined || agent.lastFailure !== undefined;
}

function isInstalled({ installed, installedInProject }: AgentStatus): boolean {
  return installed || installedInProject;
}

function agentLine(agent: AgentStatus): Line {
  const { id, name, blocked, lastRun, lastFailure } = agent;
  const setUp = `knowhow setup ${id}`;
  const ran = lastRun === undefined ? "has not run in this workspace yet" : `last ran ${timeAgo(lastRun)}`;
  if (blocked && (isInstalled(agent) || lastRun !== undefined)) {
    return { health: "attention", text: `${name}: ${blocked}`, nextStep: `Change that setting, and restart ${name}.` };
  }
  if (lastFailure && lastFailure.time > (lastRun ?? 0)) {
    const nextStep = `Put that right, and send another message. If Knowhow or Node has moved: ${setUp}`;
    return {
      health: "attention",
      text: `${name}: the hook failed ${timeAgo(lastFailure.time)}. ${lastFailure.cause}`,
      nextStep,
    };
  }
  if (!isInstalled(agent)) {
    if (agent.comesWithEditor && lastRun !== undefined) {
      return {
        health: "ok",
        text: `${name}: the hook ${ran}.`,
        nextStep: `To have it outside the editor too: ${setUp}`,
      };
    }
    const where = agent.comesWithEditor ? " outside the editor" : "";
    const text = `${name}: the hook is not installed${where}${lastRun === undefined ? "" : `, though it ${ran}`}.`;
    return { health: "attention", text, nextStep: `To add it: ${setUp}` };
  }
  if (agent.broken) {
    const text = `${name}: the hook does nothing, because its launcher or the Knowhow that set it up is gone.`;
    return { health: "attention", text, nextStep: `To repair it: ${setUp}` };
  }
  if (agent.outdated) {
    const text = `${name}: the hook ${ran}, but its entries are not those of this version.`;
    return { health: "attention", text, nextStep: `To renew them: ${setUp}` };
  }
  const text = `${name}: the hook is installed, and ${ran}.`;
  return lastRun === undefined ? { health: "idle", text, nextStep: agent.nextStep } : { health: "ok", text };
}

function hostJson(agent: AgentStatus): object {
  const { id, name, present, file, outdated, blocked, lastRun, lastFailure } = agent;
  return {
    host: id,
    name,
    present,
    installed: isInstalled(agent),
    file,
    outdated,
    blocked: blocked ?? null,
    lastRun: lastRun === undefined ? null : new Date(lastRun).toISOString(),
    lastFailure: lastFailure ? { time: new Date(lastFailure.time).toISOString(), cause: lastFailure.cause } : null,
    nextStep: agentLine(agent).nextStep ?? null,
  };
}

function serverLine({ label, state, detail, source, line }: ServerEntry): Line {
  const text = `${label}: ${serverState(state)}. ${detail}`;
  const allow = `knowhow servers allow ${/^[\w.-]+$/.test(label) ? label : "NAME"}`;
  switch (state) {
    case "ready":
      return { health: "ok", text };
    case "denied":
      return { health: "idle", text };
    case "needs-consent":
      // Most servers offer tools and no skills, so this is no fault.
      return { health: "idle", text, nextStep: `If it has skills: ${allow}` };
    case "waiting":
      return { health: "idle", text, nextStep: "To ask it now: knowhow servers" };
    case "failed":
      return { health: "attention", text, nextStep: "To ask it again: knowhow servers" };
    case "blocked":
      return { health: "attention", text, nextStep: `Its entry is in ${source}:${String(line)}` };
  }
}

function serverProblemLine(problem: Problem): Line {
  return { health: "attention", text: problemLine(problem), nextStep: "Correct that file, and then: knowhow servers" };
}
