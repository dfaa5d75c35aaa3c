import * as vscode from "vscode";
import type { CatalogEntry, OverlapEntry } from "#core";
import { causeOf } from "../../host/disk";
import { messagesByAgent, recordNames, usageReport } from "../../host/usage/report";
import { clearUsage, usageWrittenAt } from "../../host/usage/store";
import { toUri } from "../locations";
import { warn } from "../notify";
import type { Services } from "../services";
import { MORE_ROWS } from "./lists";
import type { PageMessage, Regions, ReportData, SkillAction, View } from "./model";
import { disabledToast, failureRegions, frameHtml, regions } from "./page";

/** Hooks in other processes write the record, in a folder that may not exist yet, which only polling survives. */
const POLL_MS = 1500;
const PANEL_OPTIONS = {
  enableScripts: true,
  enableForms: false,
  retainContextWhenHidden: true,
  localResourceRoots: [],
};

/** The Library Report, which follows the library and the usage record for as long as it is in sight. */
export class ReportPanel {
  private readonly panel: vscode.WebviewPanel;
  private readonly view: View = { days: undefined, metric: "messages", filter: "", extraRows: {} };
  private data: ReportData | undefined;
  /** Kept until the library changes, since they take the longest to find. */
  private overlaps: OverlapEntry[] | undefined;
  /** The `recordVersion` that `data` shows, or undefined if the library has changed since. */
  private shownVersion: string | undefined;
  private loading: Promise<void> = Promise.resolve();
  private isClosed = false;

  constructor(
    private readonly services: Services,
    onClose: () => void,
  ) {
    this.panel = vscode.window.createWebviewPanel(
      "knowhow.report",
      "Library Report",
      vscode.ViewColumn.Active,
      PANEL_OPTIONS,
    );
    this.panel.webview.html = frameHtml();
    const poll = setInterval(() => this.reloadIfStale(), POLL_MS);
    const listeners = [
      this.panel.webview.onDidReceiveMessage((message: PageMessage) => {
        this.handle(message).catch((error: Error) => {
          services.log.error(error);
          void warn(`That failed: ${error.message}`);
        });
      }),
      this.panel.onDidChangeViewState(() => this.reloadIfStale()),
      services.onDidChangeLibrary(() => (this.overlaps = this.shownVersion = undefined)),
    ];
    this.panel.onDidDispose(() => {
      this.isClosed = true;
      clearInterval(poll);
      for (const listener of listeners) listener.dispose();
      onClose();
    });
    // The data is gathered while the page starts.
    void this.reload();
  }

  reveal(): void {
    this.panel.reveal();
    void this.reload();
  }

  close(): void {
    this.panel.dispose();
  }

  private async handle(message: PageMessage): Promise<unknown> {
    const { view } = this;
    switch (message.kind) {
      case "view": {
        const isNewPeriod = message.days !== view.days;
        Object.assign(view, { days: message.days, filter: message.filter, extraRows: {} });
        // The page posts this as it starts, too, and may have missed the news of a failure.
        return isNewPeriod || !this.data ? this.reload() : this.render();
      }
      case "metric":
        view.metric = message.metric;
        return this.render();
      case "more":
        view.extraRows[message.list] = (view.extraRows[message.list] ?? 0) + MORE_ROWS;
        return this.render();
      case "skill":
        return this.act(message.action, message.uri);
      case "clear":
        return this.clearRecord();
      case "new-skill":
        return vscode.commands.executeCommand("knowhow.newSkill");
      case "set-up":
        return vscode.commands.executeCommand("knowhow.setUpAgents");
      case "retry":
        return this.reload();
    }
  }

  private async act(action: SkillAction, uri: string): Promise<void> {
    const skill = this.entry((entry) => entry.uri === uri);
    if (!skill) return;
    if (action === "open") return open(skill);
    await vscode.commands.executeCommand(`knowhow.${action}Skill`, uri);
    await this.reload();
    // A disabled skill may have given up its URI to a namesake.
    const after = this.entry(({ name, label }) => name === skill.name && label === skill.label);
    const isDisabled = action === "disable" && after?.state === "disabled";
    this.post({ toast: isDisabled ? disabledToast(after.name, after.uri) : "" });
  }

  private entry(isWanted: (entry: CatalogEntry) => boolean): CatalogEntry | undefined {
    return this.data?.skills.find(({ entry }) => isWanted(entry))?.entry;
  }

  private async clearRecord(): Promise<void> {
    const options = { modal: true, detail: "The counts start again from nothing. This cannot be undone." };
    if (!(await vscode.window.showWarningMessage("Delete this workspace's usage record?", options, "Delete"))) return;
    try {
      for (const name of recordNames(this.services.knowhow)) clearUsage(name);
    } catch (error) {
      void warn(`The record could not be deleted: ${causeOf(error)}.`);
    }
    await this.reload();
  }

  private reloadIfStale(): void {
    if (this.panel.visible && this.shownVersion !== recordVersion(this.services)) void this.reload();
  }

  /** Loads run one at a time, so that an older one never replaces a newer. */
  private reload(): Promise<void> {
    this.shownVersion = recordVersion(this.services);
    this.loading = this.loading
      .then(() => this.load())
      .catch((error: Error) => {
        this.services.log.error(error);
        this.data = undefined;
        this.post(failureRegions(error.message));
      });
    return this.loading;
  }

  private async load(): Promise<void> {
    const { knowhow } = this.services;
    const usage = await usageReport(knowhow, this.view.days);
    const catalog = await knowhow.runUnrefreshed((core) => core.catalog(""));
    const entries = new Map(catalog.skills.map((entry) => [entry.uri, entry]));
    const skills = usage.skills.flatMap((counts) => {
      const entry = entries.get(counts.uri);
      return entry ? [{ entry, usage: counts }] : [];
    });
    // The old overlaps stay in sight until the new ones are found.
    const data = {
      usage,
      agents: messagesByAgent(usage),
      skills,
      overlaps: this.overlaps ?? this.data?.overlaps,
      isTrusted: vscode.workspace.isTrusted,
    };
    this.data = data;
    this.render();
    if (this.overlaps) return;
    data.overlaps = this.overlaps = await knowhow.runUnrefreshed((core) => core.overlaps());
    this.render();
  }

  private render(): void {
    if (this.data) this.post(regions(this.data, this.view));
  }

  private post(content: Regions): void {
    if (!this.isClosed) void this.panel.webview.postMessage(content);
  }
}

async function open({ location, uri }: CatalogEntry): Promise<void> {
  if (location === undefined) await vscode.commands.executeCommand("knowhow.reviewSkill", uri);
  else await vscode.window.showTextDocument(toUri(location), { viewColumn: vscode.ViewColumn.Beside });
}

/** Changes when the record grows or is cleared, and at midnight. */
function recordVersion({ knowhow }: Services): string {
  return [new Date().toDateString(), ...recordNames(knowhow).map(usageWrittenAt)].join();
}
