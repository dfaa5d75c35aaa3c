import * as vscode from "vscode";
import { toLocation } from "../locations";

const MAX_FILE_BYTES = 4 * 1024 * 1024;
const MAX_FOLDER_ENTRIES = 200;

export interface Attachment {
  label: string;
  content: string;
}

/** The files that the message is about, which bring in the skills whose `paths` match them. */
export function attachedFiles(references: readonly vscode.ChatPromptReference[]): string[] {
  return references.flatMap(({ id, value }) => {
    // The editor adds AGENTS.md and the like to every message. They are orders to the model, not its subject.
    if (id.startsWith("vscode.instructions.") || id.startsWith("vscode.prompt.file")) return [];
    if (value instanceof vscode.Location) return [toLocation(value.uri)];
    return value instanceof vscode.Uri ? [toLocation(value)] : [];
  });
}

/** What cannot be read becomes a line that says so, so that the model does not make it up. */
export async function readAttachments(references: readonly vscode.ChatPromptReference[]): Promise<Attachment[]> {
  const readOne = async (reference: vscode.ChatPromptReference): Promise<Attachment> => ({
    label: labelOf(reference),
    content: await contentOf(reference.value).catch((error: unknown) => `(Not read: ${(error as Error).message})`),
  });
  return Promise.all(references.filter((reference) => isAttachment(reference) && !isPreview(reference)).map(readOne));
}

export function attachmentText({ label, content }: Attachment): string {
  // Longer than any fence in the content, which so cannot close it.
  const longest = (content.match(/`{3,}/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `Attached: ${JSON.stringify(label)}\n${fence}\n${content}\n${fence}\n\n`;
}

/** The editor adds its own index of skills and instructions, which names tools that this participant lacks. */
function isAttachment({ id }: vscode.ChatPromptReference): boolean {
  return !id.startsWith("vscode.customizations") && !id.startsWith("vscode.instructions.text");
}

/** The editor attaches the active document by itself, and Preview Prompt's page would send its skills a second time. */
function isPreview({ id, value }: vscode.ChatPromptReference): boolean {
  const uri = value instanceof vscode.Location ? value.uri : value;
  return id.startsWith("vscode.implicit") && uri instanceof vscode.Uri && uri.scheme === "knowhow-preview";
}

function labelOf({ id, value, modelDescription }: vscode.ChatPromptReference): string {
  if (value instanceof vscode.Uri) return vscode.workspace.asRelativePath(value);
  if (!(value instanceof vscode.Location)) return modelDescription ?? id;
  const { start, end } = value.range;
  return `${vscode.workspace.asRelativePath(value.uri)}, lines ${String(start.line + 1)}-${String(end.line + 1)}`;
}

async function contentOf(value: unknown): Promise<string> {
  if (typeof value === "string") return value;
  if (value instanceof vscode.Location)
    return (await vscode.workspace.openTextDocument(value.uri)).getText(value.range);
  if (!(value instanceof vscode.Uri)) throw new Error("@knowhow reads only text.");

  const open = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === value.toString());
  if (open) return open.getText();
  const { type, size } = await vscode.workspace.fs.stat(value);
  if (type & vscode.FileType.Directory) {
    const entries = await vscode.workspace.fs.readDirectory(value);
    return entries
      .map(([name]) => name)
      .slice(0, MAX_FOLDER_ENTRIES)
      .join("\n");
  }
  if (size > MAX_FILE_BYTES) throw new Error("it is over the limit of 4 MiB.");
  return (await vscode.workspace.openTextDocument(value)).getText();
}
