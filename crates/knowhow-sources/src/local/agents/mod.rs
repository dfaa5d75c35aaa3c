//! The skills that the user switched off in their coding agents' own settings.

mod formats;
mod table;

use knowhow_base::files::FileSystem;
use knowhow_base::path;
use knowhow_base::problem::Problem;
use knowhow_base::workspace::{Scope, Workspace};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(super) use self::formats::AgentFile;
pub use self::formats::{InvocationPolicy, Level};
use self::formats::{Selected, name_key};
pub use self::table::{
    AGENTS, ANTIGRAVITY, Agent, CLAUDE, CODEX, COPILOT, CURSOR, GEMINI, OPENCODE, keep_folder_variables,
};
use super::probes::Target;
use super::skill_files::ScannedFile;
use super::stat_cache::Disk;
use super::tree::Tree;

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
        for (position, agent) in AGENTS.into_iter().enumerate() {
            let user_folder = agent.user_folder(workspace);
            files.extend(agent.user_files.iter().map(|name| (position, Scope::User, path::join(&user_folder, name))));
            for (folder, top) in workspace.folders.iter().enumerate() {
                files.extend(
                    agent.workspace_files.iter().map(|name| (position, Scope::Folder(folder), path::join(top, name))),
                );
            }
        }
        files.retain(|(_, scope, _)| !(scope.is_user() && workspace.without_personal));
        tree.agent_files.ensure_cached(disk, files.iter().map(|(.., location)| location.as_str())).await;

        let mut settings = Self::default();
        for (agent, scope, location) in files {
            let Some(file) = tree.agent_files.get(&location).cloned() else { continue };
            let label = workspace.label(scope, &location);
            settings.problems.extend(file.fault.map(|fault| fault.at(&label, &location)));
            let mut layer = Layer { agent, scope, label, levels: FxHashMap::default(), denied: Vec::new() };
            for (order, switch) in file.switches.into_iter().enumerate() {
                if Some(switch.format) != AGENTS[agent].format {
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
        for (position, agent) in AGENTS.into_iter().enumerate() {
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
