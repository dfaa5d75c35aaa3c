// Set Up Agents. The hooks run the extension's own copy of the program, so no global command is needed.
import * as vscode from "vscode";
import { changeAgent, needsChange, planAgents, type AgentChange } from "../../host/init";
import { describeWindow } from "../agents/window";
import { escapeLinks, warn } from "../notify";
import type { Services } from "../services";
import { findRoots, saveRoots, type RootItem } from "./roots";

type AgentItem = vscode.QuickPickItem & { agent: AgentChange };
type Item = RootItem | AgentItem | vscode.QuickPickItem;

export async function setUpAgents(services: Services): Promise<void> {
  const folders = describeWindow().realFolders ?? [];
  const agents = planAgents("add", folders);
  const pending = agents.filter(needsChange).map(agentItem);
  const items = [
    ...section("Skills and rules outside the library", await findRoots(services)),
    ...section(
      "Agents on this machine",
      pending.filter(({ picked }) => picked),
    ),
    ...section(
      "Not found on this machine",
      pending.filter(({ picked }) => !picked),
    ),
  ];
  for (const agent of agents) if (agent.present && !needsChange(agent)) warnOf(agent);
  const placeHolder = items.some(({ picked }) => picked)
    ? "Choose the changes to make"
    : "All that was found is set up";
  const options = { title: "Set Up Agents", placeHolder, canPickMany: true } as const;
  const picked = items.length > 0 ? await vscode.window.showQuickPick(items, options) : [];
  if (!picked) return;

  const roots = await saveRoots(
    services,
    picked.filter((item) => "root" in item),
  );
  const results = picked.filter((item) => "agent" in item).map(({ agent }) => changeAgent(agent, "add", folders));
  results.forEach(warnOf);
  const sentences = [
    ...(roots.length > 0 ? [`Added ${roots.join(", ")} to "roots" in knowhow.json.`] : []),
    ...results.filter(needsChange).map(({ name, nextStep }) => `Set up ${name}. ${nextStep}`),
  ];
  await conclude(services, sentences.length > 0 ? sentences.join(" ") : "Nothing was changed.");
}

function agentItem(agent: AgentChange): AgentItem {
  const description = agent.changes.length > 0 ? `add the hook to ${agent.file}` : "renew its launcher";
  return { label: agent.name, description: escapeLinks(description), picked: agent.present, agent };
}

function section(label: string, items: Item[]): Item[] {
  return items.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...items] : [];
}

function warnOf({ error, warning, file }: AgentChange): void {
  const message = error ?? warning;
  if (message) void warn(message, file);
}

/** The sample message is left unsent, for the user to read. */
async function conclude({ knowhow }: Services, outcome: string): Promise<void> {
  const sample = await knowhow.run((core) => core.sampleMessage());
  const text = escapeLinks(sample ? `${outcome} Try: "${sample.message}".` : outcome);
  void vscode.window.showInformationMessage(text, ...(sample ? ["Try in Chat"] : [])).then((choice) => {
    const input = { query: sample?.message, isPartialQuery: true };
    if (choice) void vscode.commands.executeCommand("workbench.action.chat.open", input);
  });
}
