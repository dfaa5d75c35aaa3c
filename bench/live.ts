// A long-lived core, as in the editor. Each size gets a process of its own, since WASM memory never shrinks.
import { openWorkspace } from "../extension/cli/workspace";
import { MESSAGE, race } from "./measure";

const ROUNDS = 31;

export interface Live {
  message: number;
  /** The process's resident bytes. */
  memory: number;
}

export async function measureLive(folder: string): Promise<Live> {
  const knowhow = openWorkspace([folder]);
  await knowhow.refresh();
  const run = () => knowhow.run((core) => core.prompt({ text: MESSAGE }));
  return { ...(await race(ROUNDS, { message: { run } })), memory: process.memoryUsage().rss };
}
