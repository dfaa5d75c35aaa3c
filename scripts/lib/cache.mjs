// Development tools are kept outside the checkout, so that a fresh clone does not install them again.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { run } from "./process.mjs";

const CACHE =
  process.env.KNOWHOW_DEV_CACHE ??
  path.join(process.env.XDG_CACHE_HOME ?? path.join(homedir(), ".cache"), "knowhow-dev");

/** The folder of the tool `name`, which `install` fills unless it has already done so with the same `packages`. */
export function cached(name, packages, install) {
  const folder = path.join(CACHE, name);
  if (!isCached(name, packages)) {
    console.error(`Installing ${name} in ${folder}. This is needed only once.`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(CACHE, { recursive: true });
    install(folder);
    writeFileSync(marker(name, packages), "");
  }
  return folder;
}

/** A cached environment of conda-forge packages. */
export function condaEnvironment(name, packages) {
  return cached(name, packages, (folder) =>
    run("micromamba", ["create", "-q", "-y", "-p", folder, "--override-channels", "-c", "conda-forge", ...packages]),
  );
}

export function isCached(name, packages) {
  return existsSync(marker(name, packages));
}

// Conda and node-gyp record absolute paths, so a finished install cannot be renamed into place. It is marked instead.
function marker(name, packages) {
  return path.join(CACHE, name, `.installed-${packages.join("+")}`);
}
