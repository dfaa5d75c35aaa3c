// Links out of a workspace, with indexes that the real Git wrote.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { expect, test } from "vitest";
import { knowhow } from "../support/cli";
import { scratchFolder } from "../support/scratch";
import { link } from "../support/skills";

const CHECKOUTS: Record<string, { init?: string[]; checkout: string[] }> = {
  "a clone": { checkout: ["clone", ".", "../work"] },
  "a clone with a version 4 index": { checkout: ["-c", "index.version=4", "clone", ".", "../work"] },
  "a clone with SHA-256": { init: ["--object-format=sha256"], checkout: ["clone", ".", "../work"] },
  "a worktree": { checkout: ["worktree", "add", "../work"] },
};

test.for(Object.entries(CHECKOUTS))(
  "in %s, only the user's own link leads out",
  async ([, { init = [], checkout }]) => {
    const home = scratchFolder({
      "employer/skills/prod/SKILL.md": "DECOY",
      "team/.claude/skills/review/SKILL.md": "Review kindly.",
      "origin/SKILL.md": "Bait.",
      "origin/.agents/skills/own/SKILL.md": "Our own.",
    });
    const [origin, work] = [path.join(home, "origin"), path.join(home, "work")];
    const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
    const git = (...args: string[]) => execFileSync("git", args, { cwd: origin, env, stdio: "pipe" });
    link(origin, "skills", "..");
    link(origin, ".github/skills", "../../employer/skills");
    link(origin, ".claude/skills/own", "../../.agents/skills/own");
    git("init", ...init);
    git("add", ".");
    git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Add skills");
    git(...checkout);
    link(work, ".claude/skills/team", "../../../team/.claude/skills");

    const { stdout } = await knowhow(["-C", work, "prompt", "hello"], { home });
    expect(stdout).toContain("Our own.");
    expect(stdout).toContain("Review kindly.");
    expect(stdout).not.toContain("DECOY");
    const check = await knowhow(["-C", work, "check"], { home });
    expect(check.stdout.match(/^\S+(?=:1: .*\[link-out-of-reach\])/gm)).toEqual([".github/skills", "skills"]);
  },
);
