// The host as a long-lived front end has it, in the test's own process.
import { symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { onTestFinished, vi } from "vitest";
import type { Knowhow } from "../../../extension/host/knowhow";
import type { loadSkill } from "../../../extension/host/tools";
import { bundleProgram } from "../../../scripts/lib/bundle.mjs";
import { homeEnvironment, ROOT, scratchFolder } from "../scratch";
import type { User } from "./user";

interface Bundle {
  openWorkspace(folders: string[]): Knowhow;
  loadSkill: typeof loadSkill;
}

export interface TestHost extends Pick<Bundle, "loadSkill"> {
  knowhow: Knowhow;
}

/** The host finds the WASM and the client beside itself, so it is bundled into a folder that links to them. */
async function bundle(): Promise<Bundle> {
  const source = (file: string) => JSON.stringify(path.join(ROOT, "extension", file));
  const folder = scratchFolder({
    "package.json": JSON.stringify({ imports: { "#core": "./dist/wasm/knowhow.js" } }),
    "entry.ts": `export * from ${source("cli/workspace")}; export * from ${source("host/tools")};`,
  });
  symlinkSync(path.join(ROOT, "dist"), path.join(folder, "dist"));
  symlinkSync(path.join(ROOT, "dist", "mcp-client.js"), path.join(folder, "mcp-client.js"));
  await bundleProgram(path.join(folder, "entry.ts"), path.join(folder, "host.js"));
  return createRequire(__filename)(path.join(folder, "host.js")) as Bundle;
}

let bundled: Promise<Bundle> | undefined;

/** Like the editor, it keeps its connections and lists a server again after a change notice. */
export async function longLivedHost(user: User): Promise<TestHost> {
  const { openWorkspace, loadSkill } = await (bundled ??= bundle());
  for (const [name, value] of Object.entries({ ...homeEnvironment(user.home), ...user.env })) vi.stubEnv(name, value);
  const knowhow = openWorkspace([user.folder]);
  knowhow.servers.keepConnections({
    inputs: async () => ({}),
    onStale: (server) => void knowhow.servers.list("all", server),
  });
  onTestFinished(() => knowhow.servers.disconnect());
  return { knowhow, loadSkill };
}
