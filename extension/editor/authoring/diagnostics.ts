import { setImmediate } from "node:timers/promises";
import * as vscode from "vscode";
import { groupBy } from "../../host/wording";
import { Delayed } from "../delayed";
import { toLocation, toUri } from "../locations";
import type { Services } from "../services";
import { mayBeChecked, toDiagnostic, withText } from "./findings";

const SETTING = "knowhow.problems";
const TYPING_DELAY_MS = 200;
const LIBRARY_DELAY_MS = 500;
/** A chat message waits for at most one batch, but each batch also does some work on the whole library. */
const MIN_FILES_PER_BATCH = 16;
const MAX_BATCHES = 20;

export function registerDiagnostics(services: Services): void {
  const { context, log, onDidChangeLibrary } = services;
  const diagnostics = new Diagnostics(services);
  const pending = new Set<string>();
  const checkPending = new Delayed(TYPING_DELAY_MS, log, () => {
    const locations = [...pending];
    pending.clear();
    return diagnostics.check(locations);
  });
  const checkAll = new Delayed(LIBRARY_DELAY_MS, log, () => diagnostics.checkAll());
  const checkSoon = ({ uri }: vscode.TextDocument): void => {
    if (!mayBeChecked(uri)) return;
    pending.add(toLocation(uri));
    checkPending.schedule();
  };
  // A link's target can come or go without any change to the library.
  const watcher = vscode.workspace.createFileSystemWatcher("**", false, true, false);
  const checkVisible = (): void => vscode.window.visibleTextEditors.forEach(({ document }) => checkSoon(document));
  context.subscriptions.push(
    diagnostics,
    checkPending,
    checkAll,
    watcher,
    watcher.onDidCreate(checkVisible),
    watcher.onDidDelete(checkVisible),
    onDidChangeLibrary(checkAll.schedule),
    vscode.window.onDidChangeVisibleTextEditors(checkVisible),
    vscode.workspace.onDidChangeTextDocument(({ document }) => checkSoon(document)),
    vscode.workspace.onDidCloseTextDocument(checkSoon),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SETTING) && checkAll.schedule()),
  );
}

class Diagnostics implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection("knowhow");
  /** The files that are checked even while they are closed. */
  private background = new Set<string>();
  private pass = 0;

  constructor(private readonly services: Services) {}

  /** Personal skills count only while they are open, or they would follow the user into every workspace. */
  async checkAll(): Promise<void> {
    const pass = ++this.pass;
    const targets = scope() === "workspace" ? await this.services.knowhow.run((core) => core.checkTargets()) : [];
    this.background = new Set(targets.filter((target) => target.inWorkspace).map(({ location }) => respell(location)));
    const shown = Array.from(this.collection, ([uri]) => toLocation(uri));
    const locations = [...new Set([...openDocuments().keys(), ...shown, ...this.background])];
    const batch = Math.max(MIN_FILES_PER_BATCH, Math.ceil(locations.length / MAX_BATCHES));
    for (let start = 0; start < locations.length && pass === this.pass; start += batch) {
      await this.check(locations.slice(start, start + batch));
      await setImmediate();
    }
  }

  /** Replaces the diagnostics of these files, and clears those of any that are no longer checked. */
  async check(locations: string[]): Promise<void> {
    const findings = await this.services.knowhow.runUnrefreshed((core) => {
      const open = openDocuments();
      const documents = locations.flatMap((location) => open.get(location) ?? []);
      return core.check({
        locations: locations.filter((location) => open.has(location) || this.background.has(location)),
        // A saved file is read from disk, since the editor hides bytes that are not UTF-8.
        unsaved: documents.filter(({ isDirty }) => isDirty).map(withText),
      });
    });
    const byFile = groupBy(findings, ({ location }) => respell(location));
    for (const location of locations) {
      const [uri, own] = [toUri(location), byFile.get(location)];
      if (own) this.collection.set(uri, own.map(toDiagnostic));
      else if (this.collection.has(uri)) this.collection.delete(uri);
    }
  }

  dispose(): void {
    this.pass++;
    this.collection.dispose();
  }
}

function scope(): "workspace" | "openFiles" | "off" | undefined {
  return vscode.workspace.getConfiguration().get(SETTING);
}

function openDocuments(): Map<string, vscode.TextDocument> {
  const documents = scope() === "off" ? [] : vscode.workspace.textDocuments.filter(({ uri }) => mayBeChecked(uri));
  return new Map(documents.map((document) => [toLocation(document.uri), document]));
}

/** On Windows, the core and the editor write one path differently. */
function respell(location: string): string {
  return toLocation(toUri(location));
}
