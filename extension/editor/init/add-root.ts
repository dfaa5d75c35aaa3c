// Add Folder to Library.
import * as vscode from "vscode";
import { tell, warn } from "../notify";
import type { Services } from "../services";
import { findRoots, saveRoots, type Root, type RootItem } from "./roots";

const TITLE = "Add Folder to Library";

/** Adds the given root, or else asks for one. */
export async function addRoot(services: Services, given?: Root): Promise<void> {
  if (!vscode.workspace.workspaceFolders?.length) return void warn("Open a folder first.");
  const root = given ?? (await pickRoot(services));
  if (!root) return;
  const added = await saveRoots(services, [root]);
  if (added.length > 0) tell({ Ok: `Added ${root.root} to "roots" in knowhow.json.` });
}

async function pickRoot(services: Services): Promise<Root | undefined> {
  const found = await findRoots(services);
  const items: (RootItem | vscode.QuickPickItem)[] = [...found, { label: "$(folder) Choose a folder…" }];
  const placeHolder =
    found.length > 0 ? "Skills and rules outside the library" : "Nothing was found outside the library";
  const item = await vscode.window.showQuickPick(items, { title: TITLE, placeHolder });
  if (!item) return undefined;
  return "root" in item ? item : browse();
}

async function browse(): Promise<Root | undefined> {
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  const options = { title: TITLE, defaultUri, canSelectFiles: false, canSelectFolders: true };
  const [uri] = (await vscode.window.showOpenDialog(options)) ?? [];
  if (!uri) return undefined;
  const owner = vscode.workspace.getWorkspaceFolder(uri);
  const relative = owner && uri.path.slice(owner.uri.path.length).replace(/^\//, "");
  if (!owner || !relative) {
    void warn(
      'Choose a folder inside the workspace. For one elsewhere, put its path in "roots" in your own knowhow.json.',
    );
    return undefined;
  }
  // A root is a glob, in which these characters are special.
  return { folder: owner.index, root: relative.replace(/[*?[\]{}]/g, "[$&]") };
}
