import { statSync } from "node:fs";
import { join } from "node:path";
import type { Core, Task } from "#core";
import type { Knowhow } from "../../host/knowhow";
import { warn } from "../output";

/** Up to this size, a refresh takes a few milliseconds, and every request gets one. */
const SMALL_LIBRARY_SKILLS = 250;
const MAX_REUSE_MS = 1000;

/** The library as the server's requests see it. */
export class ServedLibrary {
  private last: { at: number; skills: number; configStats: string } | undefined;
  private readonly logged = new Set<string>();

  constructor(private readonly knowhow: Knowhow) {}

  /** Runs the task for a list's first page, on the files as they are now, new packages included. */
  async startListing<T>(start: (core: Core) => Task<T>): Promise<T> {
    this.knowhow.searchPackages();
    const result = await this.runFresh(start);
    // For its warnings, since a client that uses no tool would not see them otherwise.
    await this.briefing();
    return result;
  }

  private runFresh<T>(start: (core: Core) => Task<T>): Promise<T> {
    const configStats = this.configStats();
    return this.knowhow.run((core) => {
      this.last = { at: performance.now(), skills: core.skillCount(), configStats };
      return start(core);
    });
  }

  /**
   * Runs a task that may be one of thousands. A refresh looks at every skill, so in a large library one serves for a
   * second, unless a knowhow.json changes. The core never returns an edited skill unrefreshed, so a miss is retried.
   */
  async runInBulk<T>(start: (core: Core) => Task<T>, isComplete: (result: T) => boolean): Promise<T> {
    const { last } = this;
    const isReusable = last && last.skills > SMALL_LIBRARY_SKILLS && performance.now() - last.at < MAX_REUSE_MS;
    if (isReusable && last.configStats === this.configStats()) {
      const result = await this.knowhow.runUnrefreshed(start);
      if (isComplete(result)) return result;
    }
    return this.runFresh(start);
  }

  /** The paragraphs to put before the model, as of the last refresh. */
  async briefing(): Promise<string[]> {
    const { paragraphs, warnings } = await this.knowhow.runUnrefreshed((core) => core.serveBriefing());
    this.log(warnings);
    return paragraphs;
  }

  /** Writes each sentence to stderr, unless that has been done before. */
  log(sentences: string[]): void {
    for (const sentence of sentences) {
      if (!this.logged.has(sentence)) warn(sentence);
      this.logged.add(sentence);
    }
  }

  private configStats(): string {
    const { folders, userConfig } = this.knowhow.workspace();
    return [userConfig, ...folders.map((folder) => join(folder, "knowhow.json"))].map(describeFile).join();
  }
}

function describeFile(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return String([stats?.size, stats?.ctimeMs, stats?.ino]);
  } catch {
    return "unreadable";
  }
}
