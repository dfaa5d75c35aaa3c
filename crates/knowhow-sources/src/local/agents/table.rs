//! The coding agents that Knowhow knows, and where each keeps its skills, rules and settings.

use knowhow_base::path;
use knowhow_base::workspace::{Scope, Workspace};

use super::super::skill_files::ScannedFile;
use super::formats::Format;

/// A coding agent that has a skill catalog of its own.
pub struct Agent {
    pub name: &'static str,
    /// The environment variables that move its folder, each with the folder's path below the variable's value.
    variables: &'static [(&'static str, &'static str)],
    /// Its folder, below the home folder.
    folder: &'static str,
    /// The settings files in its folder. The first is the one to edit.
    pub(super) user_files: &'static [&'static str],
    /// The settings files that it heeds in a workspace folder, lowest precedence first.
    pub(super) workspace_files: &'static [&'static str],
    pub(super) format: Option<Format>,
    /// Where it finds skills in a project.
    pub project_roots: &'static [&'static str],
    /// Where it finds the user's skills: in its folder, or with `~/` in the home folder.
    personal_roots: &'static [&'static str],
    /// The setting that takes a skill out of its catalog, if Knowhow reads one.
    pub how_to_switch_off: Option<&'static str>,
    /// It runs in VS Code, whether or not it has a folder of settings.
    pub comes_with_editor: bool,
}

/// Every agent, in the order in which their folders take precedence.
pub static AGENTS: [&Agent; 7] = [&CLAUDE, &COPILOT, &GEMINI, &CURSOR, &CODEX, &OPENCODE, &ANTIGRAVITY];

const WITHOUT_SETTINGS: Agent = Agent {
    name: "",
    variables: &[],
    folder: "",
    user_files: &[],
    workspace_files: &[],
    format: None,
    project_roots: &[],
    personal_roots: &[],
    how_to_switch_off: None,
    comes_with_editor: false,
};

pub static CLAUDE: Agent = Agent {
    name: "Claude Code",
    variables: &[("CLAUDE_CONFIG_DIR", "")],
    folder: ".claude",
    user_files: &["settings.json"],
    workspace_files: &[".claude/settings.json", ".claude/settings.local.json"],
    format: Some(Format::Claude),
    project_roots: &[".claude/skills"],
    personal_roots: &["skills"],
    how_to_switch_off: Some("\"skillOverrides\""),
    comes_with_editor: false,
};

pub static COPILOT: Agent = Agent {
    name: "Copilot",
    variables: &[("COPILOT_HOME", "")],
    folder: ".copilot",
    user_files: &["settings.json", "config.json"],
    workspace_files: &[".github/copilot/settings.json", ".github/copilot/settings.local.json"],
    format: Some(Format::Copilot),
    project_roots: &[".github/skills", ".agents/skills", ".claude/skills"],
    personal_roots: &["~/.agents/skills", "skills"],
    how_to_switch_off: Some("\"disabledSkills\""),
    comes_with_editor: true,
};

pub static GEMINI: Agent = Agent {
    name: "Gemini CLI",
    variables: &[("GEMINI_CLI_HOME", ".gemini")],
    folder: ".gemini",
    user_files: &["settings.json"],
    workspace_files: &[".gemini/settings.json"],
    format: Some(Format::Gemini),
    project_roots: &[".gemini/skills", ".agents/skills"],
    personal_roots: &["skills", "~/.agents/skills"],
    how_to_switch_off: Some("\"skills.disabled\""),
    comes_with_editor: false,
};

pub static CURSOR: Agent = Agent {
    name: "Cursor",
    folder: ".cursor",
    project_roots: &[".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"],
    personal_roots: &["skills", "~/.agents/skills", "~/.claude/skills", "~/.codex/skills"],
    ..WITHOUT_SETTINGS
};

pub static CODEX: Agent = Agent {
    name: "Codex",
    variables: &[("CODEX_HOME", "")],
    folder: ".codex",
    user_files: &["config.toml"],
    // Codex ignores [[skills.config]] in a project's own config.toml.
    workspace_files: &[],
    format: Some(Format::Codex),
    project_roots: &[".agents/skills", ".codex/skills"],
    personal_roots: &["~/.agents/skills", "skills"],
    how_to_switch_off: Some("[[skills.config]]"),
    comes_with_editor: false,
};

pub static OPENCODE: Agent = Agent {
    name: "OpenCode",
    variables: &[("OPENCODE_CONFIG_DIR", ""), ("XDG_CONFIG_HOME", "opencode")],
    folder: ".config/opencode",
    project_roots: &[".opencode/skills", ".opencode/skill", ".claude/skills", ".agents/skills"],
    personal_roots: &["skills", "skill", "~/.claude/skills", "~/.agents/skills"],
    ..WITHOUT_SETTINGS
};

pub static ANTIGRAVITY: Agent = Agent {
    name: "Antigravity",
    folder: ".gemini/antigravity",
    project_roots: &[".agent/skills", ".agents/skills"],
    personal_roots: &["skills"],
    ..WITHOUT_SETTINGS
};

impl PartialEq for Agent {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Agent {
    /// Its folder of user settings, such as `~/.claude`, or where an environment variable has moved that.
    pub fn user_folder(&self, workspace: &Workspace) -> String {
        let moved = |(variable, below): &(&str, &str)| {
            // A relative value would point into the workspace.
            let value = path::normalize(workspace.environment.get(*variable)?);
            path::is_absolute(&value).then(|| path::join(&value, below))
        };
        self.variables.iter().find_map(moved).unwrap_or_else(|| path::join(&workspace.home, self.folder))
    }

    /// The settings file that the user edits, if Knowhow reads one.
    pub fn user_file(&self, workspace: &Workspace) -> Option<String> {
        Some(path::join(&self.user_folder(workspace), self.user_files.first()?))
    }

    /// The folders in which it finds the user's own skills.
    pub fn personal_roots(&self, workspace: &Workspace) -> Vec<String> {
        let folder = self.user_folder(workspace);
        let locate = |root: &&str| match root.strip_prefix("~/") {
            Some(below_home) => path::join(&workspace.home, below_home),
            None => path::join(&folder, root),
        };
        self.personal_roots.iter().map(locate).collect()
    }

    /// Whether the agent's own search finds this file.
    pub fn finds(&self, workspace: &Workspace, file: &ScannedFile) -> bool {
        let roots = match file.root.scope {
            Scope::Folder(folder) => {
                let base = file.root.package.as_ref().unwrap_or(&workspace.folders[folder]);
                self.project_roots.iter().map(|root| path::join(base, root)).collect()
            }
            Scope::User => self.personal_roots(workspace),
        };
        file.found.own_folder().is_some() && roots.iter().any(|root| path::contains(root, &file.found.location))
    }
}

/// Keeps the variables that move an agent's folder. The others may hold secrets, and a workspace is cached.
pub fn keep_folder_variables(workspace: &mut Workspace) {
    let moves_folder = |name: &str| AGENTS.iter().flat_map(|agent| agent.variables).any(|(known, _)| *known == name);
    workspace.environment.retain(|name, _| moves_folder(name));
}
