import { spawnSync, type ChildProcess } from "node:child_process";
import { constants } from "node:os";

const WINDOWS = process.platform === "win32";
const living = new Set<ProcessTree>();

process.once("exit", () => {
  for (const tree of living) tree.kill();
});

/** A signal would end this process without its `exit` event. */
export function exitOnSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
}

/** A server's process and its descendants, which do not outlive this one. Launchers such as `npx` have children. */
export class ProcessTree {
  /** The server's own process, once it has been started. */
  head: ChildProcess | undefined;
  /** When each member started, which tells it from a later process that was given its id. */
  private readonly members = new Map<number, string>();

  /** `mark` is in the server's environment, so that the orphans of a crash are known. */
  constructor(private readonly mark: string) {
    living.add(this);
  }

  /** Finds and remembers the running members. Once a parent is gone, only the mark, which they may drop, shows its children. */
  scan(): number[] {
    // Once it has ended, its id may be another process's.
    const headId = this.head?.exitCode === null && this.head.signalCode === null ? this.head.pid : undefined;
    if (WINDOWS) return headId === undefined ? [] : [headId];
    const table = processTable();
    const isKnown = ({ pid, parent, started, environment }: Row): boolean =>
      environment.includes(this.mark) ||
      this.members.get(pid) === started ||
      (pid === headId && parent === process.pid);
    const running = new Set(table.filter(isKnown));
    for (const { pid, started } of running) {
      this.members.set(pid, started);
      for (const row of table) if (row.parent === pid) running.add(row);
    }
    return Array.from(running, ({ pid }) => pid);
  }

  kill(): void {
    living.delete(this);
    for (const pid of this.scan()) {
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
  /** After its command line. */
  environment: string;
}

/** Empty without `ps`, and then the SDK still ends the server's own process. */
function processTable(): Row[] {
  const options = { encoding: "utf8", maxBuffer: Infinity, env: { PATH: process.env.PATH, LC_ALL: "C" } } as const;
  const { stdout } = spawnSync(
    "ps",
    ["axeww", "-o", "pid=", "-o", "ppid=", "-o", "lstart=", "-o", "command="],
    options,
  );
  const rows = ((stdout as string | null) ?? "").matchAll(/^ *(\d+) +(\d+) +(.+? \d{4})(.*)/gm);
  return Array.from(rows, ([, pid, parent, started = "", environment = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    started,
    environment,
  }));
}
