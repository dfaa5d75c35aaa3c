// The reference validator of the Agent Skills specification, from PyPI.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { cached } from "../../scripts/lib/cache.mjs";
import { run } from "../../scripts/lib/process.mjs";

const VERSION = "0.1.1";

/** One process for all folders, which its command cannot do. */
const VALIDATE_ALL = `
import json, pathlib, sys, skills_ref
json.dump([skills_ref.validate(pathlib.Path(folder)) for folder in json.load(sys.stdin)], sys.stdout)`;

/** Its complaints about each skill's folder. Installs it if need be. */
export function validateWithReference(folders: string[]): string[][] {
  const python = (environment: string) => path.join(environment, "bin", "python");
  const environment = cached(`skills-ref-${VERSION}`, [VERSION], (target: string) => {
    run("python3", ["-m", "venv", target]);
    run(python(target), ["-m", "pip", "install", "--quiet", `skills-ref==${VERSION}`]);
  });
  const options = { input: JSON.stringify(folders), encoding: "utf8", maxBuffer: Infinity } as const;
  return JSON.parse(execFileSync(python(environment), ["-c", VALIDATE_ALL], options));
}
