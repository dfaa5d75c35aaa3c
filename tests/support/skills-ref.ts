// The reference validator of the Agent Skills specification, from PyPI.
import { execFileSync } from "node:child_process";
import { pythonWith, REQUIREMENTS } from "../../scripts/lib/test-tools.mjs";

/** One process for all folders, which its command cannot do. */
const VALIDATE_ALL = `
import json, pathlib, sys, skills_ref
json.dump([skills_ref.validate(pathlib.Path(folder)) for folder in json.load(sys.stdin)], sys.stdout)`;

/** Its complaints about each skill's folder. */
export function validateWithReference(folders: string[]): string[][] {
  const options = { input: JSON.stringify(folders), encoding: "utf8", maxBuffer: Infinity } as const;
  return JSON.parse(execFileSync(pythonWith(REQUIREMENTS.skillsRef), ["-c", VALIDATE_ALL], options));
}
