import { spawnSync } from "node:child_process";
import { constants } from "node:os";

/** The servers that must not outlive this process. One that has ended has no `pid`. */
export const running = new Set<{ pid: number | null }>();

process.once("exit", () => {
  for (const { pid } of running) if (pid !== null) kill(family(pid));
});

/** A signal would end this process without its `exit` event. */
export function exitOnSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
}

/** A process and its descendants. Launchers such as `npx` and `uv` run the real server as a child. */
export function family(pid: number): number[] {
  if (process.platform === "win32") return [pid];
  const table = spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid="], { encoding: "utf8" }).stdout as string | null;
  const rows = Array.from((table ?? "").matchAll(/(\d+) +(\d+)/g), ([, child, parent]) => ({ child, parent }));
  const members = new Set([pid]);
  for (const member of members) {
    for (const { child, parent } of rows) if (Number(parent) === member) members.add(Number(child));
  }
  return [...members];
}

export function kill(pids: number[]): void {
  for (const pid of pids) {
    try {
      if (process.platform === "win32") spawnSync("taskkill", ["/T", "/F", "/PID", String(pid)], { windowsHide: true });
      else process.kill(pid, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
  }
}
