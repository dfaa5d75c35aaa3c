//! The plugins and extensions that are installed and switched on in each agent, and the roots of their skills.

use std::collections::BTreeMap;

use knowhow_base::files::{FileSystem, Kind};
use knowhow_base::path;
use knowhow_base::problem::{FileProblem, Problem};
use knowhow_base::wording::one_line;
use knowhow_base::workspace::{Scope, Workspace};

use super::super::root::{Checkout, Plugin, Root, Vendor};
use super::super::rules::holds_skill_file;
use super::super::stat_cache::Disk;
use super::super::tree::Tree;
use super::plugin_file::{CLAUDE_RECORD, Install, Manifest, PluginFile};
use super::switches::invalid;
use super::table::{Agent, CLAUDE, CODEX, COPILOT, GEMINI};

const MAX_NAME_CHARS: usize = 80;
/// The folders in which each agent looks for a plugin's `plugin.json`, in order.
const CLAUDE_MANIFESTS: &[&str] = &[".claude-plugin"];
const COPILOT_MANIFESTS: &[&str] = &[".plugin", "", ".github/plugin", ".claude-plugin"];
const CODEX_MANIFESTS: &[&str] = &[".codex-plugin", ".claude-plugin", ".cursor-plugin", ""];

/// The roots of every plugin that is on, and the problems of the files that say which those are.
pub async fn find(
    tree: &mut Tree,
    disk: &Disk<'_, impl FileSystem>,
    workspace: &Workspace,
    checkouts: &[Checkout],
) -> (Vec<Root>, Vec<Problem>) {
    let mut search =
        Search { tree, disk, workspace, checkouts, projects: Vec::new(), roots: Vec::new(), problems: Vec::new() };
    if !workspace.without_personal {
        for folder in &workspace.folders {
            let real = search.tree.real_folder(disk, folder).await;
            search.projects.extend([folder.clone(), real]);
        }
        search.claude().await;
        search.copilot().await;
        search.codex().await;
        search.gemini().await;
    }
    (search.roots, search.problems)
}

struct Search<'a, 'd, F> {
    tree: &'a mut Tree,
    disk: &'a Disk<'d, F>,
    workspace: &'a Workspace,
    checkouts: &'a [Checkout],
    /// Each workspace folder, as it was opened and as it really is.
    projects: Vec<String>,
    roots: Vec<Root>,
    problems: Vec<Problem>,
}

/// What all of one agent's settings files say.
#[derive(Default)]
struct Settings {
    is_on: BTreeMap<String, bool>,
    /// These two come from the user's own files alone, since a clone's could name any private folder.
    installs: Vec<Install>,
    marketplaces: Vec<(String, String)>,
}

impl<F: FileSystem> Search<'_, '_, F> {
    /// `installed_plugins.json` names the live copy, and `enabledPlugins` must switch it on.
    async fn claude(&mut self) {
        let settings = self.settings(&CLAUDE).await;
        let plugins = path::join(&CLAUDE.user_folder(self.workspace), "plugins");
        let record = path::join(&plugins, CLAUDE_RECORD);
        let installs = self.read(Scope::User, &record).await.installs;
        for (id, _) in settings.is_on.iter().filter(|(_, is_on)| **is_on) {
            let copies = installs.iter().filter(|install| install.id == *id);
            let here = copies.filter(|install| install.project.as_ref().is_none_or(|project| self.is_in(project)));
            let Some(install) = here.min_by_key(|install| install.project.is_none()) else { continue };
            let (name, marketplace) = split_id(id);
            // The recorded path is that of another machine where `~/.claude` is mounted in a container.
            let cached =
                install.version.as_ref().map(|version| format!("{plugins}/cache/{marketplace}/{name}/{version}"));
            let Some(folder) = self.installed_folder(&record, install, cached).await else { continue };

            let mut manifest = self.manifest(&folder, CLAUDE_MANIFESTS, "plugin.json").await.manifest;
            // Plugins that share their marketplace's folder each have only the skills that its catalog gives them.
            let catalog = self.manifest(&folder, CLAUDE_MANIFESTS, "marketplace.json").await.entries;
            match catalog.into_iter().find(|entry| entry.name.as_deref() == Some(name) && !entry.skills.is_empty()) {
                Some(entry) => manifest.skills = entry.skills,
                None if !manifest.skills.is_empty() => manifest.skills.insert(0, "skills".to_owned()),
                None => {}
            }
            self.add(Vendor::Claude, name, folder, manifest).await;
        }
    }

    /// `config.json` records the copies. A plugin of a marketplace on this machine has none, and is used in place.
    async fn copilot(&mut self) {
        let Settings { mut is_on, installs, marketplaces } = self.settings(&COPILOT).await;
        for install in &installs {
            is_on.entry(install.id.clone()).or_insert(install.is_enabled);
        }
        let home = COPILOT.user_folder(self.workspace);
        for (id, _) in is_on.iter().filter(|(_, is_on)| **is_on) {
            let (name, marketplace) = split_id(id);
            let usual = inside(&home, &format!("installed-plugins/{marketplace}/{name}")).filter(|_| is_plain(id));
            let folder = if let Some(install) = installs.iter().find(|install| install.id == *id) {
                self.installed_folder(&path::join(&home, "config.json"), install, usual).await
            } else if let Some((_, top)) = marketplaces.iter().find(|(known, _)| known == marketplace) {
                let top = path::resolve(&home, top);
                let catalog = self.manifest(&top, COPILOT_MANIFESTS, "marketplace.json").await.entries;
                let entry = catalog.into_iter().find(|entry| entry.name.as_deref() == Some(name));
                entry.and_then(|entry| inside(&top, &entry.source?))
            } else {
                usual
            };
            let Some(folder) = folder else { continue };
            let manifest = self.manifest(&folder, COPILOT_MANIFESTS, "plugin.json").await.manifest;
            self.add(Vendor::Copilot, name, folder, manifest).await;
        }
    }

    /// `config.toml` lists the plugins. The live copy is `local`, or else the highest version in the cache.
    async fn codex(&mut self) {
        let settings = self.settings(&CODEX).await;
        let cache = path::join(&CODEX.user_folder(self.workspace), "plugins/cache");
        for (id, _) in settings.is_on.iter().filter(|(id, is_on)| **is_on && is_plain(id)) {
            let (name, marketplace) = split_id(id);
            let versions = format!("{cache}/{marketplace}/{name}");
            let Some(live) = self.subfolders(&versions).await.into_iter().max_by_key(|version| version_order(version))
            else {
                continue;
            };
            let folder = path::join(&versions, &live);
            let manifest = self.manifest(&folder, CODEX_MANIFESTS, "plugin.json").await.manifest;
            self.add(Vendor::Codex, name, folder, manifest).await;
        }
    }

    /// Every folder in `extensions` is on, unless `extension-enablement.json` switches it off for this workspace.
    async fn gemini(&mut self) {
        self.settings(&GEMINI).await;
        let extensions = path::join(&GEMINI.user_folder(self.workspace), "extensions");
        let enablement = self.read(Scope::User, &path::join(&extensions, "extension-enablement.json")).await;
        if enablement.fault.is_some() {
            return;
        }
        for folder_name in self.subfolders(&extensions).await {
            let copy = path::join(&extensions, &folder_name);
            let link =
                self.read(Scope::User, &path::join(&copy, ".gemini-extension-install.json")).await.manifest.source;
            let folder = link.map_or(copy.clone(), |source| path::resolve(&copy, &source));
            let file = self.read(Scope::User, &path::join(&folder, "gemini-extension.json")).await;
            let name = file.manifest.name.unwrap_or(folder_name);
            let rules = enablement.overrides.iter().find(|(extension, _)| *extension == name);
            if file.exists && file.fault.is_none() && rules.is_none_or(|(_, rules)| self.gemini_allows(rules)) {
                self.add(Vendor::Gemini, &name, folder, Manifest::default()).await;
            }
        }
    }

    /// The last rule that matches a workspace folder wins. One for the whole home folder is the user's for all projects.
    fn gemini_allows(&self, rules: &[String]) -> bool {
        let matches = |rule: &&String| {
            let pattern = rule.trim_start_matches('!');
            // Gemini puts a slash before a drive letter.
            let folder = pattern.strip_prefix('/').filter(|rest| path::is_windows(rest)).unwrap_or(pattern);
            let folder = path::normalize(folder.trim_end_matches('*'));
            if pattern.ends_with('*') {
                folder == self.workspace.home || self.projects.iter().any(|project| path::contains(&folder, project))
            } else {
                self.projects.contains(&folder)
            }
        };
        rules.iter().rfind(matches).is_none_or(|rule| !rule.starts_with('!'))
    }

    /// Adds the roots of one plugin: the folders that its manifest names, or else `skills`, or else its own `SKILL.md`.
    async fn add(&mut self, vendor: Vendor, installed_name: &str, folder: String, manifest: Manifest) {
        let named = manifest.skills.iter().map(|skills| skills.trim_end_matches("SKILL.md"));
        let mut locations: Vec<String> = named.filter_map(|skills| inside(&folder, skills)).collect();
        if locations.is_empty() {
            let skills = path::join(&folder, "skills");
            let is_one_skill = !self.tree.is_folder(self.disk, &skills).await
                && holds_skill_file(self.tree.list(self.disk, &folder).await);
            locations.push(if is_one_skill { folder.clone() } else { skills });
        }
        let name = one_line(manifest.name.as_deref().unwrap_or(installed_name), MAX_NAME_CHARS);
        let plugin = Plugin { name, folder, vendor };
        for location in locations {
            self.roots.push(Root {
                only_skill_files: true,
                plugin: Some(plugin.clone()),
                ..Root::new(location, Scope::User)
            });
        }
    }

    /// Merges an agent's settings files. A later file wins, but no workspace folder's over another's "off".
    async fn settings(&mut self, agent: &Agent) -> Settings {
        let mut settings = Settings::default();
        let mut by_folder: BTreeMap<(String, Scope), bool> = BTreeMap::new();
        for (scope, location) in agent.settings_files(self.workspace, self.checkouts) {
            let file = self.read(scope, &location).await;
            if scope.is_user() {
                settings.is_on.extend(file.switches);
                settings.installs.extend(file.installs);
                settings.marketplaces.extend(file.marketplaces);
            } else {
                by_folder.extend(file.switches.into_iter().map(|(id, is_on)| ((id, scope), is_on)));
            }
        }
        let (on, off): (Vec<_>, Vec<_>) = by_folder.into_iter().partition(|(_, is_on)| *is_on);
        settings.is_on.extend(on.into_iter().chain(off).map(|((id, _), is_on)| (id, is_on)));
        settings
    }

    /// The folder that a record names, or else the `usual` one. It is a problem if neither exists.
    async fn installed_folder(&mut self, record: &str, install: &Install, usual: Option<String>) -> Option<String> {
        let recorded = install.folder.as_ref().map(|folder| match folder.strip_prefix("~/") {
            Some(below_home) => path::join(&self.workspace.home, below_home),
            None => path::resolve(path::parent(record), folder),
        });
        for folder in recorded.into_iter().chain(usual) {
            if self.tree.is_folder(self.disk, &folder).await {
                return Some(folder);
            }
        }
        let id = one_line(&install.id, MAX_NAME_CHARS);
        self.report(
            Scope::User,
            record,
            &invalid(format!("The folder of the plugin {id} is missing. Install it again.")),
        );
        None
    }

    /// The first file of this name in one of the `places` under `top`.
    async fn manifest(&mut self, top: &str, places: &[&str], name: &str) -> PluginFile {
        for place in places {
            let file = self.read(Scope::User, &path::join(&path::join(top, place), name)).await;
            if file.exists {
                return file;
            }
        }
        PluginFile::default()
    }

    async fn read(&mut self, scope: Scope, location: &str) -> PluginFile {
        let Some(file) = self.tree.plugin_files.ask(self.disk, location).await.cloned() else {
            return PluginFile::default();
        };
        if let Some(fault) = &file.fault {
            let message = format!("{} Skills of the plugins that depend on it may be left out.", fault.message);
            self.report(scope, location, &FileProblem { message, ..fault.clone() });
        }
        file
    }

    async fn subfolders(&mut self, folder: &str) -> Vec<String> {
        let entries = self.tree.list(self.disk, folder).await.iter();
        let folders = entries.filter(|entry| entry.kind != Kind::File && !path::is_hidden(&entry.name));
        folders.map(|entry| entry.name.clone()).collect()
    }

    /// Whether the workspace lies in `project`, or is a worktree or submodule of it.
    fn is_in(&self, project: &str) -> bool {
        let project = path::normalize(project);
        let tops = self.checkouts.iter().map(|checkout| &checkout.top);
        self.projects.iter().chain(tops).any(|folder| path::contains(&project, folder))
    }

    fn report(&mut self, scope: Scope, location: &str, fault: &FileProblem) {
        self.problems.push(fault.at(&self.workspace.label(scope, location), location));
    }
}

/// The name and the marketplace in `NAME@MARKETPLACE`.
fn split_id(id: &str) -> (&str, &str) {
    id.rsplit_once('@').unwrap_or((id, ""))
}

/// Whether an id's parts can stand as folders' names. A clone's settings could otherwise lead anywhere.
fn is_plain(id: &str) -> bool {
    let (name, marketplace) = split_id(id);
    [name, marketplace].iter().all(|part| !part.is_empty() && !part.starts_with('.') && !part.contains(['/', '\\']))
}

/// The path that `relative` spells from `top`, unless it leads out of there.
fn inside(top: &str, relative: &str) -> Option<String> {
    Some(path::normalize(&path::resolve(top, &relative.replace('\\', "/"))))
        .filter(|location| path::contains(top, location))
}

/// Orders versions as Codex does: `local` is the highest, and a release is higher than its previews.
fn version_order(version: &str) -> (bool, Option<Vec<u64>>, bool, String) {
    let release = version.split(['-', '+']).next().unwrap_or(version);
    let numbers = release.split('.').map(|number| number.parse().ok()).collect();
    (version == "local", numbers, !version[release.len()..].starts_with('-'), version.to_owned())
}
