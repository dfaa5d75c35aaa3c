import * as vscode from "vscode";
import { inert } from "../notify";
import type { Services } from "../services";

const SCHEME = "knowhow-file";

/** A server's supporting files open read-only, so that all of a skill can be read before it is approved. */
export function registerRemoteFiles({ context, knowhow }: Services): void {
  const provideTextDocumentContent = async ({ query }: vscode.Uri): Promise<string> => {
    const file = await knowhow.servers.run((core) => core.load({ target: query }));
    if ("Err" in file) throw new Error(inert(file.Err));
    return new TextDecoder().decode(file.Ok);
  };
  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, { provideTextDocumentContent }),
  );
}

/** As `.txt`, since other types may open in an editor that renders them. The authority defeats the editor's cache. */
export function remoteFileUri(uri: string, path: string): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, authority: String(Date.now()), path: `/${path}.txt`, query: uri });
}
