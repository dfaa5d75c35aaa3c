import { spawnSync } from "node:child_process";
import { constants } from "node:os";

const WINDOWS = process.platform === "win32";
const living = new Set<Family>();

process.once("exit", () => {
  for (const family of living) family.kill();
});

/** A signal would end this process without its `exit` event. */
export function exitOnSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
}

/** A server's process and its descendants, which do not outlive this one. Launchers such as `npx` have children. */
export class Family {
  /** When each member started, which tells it from a later process that was given its id. */
  private readonly members = new Map<number, string>();

  /** `head` has no `pid` once it has ended. */
  constructor(private readonly head: { pid: number | null }) {
    living.add(this);
  }

  /** Once a parent is gone, nothing tells whose its children were. Returns the members that are running. */
  count(): number[] {
    if (WINDOWS) return this.head.pid === null ? [] : [this.head.pid];
    const table = processTable();
    const isKnown = ({ pid, parent, started }: Row): boolean =>
      this.members.get(pid) === started || (pid === this.head.pid && parent === process.pid);
    const running = new Set(table.filter(isKnown));
    for (const { pid, started } of running) {
      this.members.set(pid, started);
      for (const row of table) if (row.parent === pid) running.add(row);
    }
    return Array.from(running, ({ pid }) => pid);
  }

  kill(): void {
    living.delete(this);
    for (const pid of this.count()) {
      try {
        if (WINDOWS) spawnSync("taskkill", ["/T", "/F", "/PID", String(pid)], { windowsHide: true });
        else process.kill(pid, "SIGKILL");
      } catch {
        // It has just ended by itself.
      }
    }
  }
}

interface Row {
  pid: number;
  parent: number;
  started: string;
}

/** Empty without `ps`, and then the SDK still ends the server's own process. */
function processTable(): Row[] {
  const { stdout } = spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "lstart="], { encoding: "utf8" });
  const rows = ((stdout as string | null) ?? "").matchAll(/(\d+) +(\d+) +(.+)/g);
  return Array.from(rows, ([, pid, parent, started = ""]) => ({ pid: Number(pid), parent: Number(parent), started }));
}
