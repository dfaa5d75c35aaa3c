// The commands that `setup` writes for Windows, run by a real PowerShell. On other systems, the drive C: is a scratch
// folder and hook.cmd hands over to hook.sh, so this shows that quoting, input, output and exit code are right.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { editSetup } from "#core";
import { powershell } from "../../scripts/lib/test-tools.mjs";
import { CLI, knowhowJson } from "../support/cli";
import { skill } from "../support/hook";
import { homeEnvironment, scratchFolder, writeFiles } from "../support/scratch";

const WINDOWS = process.platform === "win32";
/** Variables that keep PowerShell off the network, and let it start without the system's Unicode library. */
const POWERSHELL_ENVIRONMENT = {
  POWERSHELL_TELEMETRY_OPTOUT: "1",
  POWERSHELL_UPDATECHECK: "Off",
  DOTNET_CLI_TELEMETRY_OPTOUT: "1",
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
};
const PROMPT_EVENTS = {
  claude: "UserPromptSubmit",
  codex: "UserPromptSubmit",
  copilot: "userPromptTransformed",
  cursor: "beforeSubmitPrompt",
  gemini: "BeforeAgent",
};
type Host = keyof typeof PROMPT_EVENTS;

const shell = powershell();
const project = scratchFolder({ ".git/": "", "skills/style/SKILL.md": skill("Style", "STYLE-BODY") });

/** The first command of a host's prompt event, as `setup` writes it on Windows. */
function windowsCommand(host: Host, home: string, isProject: boolean): string {
  const folder = path.join(WINDOWS ? home : `C:/${path.basename(home)}`, ".config/knowhow/hook");
  const edit = editSetup(new Uint8Array(), { host, removes: false, isProject, launchers: folder, emptyBefore: [] });
  if ("Err" in edit) throw new Error(edit.Err);
  const [first] = JSON.parse(edit.Ok.text).hooks[PROMPT_EVENTS[host]];
  const entry = first.hooks?.[0] ?? first;
  return entry.powershell ?? entry.commandWindows ?? entry.command;
}

function run(command: string, host: Host, home: string, env: NodeJS.ProcessEnv = {}) {
  const drive = WINDOWS ? "" : `$null = New-PSDrive C FileSystem '${path.dirname(home)}'; `;
  const event = { hook_event_name: PROMPT_EVENTS[host], session_id: "1" };
  const special: Partial<Record<Host, object>> = {
    copilot: { sessionId: "1", timestamp: 1, transformedPrompt: "hi" },
    cursor: { ...event, conversation_id: "1", workspace_roots: [project] },
  };
  return spawnSync(shell!, ["-NoProfile", "-NonInteractive", "-Command", drive + command], {
    cwd: project,
    env: { ...homeEnvironment(home), PATHEXT: process.env.PATHEXT, ...POWERSHELL_ENVIRONMENT, ...env },
    input: JSON.stringify({ ...(special[host] ?? event), cwd: project, prompt: "hi" }),
    encoding: "utf8",
  });
}

function writeScript(file: string, command: string): void {
  writeFiles(path.dirname(file), { [path.basename(file)]: `#!/bin/sh\nexec ${command} "$@"\n` });
  fs.chmodSync(file, 0o755);
}

describe.skipIf(!shell)("in PowerShell", () => {
  const delivers = { status: 0, stderr: "", stdout: expect.stringContaining("STYLE-BODY") };

  test.for(Object.keys(PROMPT_EVENTS) as Host[])("the entry for %s delivers a skill", async (host) => {
    const home = scratchFolder({}, "o'hara’s $(exit 2) é");
    await knowhowJson(["setup", host], { home });
    if (!WINDOWS) writeScript(path.join(home, ".config/knowhow/hook/hook.cmd"), 'sh "${0%/*}/hook.sh"');
    expect(run(windowsCommand(host, home, false), host, home)).toMatchObject(delivers);
  });

  test("an entry whose launcher is gone lets the message pass", () => {
    const home = scratchFolder({}, "home");
    expect(run(windowsCommand("claude", home, false), "claude", home)).toMatchObject({ status: 0, stdout: "" });
  });

  test("a team's entry is silent without Knowhow, and delivers with it", () => {
    const [home, programs] = [scratchFolder({}, "home"), scratchFolder({}, "bin")];
    const command = windowsCommand("copilot", home, true);
    expect(run(command, "copilot", home, { PATH: programs })).toMatchObject({ status: 0, stdout: "", stderr: "" });
    if (WINDOWS) writeFiles(programs, { "knowhow.cmd": `@"${process.execPath}" "${CLI}" %*` });
    else writeScript(path.join(programs, "knowhow"), `'${process.execPath}' '${CLI}'`);
    expect(run(command, "copilot", home, { PATH: programs })).toMatchObject(delivers);
  });
});
