// A long-lived core on a real folder, as the editor holds one.
import { vi } from "vitest";
import { disk } from "../../extension/host/disk";
import { Knowhow } from "../../extension/host/knowhow";
import { describeWorkspace } from "../../extension/host/places";
import { homeEnvironment, scratchFolder } from "./scratch";

/** Pass the same `home` again to share a cache. */
export function liveCore(folder: string, { home = scratchFolder({}, "home") } = {}) {
  for (const [name, value] of Object.entries(homeEnvironment(home))) vi.stubEnv(name, value);
  /** Every path that the core has asked the stat of. */
  const touched: string[] = [];
  const stat = (paths: string[]) => {
    touched.push(...paths);
    return disk.stat(paths);
  };
  const knowhow = new Knowhow({
    workspace: () => describeWorkspace([folder], true),
    files: { ...disk, stat },
  });
  return { knowhow, touched, send: (text: string) => knowhow.run((core) => core.prompt({ text })) };
}
