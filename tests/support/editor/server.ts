// The editor's server processes.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { inject } from "vitest";
import type { Profile } from "./profile";

export interface Server {
  url: string;
  stop(): Promise<void>;
}

const FLAGS = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];

/** Installs the packaged .vsix in `profile`, and serves the editor on a free port. */
export async function startServer({ args, env, home }: Profile, trusted: boolean): Promise<Server> {
  const { command, vsix } = inject("editor");
  const [node, ...common] = [...command, ...args];
  await promisify(execFile)(node, [...common, "--install-extension", vsix], { env, cwd: home });

  const flags = trusted ? [...FLAGS, "--disable-workspace-trust"] : FLAGS;
  // The extension host and the file watcher outlive the server, so all get a process group that is ended as one.
  // The shell ends it when its input closes, which also happens if the test process is killed.
  const watchdog = '("$@" </dev/null; kill -KILL 0) & read -r _; kill -KILL 0';
  const group = spawn("sh", ["-c", watchdog, "sh", node, ...common, ...flags], { env, cwd: home, detached: true });
  const exited = once(group, "exit");

  let log = "";
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [group.stdout, group.stderr]) {
      stream.on("data", (chunk) => {
        log += chunk;
        const address = /listening on (http:\S+)\s/.exec(log);
        if (address) resolve(address[1]);
      });
    }
    exited.then(() => reject(new Error(`The editor did not start:\n${log}`)), reject);
  });
  return {
    url,
    async stop() {
      group.stdin.end();
      await exited;
    },
  };
}
