//! The skills that the user switched off in their coding agents' own settings.

mod formats;

use knowhow_base::files::FileSystem;
use knowhow_base::path;
use knowhow_base::problem::Problem;
use knowhow_base::workspace::{Scope, Workspace};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(super) use self::formats::AgentFile;
pub use self::formats::InvocationPolicy;
use self::formats::{Format, Selected, name_key};
use super::probes::Target;
use super::skill_files::ScannedFile;
use super::stat_cache::Disk;
use super::tree::Tree;

/// A coding agent that has a skill catalog of its own, and settings that take skills out of it.
pub struct Agent {
    pub name: &'static str,
    /// The environment variable that moves its folder, and that folder's path below the variable's value.
    variable: (&'static str, &'static str),
    /// Its folder, below the home folder.
    folder: &'static str,
    /// The settings files in its folder. The first is the one to edit.
    user_files: &'static [&'static str],
    /// The settings files that it heeds in a workspace folder, lowest precedence first.
    workspace_files: &'static [&'static str],
    format: Format,
    /// Where it finds skills in a project, and below the home folder.
    project_roots: &'static [&'static str],
    personal_roots: &'static [&'static str],
    /// How to take a skill out of its catalog.
    pub how_to_switch_off: &'static str,
    /// It runs in VS Code, whether or not it has a folder of settings.
    pub comes_with_editor: bool,
}

pub const AGENTS: [Agent; 4] = [
    Agent {
        name: "Claude Code",
        variable: ("CLAUDE_CONFIG_DIR", ""),
        folder: ".claude",
        user_files: &["settings.json"],
        workspace_files: &[".claude/settings.json", ".claude/settings.local.json"],
        format: Format::Claude,
        project_roots: &[".claude/skills"],
        personal_roots: &[".claude/skills"],
        how_to_switch_off: "\"skillOverrides\"",
        comes_with_editor: false,
    },
    Agent {
        name: "Copilot",
        variable: ("COPILOT_HOME", ""),
        folder: ".copilot",
        user_files: &["settings.json", "config.json"],
        workspace_files: &[".github/copilot/settings.json", ".github/copilot/settings.local.json"],
        format: Format::Copilot,
        project_roots: &[".github/skills", ".agents/skills", ".claude/skills"],
        personal_roots: &[".copilot/skills", ".agents/skills"],
        how_to_switch_off: "\"disabledSkills\"",
        comes_with_editor: true,
    },
    Agent {
        name: "Codex",
        variable: ("CODEX_HOME", ""),
        folder: ".codex",
        user_files: &["config.toml"],
        // Codex ignores [[skills.config]] in a project's own config.toml.
        workspace_files: &[],
        format: Format::Codex,
        project_roots: &[".agents/skills"],
        personal_roots: &[".agents/skills", ".codex/skills"],
        how_to_switch_off: "[[skills.config]]",
        comes_with_editor: false,
    },
    Agent {
        name: "Gemini CLI",
        variable: ("GEMINI_CLI_HOME", ".gemini"),
        folder: ".gemini",
        user_files: &["settings.json"],
        workspace_files: &[".gemini/settings.json"],
        format: Format::Gemini,
        project_roots: &[".gemini/skills", ".agents/skills"],
        personal_roots: &[".gemini/skills", ".agents/skills"],
        how_to_switch_off: "\"skills.disabled\"",
        comes_with_editor: false,
    },
];

impl Agent {
    /// Its folder of user settings.
    pub fn user_folder(&self, workspace: &Workspace) -> String {
        let (variable, below) = self.variable;
        match workspace.environment.get(variable) {
            Some(moved) => path::join(moved, below),
            None => path::join(&workspace.home, self.folder),
        }
    }

    pub fn user_file(&self, workspace: &Workspace) -> String {
        path::join(&self.user_folder(workspace), self.user_files[0])
    }

    /// Whether the agent's own search finds this file.
    pub fn finds(&self, workspace: &Workspace, file: &ScannedFile) -> bool {
        let (base, roots) = match file.root.scope {
            Scope::Folder(folder) => {
                (file.root.package.as_ref().unwrap_or(&workspace.folders[folder]), self.project_roots)
            }
            Scope::User => (&workspace.home, self.personal_roots),
        };
        file.found.own_folder().is_some()
            && roots.iter().any(|root| path::contains(&path::join(base, root), &file.found.location))
    }
}

/// Keeps the variables that move an agent's folder. The others may hold secrets, and a workspace is cached.
pub fn keep_folder_variables(workspace: &mut Workspace) {
    workspace.environment.retain(|name, value| {
        *value = path::normalize(value);
        // A relative value would point into the workspace.
        path::is_absolute(value) && AGENTS.iter().any(|agent| agent.variable.0 == name)
    });
}

/// How far a skill is switched on. A later variant is stricter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    On,
    ManualOnly,
    Off,
}

/// One settings file of one agent that says something about skills.
#[derive(Serialize, Deserialize)]
pub struct Layer {
    /// Its position in `AGENTS`.
    agent: usize,
    pub scope: Scope,
    /// The path as users know it.
    pub label: String,
    /// Each with its position in the file, since a later entry wins.
    levels: FxHashMap<Selected, (usize, Level)>,
    /// Skills that the model may not start, whatever another file says.
    denied: Vec<Selected>,
}

/// All that the agents' settings say about skills.
#[derive(Default, Serialize, Deserialize)]
pub struct AgentSettings {
    /// For each agent, lowest precedence first.
    layers: Vec<Layer>,
    pub problems: Vec<Problem>,
}

impl AgentSettings {
    pub(super) async fn read(tree: &mut Tree, disk: &Disk<'_, impl FileSystem>, workspace: &Workspace) -> Self {
        let mut files = Vec::new();
        for (position, agent) in AGENTS.iter().enumerate() {
            let user_folder = agent.user_folder(workspace);
            files.extend(agent.user_files.iter().map(|name| (position, Scope::User, path::join(&user_folder, name))));
            for (folder, top) in workspace.folders.iter().enumerate() {
                files.extend(
                    agent.workspace_files.iter().map(|name| (position, Scope::Folder(folder), path::join(top, name))),
                );
            }
        }
        tree.agent_files.ensure_cached(disk, files.iter().map(|(.., location)| location.as_str())).await;

        let mut settings = Self::default();
        for (agent, scope, location) in files {
            let Some(file) = tree.agent_files.get(&location).cloned() else { continue };
            let label = workspace.label(scope, &location);
            settings.problems.extend(file.fault.map(|fault| fault.at(&label, &location)));
            let mut layer = Layer { agent, scope, label, levels: FxHashMap::default(), denied: Vec::new() };
            for (order, switch) in file.switches.into_iter().enumerate() {
                if switch.format != AGENTS[agent].format {
                    continue;
                }
                let selected = match switch.selected {
                    Selected::Path(written) => {
                        Selected::Path(resolve(tree, disk, workspace, &location, &written).await)
                    }
                    name => name,
                };
                if switch.is_denial {
                    layer.denied.push(selected);
                } else {
                    layer.levels.insert(selected, (order, switch.level));
                }
            }
            if !layer.levels.is_empty() || !layer.denied.is_empty() {
                settings.layers.push(layer);
            }
        }
        settings
    }

    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// Each agent that has switched the skill off or made it manual, with the file that did so.
    pub fn restrictions(&self, workspace: &Workspace, file: &ScannedFile) -> Vec<(&'static Agent, Level, &Layer)> {
        // Claude Code knows a skill by its folder's name, and the others by its frontmatter's.
        let names = [file.name(), file.found.default_name()].map(|name| Selected::Name(name_key(name)));
        let paths = [file.found.real(), path::parent(file.found.real())].map(|real| Selected::Path(real.to_owned()));
        // A personal skill is used in every workspace folder, so any of them can switch it off.
        let views: Vec<Scope> = match file.root.scope {
            Scope::User if !workspace.folders.is_empty() => (0..workspace.folders.len()).map(Scope::Folder).collect(),
            scope => vec![scope],
        };
        let mut restrictions = Vec::new();
        for (position, agent) in AGENTS.iter().enumerate() {
            for view in &views {
                let applies =
                    |layer: &&Layer| layer.agent == position && (layer.scope.is_user() || layer.scope == *view);
                let mut layers = self.layers.iter().filter(applies).rev();
                let denial = layers.clone().find(|layer| names.iter().any(|name| layer.denied.contains(name)));
                let setting = layers.find_map(|layer| {
                    let (_, level) = names.iter().chain(&paths).filter_map(|key| layer.levels.get(key)).max()?;
                    Some((agent, *level, layer))
                });
                restrictions.extend(setting.filter(|(_, level, _)| *level != Level::On));
                restrictions.extend(denial.map(|layer| (agent, Level::ManualOnly, layer)));
            }
        }
        restrictions
    }
}

/// The real path of a skill as the settings file at `location` spells it.
async fn resolve(
    tree: &mut Tree,
    disk: &Disk<'_, impl FileSystem>,
    workspace: &Workspace,
    location: &str,
    written: &str,
) -> String {
    let written = path::normalize(written);
    let absolute = path::without_dots(&match written.strip_prefix("~/").or_else(|| written.strip_prefix("~\\")) {
        Some(rest) => path::normalize(&path::join(&workspace.home, rest)),
        None if path::is_absolute(&written) => written,
        None => path::join(path::parent(location), &written),
    });
    tree.targets.ensure_cached(disk, [absolute.as_str()].into_iter()).await;
    match tree.targets.get(&absolute) {
        Some(Target::Found { real, .. }) => real.clone(),
        _ => absolute,
    }
}
