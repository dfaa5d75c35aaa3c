// A Vitest pool that runs each test file, and all that it starts, in a network namespace that has only loopback.
import { spawnSync } from "node:child_process";
import { ForksPoolWorker } from "vitest/node";

const UNSHARE_ARGS = [
  ...(process.getuid?.() === 0 ? [] : ["--map-root-user"]),
  ...["--net", "sh", "-c", 'PATH="$PATH:/usr/sbin" ip link set lo up && exec "$@"', "sh"],
];

export const canIsolate = spawnSync("unshare", [...UNSHARE_ARGS, "true"]).status === 0;

class OfflineWorker extends ForksPoolWorker {
  start() {
    // Vitest has no option for the program that it forks, which is always `process.execPath`.
    const node = process.execPath;
    this.execArgv = [...UNSHARE_ARGS, node, ...this.execArgv];
    process.execPath = "unshare";
    try {
      return super.start();
    } finally {
      process.execPath = node;
    }
  }
}

export const offlinePool = canIsolate
  ? { name: "offline", createPoolWorker: (options) => new OfflineWorker(options) }
  : "forks";
