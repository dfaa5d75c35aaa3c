// Use Skill in Chat. It starts a plain message, so it works in every harness, and leaves it for the user to send.
import { rmSync } from "node:fs";
import { mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as vscode from "vscode";
import type { CatalogEntry } from "#core";
import { describeWindow } from "../agents/window";
import { escapeLinks, warn, whileWaiting } from "../notify";
import type { Services } from "../services";

const OPEN_CHAT = "workbench.action.chat.open";
const MAX_FILE_NAME_LENGTH = 64;

/** A skill is named if the hook will send it. The hook starts no server, so a server's skill is attached. */
export async function useInChat(services: Services, skill: CatalogEntry): Promise<void> {
  if (skill.server !== undefined || !describeWindow().plainChat) return attach(services, skill);
  const input = await services.knowhow.run((core) => core.chatInput(skill.uri, true));
  if ("Err" in input) return void warn(input.Err);
  await vscode.commands.executeCommand(OPEN_CHAT, { query: input.Ok, isPartialQuery: true });
}

/** Not pasted into the message, where a `$name` in a server's text would count as the user's order. */
async function attach({ context, knowhow }: Services, skill: CatalogEntry): Promise<void> {
  const typed = skill.isPrompt ? await askForArguments(skill) : "";
  if (typed === undefined) return;
  const body = await whileWaiting(`Fetching ${skill.name}…`, () =>
    knowhow.servers.run((core) => core.loadAttachment({ target: skill.uri, arguments: typed })),
  );
  if ("Err" in body) return void warn(body.Err);

  // A real file, since the Copilot harness reads attachments from the disk. Only this user can enter the folder.
  const folder = await mkdtemp(join(tmpdir(), "knowhow-"));
  context.subscriptions.push({ dispose: () => rmSync(folder, { recursive: true, force: true }) });
  const file = join(folder, `skill-${skill.name.replace(/[^\w-]+/g, "-").slice(0, MAX_FILE_NAME_LENGTH)}.md`);
  await writeFile(file, body.Ok);
  await vscode.commands.executeCommand(OPEN_CHAT, {
    query: "Follow the attached instructions. ",
    isPartialQuery: true,
    attachFiles: [vscode.Uri.file(file)],
  });
}

function askForArguments({ name, applies }: CatalogEntry): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: `Arguments for ${escapeLinks(name)}`,
    prompt: `${escapeLinks(applies)}. Leave this empty to give none.`,
    ignoreFocusOut: true,
  });
}
