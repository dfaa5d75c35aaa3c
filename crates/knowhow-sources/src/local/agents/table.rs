//! The coding agents that Knowhow knows, and where each keeps its skills, rules and settings.

use knowhow_base::path;
use knowhow_base::workspace::{Scope, Workspace};
use knowhow_skill::format::Format;

use super::super::found::FoundFile;
use super::super::root::{Checkout, Root, Vendor};
use super::super::rules::WORKSPACE_ROOTS;

/// A coding agent that has a skill catalog of its own.
pub struct Agent {
    pub name: &'static str,
    /// The environment variables that move its folder, each with the folder's path below the variable's value.
    variables: &'static [(&'static str, &'static str)],
    /// Its folder, below the home folder.
    folder: &'static str,
    /// The variable and the `~/` path of further folders, which have the same personal roots as its own.
    more_folders: Option<(&'static str, &'static str)>,
    /// The settings files in its folder. The first is the one to edit.
    user_files: &'static [&'static str],
    /// The settings files that it heeds in a workspace folder, lowest precedence first.
    workspace_files: &'static [&'static str],
    pub(super) vendor: Option<Vendor>,
    /// Where it finds skills in a project.
    pub project_roots: &'static [&'static str],
    /// Where it finds the user's skills: in its folder, or with `~/` in the home folder.
    personal_roots: &'static [&'static str],
    /// Where it finds rule files of each format: in a project, and like `personal_roots`.
    rule_folders: &'static [(Format, &'static str, &'static str)],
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
    more_folders: None,
    user_files: &[],
    workspace_files: &[],
    vendor: None,
    project_roots: &[],
    personal_roots: &[],
    rule_folders: &[],
    how_to_switch_off: None,
    comes_with_editor: false,
};

pub static CLAUDE: Agent = Agent {
    name: "Claude Code",
    variables: &[("CLAUDE_CONFIG_DIR", "")],
    folder: ".claude",
    more_folders: None,
    user_files: &["settings.json"],
    workspace_files: &[".claude/settings.json", ".claude/settings.local.json"],
    vendor: Some(Vendor::Claude),
    project_roots: &[".claude/skills"],
    personal_roots: &["skills"],
    rule_folders: &[(Format::ClaudeRule, ".claude/rules", "rules")],
    how_to_switch_off: Some("\"skillOverrides\""),
    comes_with_editor: false,
};

pub static COPILOT: Agent = Agent {
    name: "Copilot",
    variables: &[("COPILOT_HOME", "")],
    folder: ".copilot",
    more_folders: None,
    user_files: &["settings.json", "config.json"],
    workspace_files: &[".github/copilot/settings.json", ".github/copilot/settings.local.json"],
    vendor: Some(Vendor::Copilot),
    project_roots: &[".github/skills", ".agents/skills", ".claude/skills"],
    personal_roots: &["~/.agents/skills", "skills"],
    rule_folders: &[(Format::CopilotRule, ".github/instructions", "instructions")],
    how_to_switch_off: Some("\"disabledSkills\""),
    comes_with_editor: true,
};

pub static GEMINI: Agent = Agent {
    name: "Gemini CLI",
    variables: &[("GEMINI_CLI_HOME", ".gemini")],
    folder: ".gemini",
    more_folders: None,
    user_files: &["settings.json"],
    workspace_files: &[".gemini/settings.json"],
    vendor: Some(Vendor::Gemini),
    project_roots: &[".gemini/skills", ".agents/skills"],
    personal_roots: &["skills", "~/.agents/skills"],
    rule_folders: &[],
    how_to_switch_off: Some("\"skills.disabled\""),
    comes_with_editor: false,
};

pub static CURSOR: Agent = Agent {
    name: "Cursor",
    folder: ".cursor",
    project_roots: &[".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"],
    personal_roots: &["skills", "~/.agents/skills", "~/.claude/skills", "~/.codex/skills"],
    rule_folders: &[(Format::CursorRule, ".cursor/rules", "rules")],
    ..WITHOUT_SETTINGS
};

pub static CODEX: Agent = Agent {
    name: "Codex",
    variables: &[("CODEX_HOME", "")],
    folder: ".codex",
    more_folders: None,
    user_files: &["config.toml"],
    // Codex ignores [[skills.config]] in a project's own config.toml.
    workspace_files: &[],
    vendor: Some(Vendor::Codex),
    project_roots: &[".agents/skills", ".codex/skills"],
    personal_roots: &["~/.agents/skills", "skills"],
    rule_folders: &[],
    how_to_switch_off: Some("[[skills.config]]"),
    comes_with_editor: false,
};

pub static OPENCODE: Agent = Agent {
    name: "OpenCode",
    variables: &[("XDG_CONFIG_HOME", "opencode")],
    folder: ".config/opencode",
    more_folders: Some(("OPENCODE_CONFIG_DIR", "~/.opencode")),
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

/// The Local harness of VS Code's chat. It has no folders of its own, so it is not one of [`AGENTS`].
pub static VS_CODE: Agent = Agent {
    name: "VS Code",
    folder: ".copilot",
    project_roots: &[".github/skills", ".agents/skills", ".claude/skills"],
    personal_roots: &["skills", "~/.agents/skills", "~/.claude/skills"],
    rule_folders: &[
        (Format::CopilotRule, ".github/instructions", "instructions"),
        (Format::ClaudeRule, ".claude/rules", "~/.claude/rules"),
    ],
    comes_with_editor: true,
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
        let moved = |(variable, below): &(&str, &str)| Some(path::join(&folder_in(workspace, variable)?, below));
        self.variables.iter().find_map(moved).unwrap_or_else(|| path::join(&workspace.home, self.folder))
    }

    /// The settings file that the user edits, if Knowhow reads one.
    pub fn user_file(&self, workspace: &Workspace) -> Option<String> {
        Some(path::join(&self.user_folder(workspace), self.user_files.first()?))
    }

    /// A variable that is meant to move its folder, and is ignored because its value is a relative path.
    pub fn relative_variable(&self, workspace: &Workspace) -> Option<&'static str> {
        let is_relative = |value: &String| !value.is_empty() && !path::is_absolute(value);
        self.variables
            .iter()
            .map(|(name, _)| *name)
            .find(|name| workspace.environment.get(*name).is_some_and(is_relative))
    }

    /// The folders in which it finds the user's own skills.
    pub fn personal_roots(&self, workspace: &Workspace) -> Vec<String> {
        self.personal_roots.iter().map(|root| self.personal_folder(workspace, root)).collect()
    }

    /// Whether the agent's own catalog of skills has this file.
    pub fn finds(&self, workspace: &Workspace, root: &Root, found: &FoundFile) -> bool {
        if let Some(plugin) = root.plugin() {
            return self.vendor == Some(plugin.vendor);
        }
        let folders = match project_of(workspace, root) {
            Some(project) => self.project_roots.iter().map(|folder| path::join(project, folder)).collect(),
            None => self.personal_roots(workspace),
        };
        found.own_folder().is_some() && folders.iter().any(|folder| path::contains(folder, &found.location))
    }

    /// Whether this is a rule file that the agent loads itself.
    pub fn loads_rule(&self, workspace: &Workspace, root: &Root, found: &FoundFile) -> bool {
        let own_format = self.rule_folders.iter().filter(|(format, ..)| *format == found.format());
        let mut folders = own_format.map(|(_, in_project, personal)| match project_of(workspace, root) {
            Some(project) => path::join(project, in_project),
            None => self.personal_folder(workspace, personal),
        });
        folders.any(|folder| path::contains(&folder, &found.location))
    }

    /// Its settings files, lowest precedence first. A worktree lacks the untracked ones of its main checkout.
    pub(super) fn settings_files(&self, workspace: &Workspace, checkouts: &[Checkout]) -> Vec<(Scope, String)> {
        let mut files = Vec::new();
        if !workspace.without_personal {
            files.extend(self.user_files.iter().map(|name| (Scope::User, self.personal_folder(workspace, name))));
        }
        let outer = checkouts.iter().rev().map(|checkout| (checkout.scope, &checkout.top));
        for (scope, top) in outer.chain(workspace.scopes().zip(&workspace.folders)) {
            files.extend(self.workspace_files.iter().map(|name| (scope, path::join(top, name))));
        }
        files
    }

    /// Its personal roots, without those that it shares with other agents.
    fn own_personal_roots(&self, workspace: &Workspace) -> Vec<String> {
        let mut folders = vec![self.user_folder(workspace)];
        if let Some((variable, in_home)) = self.more_folders {
            folders.push(self.personal_folder(workspace, in_home));
            folders.extend(folder_in(workspace, variable));
        }
        let roots = self.personal_roots.iter().filter(|root| !root.starts_with("~/"));
        folders.iter().flat_map(|folder| roots.clone().map(|root| path::join(folder, root))).collect()
    }

    fn personal_folder(&self, workspace: &Workspace, relative: &str) -> String {
        match relative.strip_prefix("~/") {
            Some(below_home) => path::join(&workspace.home, below_home),
            None => path::join(&self.user_folder(workspace), relative),
        }
    }
}

/// The folder that an environment variable names. A relative value would point into the workspace, and is ignored.
fn folder_in(workspace: &Workspace, variable: &str) -> Option<String> {
    Some(path::normalize(workspace.environment.get(variable)?)).filter(|folder| path::is_absolute(folder))
}

/// The package or workspace folder that a root is for. `None` for a personal root.
fn project_of<'a>(workspace: &'a Workspace, root: &'a Root) -> Option<&'a str> {
    root.package.as_deref().or(workspace.folder_of(root.scope))
}

/// Every folder of a project that is searched without configuration, in order of precedence.
pub fn project_roots() -> Vec<&'static str> {
    let mut roots = WORKSPACE_ROOTS.to_vec();
    for root in AGENTS.iter().flat_map(|agent| agent.project_roots) {
        if !roots.contains(root) {
            roots.push(root);
        }
    }
    roots
}

/// Every personal folder that is searched without configuration: those before the configured roots, and those after.
pub(crate) fn personal_roots(workspace: &Workspace) -> (Vec<String>, Vec<String>) {
    let usual = [&CLAUDE, &COPILOT].into_iter().flat_map(|agent| agent.personal_roots(workspace)).collect();
    // An agent that also reads `~/.claude/skills` must not bring in a profile that CLAUDE_CONFIG_DIR has left.
    (usual, AGENTS.into_iter().flat_map(|agent| agent.own_personal_roots(workspace)).collect())
}

/// A glob for a file watcher, which matches what is created or deleted when a project gains or loses a skill.
pub fn watch_glob() -> String {
    let mut folders: Vec<&str> = project_roots().into_iter().map(path::parent).filter(|top| !top.is_empty()).collect();
    folders.dedup();
    format!(
        "**/{{{},skills,skills/**,knowhow.json,SKILL.md,*.mdc,*.instructions.md,.claude/rules/**}}",
        folders.join(",")
    )
}

/// Keeps the variables that move an agent's folder. The others may hold secrets, and a workspace is cached.
pub fn keep_folder_variables(workspace: &mut Workspace) {
    let variables = AGENTS.iter().flat_map(|agent| agent.variables.iter().chain(&agent.more_folders));
    workspace.environment.retain(|name, _| variables.clone().any(|(known, _)| known == name));
}
