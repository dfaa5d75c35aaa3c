// Proposed roots as rows of a list, and writing those that the user picked.
import * as vscode from "vscode";
import { addRoots, describeRoot, planRoots } from "../../host/init";
import { groupBy } from "../../host/wording";
import { escapeLinks, warn, whileWaiting } from "../notify";
import { writeRewrite } from "../rewrite";
import type { Services } from "../services";

/** An entry for the `roots` of the workspace folder at that position. */
export interface Root {
  folder: number;
  root: string;
}

export type RootItem = vscode.QuickPickItem & Root;

export async function findRoots({ knowhow }: Services): Promise<RootItem[]> {
  const plans = await whileWaiting("Looking for skills and rules…", () => planRoots(knowhow));
  return plans.flatMap(({ folder, path, roots }) =>
    roots.map((root) => ({
      label: escapeLinks(root.root),
      description: escapeLinks(`${describeRoot(root)} · add to ${path}`),
      picked: true,
      folder,
      root: root.root,
    })),
  );
}

/** Warns of each file that was not changed. Returns the roots that were added. */
export async function saveRoots({ knowhow }: Services, roots: Root[]): Promise<string[]> {
  const added: string[] = [];
  for (const [folder, own] of groupBy(roots, ({ folder }) => String(folder))) {
    const entries = own.map(({ root }) => root);
    const error = await addRoots(knowhow, Number(folder), entries, writeRewrite);
    if (error) void warn(error);
    else added.push(...entries);
  }
  await knowhow.refresh();
  return added;
}
