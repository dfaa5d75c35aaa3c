import type * as vscode from "vscode";

const TOLD = "overflowTold";

/** That a workspace's skills do not all fit stays true, so chat and the status bar say it once between them. */
export function isOverflowNews(memory: vscode.Memento): boolean {
  if (memory.get(TOLD)) return false;
  void memory.update(TOLD, true);
  return true;
}
