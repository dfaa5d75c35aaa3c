// `knowhow uninstall`: removes what Knowhow put on this machine, apart from what the user wrote or decided.
import { existsSync, lstatSync, readdirSync, realpathSync, rmdirSync, rmSync } from "node:fs";
import { join, sep } from "node:path";
import { causeOf } from "../../host/disk";
import { agentStatus } from "../../host/hook/agents";
import { launcherFolder } from "../../host/hook/setup";
import { changeAgent, needsChange, planRemoval, type AgentChange } from "../../host/init";
import { cacheFolder, configFolder } from "../../host/places";
import { oneLine } from "../../host/wording";
import { EXIT, type Command } from "../command";
import { confirm, confirmOptions } from "../confirm";
import { print, printJson, warn } from "../output";

const CONFIG_FILE = "knowhow.json";

/** A file or folder, and what it is to the user. */
interface Item {
  path: string;
  what: string;
  /** Why it could not be removed. */
  error?: string;
}

export const uninstall: Command = {
  usage: "uninstall [--yes] [--dry-run]",
  summary: "Remove the hooks, launchers and caches",
  details: "Your skills, every knowhow.json and your decisions on MCP servers are kept. It asks first.",
  operands: [0, 0],
  options: confirmOptions,
  examples: ["uninstall", "uninstall --yes"],
  async run(invocation) {
    const { folders, json } = invocation;
    let agents = planRemoval(folders).filter((agent) => needsChange(agent) || agent.error || agent.warning);
    let removed = ownFolders();
    const kept = keptItems(folders);
    const pending = [...agents.filter(needsChange).map(hookOf), ...removed];
    if (!json) print(...(pending.length > 0 ? describe("To remove", pending) : ["There is nothing to remove."]));

    const answer = pending.length === 0 || (await confirm(invocation, "Remove these?"));
    if (answer === true) {
      // The hooks go first, since notes among the launchers say how to restore each settings file.
      agents = agents.map((agent) => changeAgent(agent, "remove", folders));
      // Without those notes, another run could not find the entries that are left.
      if (agents.some(({ error }) => error)) {
        removed = removed.filter(({ path }) => path !== launcherFolder());
        kept.push({ path: launcherFolder(), what: "the launchers, until every agent's entries are removed" });
      }
      removed = removed.map(remove);
      removeIfEmpty(configFolder());
    }
    const errors = [...agents, ...removed].flatMap(({ error }) => error ?? []);
    const changed = answer === true && (agents.some(needsChange) || removed.some(({ error }) => !error));
    if (json) {
      printJson({ changed, agents, removed, kept });
    } else {
      if (changed) print("", errors.length > 0 ? "Removed, apart from the errors below." : "Removed.");
      if (kept.length > 0) print("", ...describe("Kept", kept));
      if (answer === true) print("", ...LAST_STEPS);
    }
    for (const message of [...agents.flatMap(({ warning }) => warning ?? []), ...errors]) warn(message);
    if (errors.length > 0) return EXIT.findings;
    return answer === true ? EXIT.success : answer;
  },
};

const LAST_STEPS = [
  "Your skills were not touched. To remove the program itself:",
  "  npm uninstall --global knowhow",
  "  code --uninstall-extension knowhow.knowhow",
];

function hookOf({ name, file }: AgentChange): Item {
  return { path: file, what: `Knowhow's entries for ${name}` };
}

function ownFolders(): Item[] {
  const caches = { path: cacheFolder(), what: "caches, logs and the usage record" };
  const folders = [{ path: launcherFolder(), what: "the launchers" }, ...(cacheHoldsConfig() ? [] : [caches])];
  return folders.filter(({ path }) => existsSync(path));
}

/** XDG_CACHE_HOME and XDG_CONFIG_HOME may name one folder. */
function cacheHoldsConfig(): boolean {
  if (!existsSync(cacheFolder()) || !existsSync(configFolder())) return false;
  return join(realpathSync(configFolder()), sep).startsWith(join(realpathSync(cacheFolder()), sep));
}

function keptItems(folders: string[]): Item[] {
  const items = [
    { path: join(configFolder(), CONFIG_FILE), what: "your configuration" },
    ...folders.map((folder) => ({ path: join(folder, CONFIG_FILE), what: "this project's configuration" })),
  ].filter(({ path }) => existsSync(path));
  const others = existsSync(configFolder())
    ? readdirSync(configFolder()).map((name) => join(configFolder(), name))
    : [];
  if (others.some((path) => path !== launcherFolder() && path !== join(configFolder(), CONFIG_FILE))) {
    const caches = cacheHoldsConfig() ? ", and the caches, which share this folder" : "";
    items.push({ path: configFolder(), what: `your decisions on MCP servers and their skills${caches}` });
  }
  for (const { id, installedInProject, projectFile } of agentStatus(folders)) {
    if (!installedInProject || !projectFile) continue;
    const what = `your team's entries, which do nothing without Knowhow; to remove them: knowhow setup ${id} --project --remove`;
    items.push({ path: projectFile, what });
  }
  return items;
}

function remove(item: Item): Item {
  try {
    // For a folder that the user has moved and linked, the link is removed and its target is not.
    rmSync(item.path, { recursive: true, force: true, maxRetries: 3 });
    return item;
  } catch (error) {
    return { ...item, error: `${item.path} was not removed: ${causeOf(error)}.` };
  }
}

function removeIfEmpty(folder: string): void {
  if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() && readdirSync(folder).length === 0)
    rmdirSync(folder);
}

function describe(heading: string, items: Item[]): string[] {
  return [heading, ...items.map(({ path, what }) => `  ${oneLine(path)}: ${what}`)];
}
