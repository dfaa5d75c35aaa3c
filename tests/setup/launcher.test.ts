// The launcher of each system, as an agent starts it. In most cases a stand-in for cli.js says how it was called.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { HookSession, skill } from "../support/hook";
import { homeEnvironment, ROOT, scratchFolder, writeFiles, type Files } from "../support/scratch";

const WINDOWS = process.platform === "win32";
const LAUNCHER = WINDOWS ? "hook.cmd" : "hook.sh";
const HOOK = ".config/knowhow/hook";

/** A cli.js that prints `name` and its arguments. */
const standIn = (name: string) => `console.log(JSON.stringify([${JSON.stringify(name)}, ...process.argv.slice(2)]))`;

/** A home folder with the launcher where `setup` puts it. Claude Code's note names the folder `program`. */
function install(program: string, files: Files): string {
  const home = scratchFolder(files, "Zoë & o'hara (2)");
  writeFiles(path.join(home, HOOK), {
    [LAUNCHER]: fs.readFileSync(path.join(ROOT, "extension/plugin", LAUNCHER)),
    "program-claude.txt": path.resolve(home, program),
    "node.txt": process.execPath,
  });
  return home;
}

function launch(home: string, args: string[], more: NodeJS.ProcessEnv = {}, input = "") {
  const launcher = path.join(home, HOOK, LAUNCHER);
  const options = { cwd: home, env: { ...homeEnvironment(home), ...more }, input, encoding: "utf8" } as const;
  const { status, stdout, stderr } = WINDOWS
    ? spawnSync([launcher, ...args].map((word) => `"${word}"`).join(" "), { ...options, shell: true })
    : spawnSync("/bin/sh", [launcher, ...args], options);
  expect(status).toBe(0);
  return { stdout: stdout.trim(), stderr };
}

const read = (home: string, file: string) => fs.readFileSync(path.join(home, file), "utf8");

test("every argument reaches the program, and no other program is needed", () => {
  const home = install("app", { "app/cli.js": standIn("app") });
  const { stdout, stderr } = launch(home, ["claude", "--part", "2", "two words"], { PATH: "" });
  expect([JSON.parse(stdout), stderr]).toEqual([["app", "hook", "claude", "--part", "2", "two words"], ""]);
});

test("after an update, the latest version that is whole runs", () => {
  const versions = ["0.9.0", "0.10.0", "0.10.2-universal", "0.2.30"];
  const files = versions.map((version) => [`ext/knowhow.knowhow-${version}/dist/cli.js`, standIn(version)]);
  const home = install("ext/knowhow.knowhow-0.1.0/dist", {
    ...Object.fromEntries(files),
    "ext/knowhow.knowhow-1.0.0/dist/": "",
  });
  expect(JSON.parse(launch(home, ["claude"]).stdout)[0]).toBe("0.10.2-universal");

  fs.rmSync(path.join(home, "ext"), { recursive: true });
  expect(launch(home, ["claude"])).toEqual({ stdout: "", stderr: "" });
});

test("a failure is recorded under the agent's name, and the message passes", () => {
  const home = install("app", { "app/cli.js": "process.exit(2)" });
  expect(launch(home, ["claude"]).stderr).toContain("exited with 2");
  expect(read(home, ".cache/knowhow/failures/launcher-claude")).toContain("exited with 2");

  fs.rmSync(path.join(home, HOOK, "node.txt"));
  launch(home, ["claude"], { PATH: "" });
  expect(read(home, ".cache/knowhow/failures/launcher-claude")).toMatch(/^No Node was found/);
  expect(read(home, ".cache/knowhow/logs/hook.log")).toMatch(/ claude: .* exited with 2.*\s+.* claude: No Node/);
});

describe.skipIf(WINDOWS)("hook.sh", () => {
  test("takes Node from the PATH, but not from a folder of it that is relative", () => {
    const home = install("app", { "app/cli.js": standIn("app"), node: "#!/bin/sh\necho DECOY\n" });
    fs.chmodSync(path.join(home, "node"), 0o755);
    fs.rmSync(path.join(home, HOOK, "node.txt"));
    expect(launch(home, ["claude"], { PATH: `.::${path.dirname(process.execPath)}` }).stdout).toContain('"app"');
  });

  // The working directory has a folder named C:, so Windows paths lead somewhere.
  test("reads Windows paths, and uses the cache of Windows, given Git Bash's variables", () => {
    const home = install("unused", {
      "C:/ext/knowhow.knowhow-0.2.0/dist/cli.js": "process.exit(3)",
      "C:/Local/knowhow/editor/node.txt": process.execPath,
    });
    fs.rmSync(path.join(home, HOOK, "node.txt"));
    writeFiles(path.join(home, HOOK), { "program-claude.txt": String.raw`C:\ext\knowhow.knowhow-0.1.0\dist` });
    launch(home, ["claude"], { OS: "Windows_NT", LOCALAPPDATA: String.raw`C:\Local`, XDG_CACHE_HOME: "" });
    expect(read(home, "C:/Local/knowhow/failures/launcher-claude")).toContain(`${process.execPath} exited with 3`);
  });

  test("of version 0.1 still runs today's program", () => {
    const home = install(path.join(ROOT, "dist"), { "project/skills/style/SKILL.md": skill("Style", "STYLE-BODY") });
    fs.copyFileSync(path.join(__dirname, "hook-0.1.sh"), path.join(home, HOOK, LAUNCHER));
    const input = new HookSession("claude", path.join(home, "project")).input("hi");
    expect(launch(home, ["claude"], {}, input).stdout).toContain("STYLE-BODY");
  });
});
