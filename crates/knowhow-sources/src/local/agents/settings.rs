//! The skills that the user switched off in their coding agents' own settings.

use knowhow_base::files::FileSystem;
use knowhow_base::path;
use knowhow_base::problem::Problem;
use knowhow_base::workspace::{Scope, Workspace};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::super::queries::Target;
use super::super::root::{Checkout, Vendor};
use super::super::scanned_file::ScannedFile;
use super::super::stat_cache::Disk;
use super::super::tree::Tree;
use super::switches::{Level, Selected, name_key};
use super::table::{AGENTS, Agent};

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
    pub(crate) async fn read(
        tree: &mut Tree,
        disk: &Disk<'_, impl FileSystem>,
        workspace: &Workspace,
        checkouts: &[Checkout],
    ) -> Self {
        let mut files = Vec::new();
        for (position, agent) in AGENTS.into_iter().enumerate() {
            files.extend(
                agent.settings_files(workspace, checkouts).into_iter().map(|(scope, file)| (position, scope, file)),
            );
        }
        tree.switch_files.ensure_cached(disk, files.iter().map(|(.., location)| location.as_str())).await;

        let mut settings = Self::default();
        for (agent, scope, location) in files {
            let Some(file) = tree.switch_files.get(&location).cloned() else { continue };
            let label = workspace.label(scope, &location);
            settings.problems.extend(file.fault.map(|fault| fault.at(&label, &location)));
            let mut layer = Layer { agent, scope, label, levels: FxHashMap::default(), denied: Vec::new() };
            for (order, switch) in file.switches.into_iter().enumerate() {
                if Some(switch.vendor) != AGENTS[agent].vendor {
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
        let bare_names = [file.name(), file.found.default_name()];
        let mut names = bare_names.map(|name| Selected::Name(name_key(name))).to_vec();
        if let Some(plugin) = file.root.plugin() {
            let in_plugin = bare_names.into_iter().chain(["*"]);
            names.extend(in_plugin.map(|name| Selected::Name(name_key(&format!("{}:{name}", plugin.name)))));
        }
        let paths = [file.found.real(), path::parent(file.found.real())].map(|real| Selected::Path(real.to_owned()));
        // A personal skill is used in every workspace folder, so any of them can switch it off.
        let views: Vec<Scope> = match file.root.scope {
            Scope::User if !workspace.folders.is_empty() => (0..workspace.folders.len()).map(Scope::Folder).collect(),
            scope => vec![scope],
        };
        let mut restrictions = Vec::new();
        for (position, agent) in AGENTS.into_iter().enumerate() {
            // To Claude Code, a bare name never means a plugin's skill.
            let is_namespaced = file.root.plugin().is_some() && agent.vendor == Some(Vendor::Claude);
            let names = if is_namespaced { &names[bare_names.len()..] } else { &names };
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
    let absolute = match written.strip_prefix("~/").or_else(|| written.strip_prefix("~\\")) {
        Some(rest) => path::normalize(&path::resolve(&workspace.home, rest)),
        None => path::resolve(path::parent(location), written),
    };
    match tree.targets.ask(disk, &absolute).await {
        Some(Target::Found { real, .. }) => real.clone(),
        _ => absolute,
    }
}
