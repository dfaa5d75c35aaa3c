import type * as vscode from "vscode";

/** Background work that runs once, a while after the last call to `schedule`. */
export class Delayed implements vscode.Disposable {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly delayMs: number,
    private readonly log: vscode.LogOutputChannel,
    private readonly work: () => Promise<void>,
  ) {}

  readonly schedule = (): void => {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.work().catch((error: unknown) => {
        this.log.error(error as Error);
      });
    }, this.delayMs);
  };

  dispose(): void {
    clearTimeout(this.timer);
  }
}
