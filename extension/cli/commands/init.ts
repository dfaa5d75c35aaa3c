// `knowhow init`: adds roots for the workspace's other skills, and the hook to each agent on this machine.
import type { RootsPlan, SampleMessage } from "#core";
import {
  addRoots,
  changeAgent,
  describeLeftOut,
  describeRoot,
  needsChange,
  planAgents,
  planRoots,
  type AgentChange,
  type Writer,
} from "../../host/init";
import type { Knowhow } from "../../host/knowhow";
import { applyRewrite } from "../../host/rewrite";
import { counted, oneLine } from "../../host/wording";
import { EXIT, type Command, type ExitCode, type Invocation } from "../command";
import { confirm, confirmOptions } from "../confirm";
import { print, printJson, warn } from "../output";
import { uninstall } from "./uninstall";

const MAX_LEFT_OUT_LINES = 5;

type FolderChange = RootsPlan & { error?: string };

/** Also what `--json` prints. */
interface Report {
  /** Whether any file was written. */
  changed: boolean;
  folders: FolderChange[];
  agents: AgentChange[];
  sample?: SampleMessage;
}

const init: Command = {
  usage: "init [--yes] [--dry-run]",
  summary: "Find your other skills and your agents, and set them up",
  details:
    "It adds roots to the workspace's knowhow.json, and the hook to each agent that has been used on this machine. " +
    "It shows the changes and asks first.",
  operands: [0, 0],
  options: confirmOptions,
  examples: ["init", "init --dry-run", "init --yes --json"],
  async run(invocation) {
    const { knowhow, folders, json } = invocation;
    const agents = planAgents("add", folders);
    const report: Report = {
      changed: false,
      // With a writer that writes nothing, a knowhow.json that cannot be edited is found before the user is asked.
      folders: await changeFolders(knowhow, await planRoots(knowhow), () => undefined),
      agents: agents.filter(({ present }) => present),
    };
    if (!json) print(...report.folders.flatMap(describeFolder), ...describeAgents(agents));

    const isPending = hasChanges(report);
    const answer = !isPending || (await confirm(invocation, "Make these changes?"));
    if (answer !== true) return finish(invocation, report, answer);
    report.folders = await changeFolders(knowhow, report.folders, applyRewrite);
    report.agents = report.agents.map((agent) => changeAgent(agent, "add", folders));
    report.changed = hasChanges(report);
    report.sample = await knowhow.run((core) => core.sampleMessage());
    if (!json) {
      const { summary } = await knowhow.run((core) => core.catalog(""));
      print("", ...describeOutcome(report), summary, ...describeSample(report.sample));
    }
    return finish(invocation, report, EXIT.success);
  },
};

export const initCommands: Command[] = [init, uninstall];

async function changeFolders(knowhow: Knowhow, plans: FolderChange[], write: Writer): Promise<FolderChange[]> {
  const results: FolderChange[] = [];
  for (const plan of plans) {
    const roots = plan.roots.map(({ root }) => root);
    results.push(hasNewRoots(plan) ? { ...plan, error: await addRoots(knowhow, plan.folder, roots, write) } : plan);
  }
  return results;
}

function hasNewRoots({ roots, error }: FolderChange): boolean {
  return roots.length > 0 && !error;
}

function hasChanges({ folders, agents }: Report): boolean {
  return folders.some(hasNewRoots) || agents.some(needsChange);
}

function finish({ json }: Invocation, report: Report, exitCode: ExitCode): ExitCode {
  if (json) printJson(report);
  const parts = [...report.folders, ...report.agents];
  for (const { warning, error } of parts) {
    if (warning) warn(warning);
    if (error) warn(error);
  }
  return parts.some(({ error }) => error) ? EXIT.findings : exitCode;
}

function describeFolder({ path, roots, leftOut }: FolderChange): string[] {
  const lines = [
    roots.length > 0 ? `Roots to add to ${oneLine(path)}` : `No roots to add to ${oneLine(path)}.`,
    ...roots.map((root) => `  + ${oneLine(root.root)} (${describeRoot(root)})`),
  ];
  if (leftOut.length > 0) lines.push("", 'Left out; to use one, put its folder in "roots"');
  for (const group of leftOut.slice(0, MAX_LEFT_OUT_LINES)) {
    lines.push(`    ${oneLine(group.folder)} (${describeLeftOut(group)})`);
  }
  if (leftOut.length > MAX_LEFT_OUT_LINES) {
    lines.push(`    and ${counted(leftOut.length - MAX_LEFT_OUT_LINES, "more folder")}, which --json lists`);
  }
  return [...lines, ""];
}

function describeAgents(agents: AgentChange[]): string[] {
  const absent = agents.filter(({ present }) => !present).map(({ id }) => id);
  const lines = agents.filter(({ present }) => present).map(describeAgent);
  if (absent.length > 0) lines.push(`    Not found: ${absent.join(", ")}. To add one anyway: knowhow setup NAME`);
  return ["Agents on this machine", ...lines];
}

function describeAgent({ name, file, changes, launchersChanged, error }: AgentChange): string {
  if (error) return `  ! ${name}: cannot be set up`;
  if (changes.length === 0) return launchersChanged ? `  + ${name}: renew its launcher` : `    ${name}: already set up`;
  const verb = changes.every(({ added }) => added) ? "add the hook to" : "renew the hook in";
  return `  + ${name}: ${verb} ${oneLine(file)}`;
}

function describeOutcome({ changed, folders, agents }: Report): string[] {
  if (!changed) return ["Nothing was changed."];
  return [
    ...folders.filter(hasNewRoots).map(({ path }) => `Changed ${oneLine(path)}. Commit it to share the roots.`),
    ...agents.filter(({ changes }) => changes.length > 0).map(({ name, nextStep }) => `Set up ${name}. ${nextStep}`),
  ];
}

function describeSample(sample: SampleMessage | undefined): string[] {
  if (!sample) return [];
  const [first = "", ...others] = sample.skills;
  const more = others.length > 0 ? ` and ${counted(others.length, "other")}` : "";
  return [
    "",
    `Try this message, which gets the skill ${oneLine(first)}${more}. Send it to your agent, or see what it gets:`,
    `  knowhow prompt "${sample.message}"`,
  ];
}
