//! The scan: all that is known about the skills on disk, and the order of the steps that bring it up to date.

use knowhow_base::files::FileSystem;
use knowhow_base::path;
use knowhow_base::problem::{Code, FileProblem, Problem};
use knowhow_base::wording::thousands;
use knowhow_base::workspace::Workspace;
use knowhow_rank::Index;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::agents::plugins;
use super::agents::settings::AgentSettings;
use super::agents::table::keep_folder_variables;
use super::contents::Contents;
use super::found::WalkResult;
use super::packages::{MAX_SEARCHED_FOLDERS, PackageSearch};
use super::root::Checkout;
use super::stat_cache::Disk;
use super::tree::Tree;
use super::{checkouts, roots, walk};
use crate::config::Configs;

/// All that is known about a workspace's skills and settings on disk. A snapshot holds it as it is.
#[derive(Default, Serialize, Deserialize)]
pub struct Scan {
    pub workspace: Workspace,
    pub configs: Configs,
    pub agents: AgentSettings,
    pub walked: WalkResult,
    pub(super) contents: Contents,
    /// The result of `find_backups`, which is too slow for every message. Renewed with any change to the files.
    pub(super) backups: FxHashMap<usize, String>,
    pub(super) checkouts: Vec<Checkout>,
    /// The `knowhow.json` files that are links which may not or cannot be followed.
    pub(super) refused_configs: Vec<(String, FileProblem)>,
    /// A hash of what `configs` was parsed from.
    pub(super) configs_digest: u64,
    plugin_problems: Vec<Problem>,
    pub(super) packages: PackageSearch,
    pub(super) tree: Tree,
    /// It has walked since its snapshot was taken.
    #[serde(skip)]
    has_walked: bool,
}

impl Scan {
    /// Brings the scan up to date, and tells whether anything that the library is built from is different.
    pub async fn update(
        &mut self,
        disk: &Disk<'_, impl FileSystem>,
        index: &mut Index,
        mut workspace: Workspace,
        search_packages: bool,
    ) -> bool {
        keep_folder_variables(&mut workspace);
        let workspace_changed = workspace != self.workspace;
        self.workspace = workspace;

        let packages_changed = (search_packages || workspace_changed)
            && self.packages.update(disk, &self.workspace, workspace_changed).await;
        let must_walk = self.tree.revalidate(disk).await || workspace_changed || packages_changed;
        if must_walk {
            self.walk(disk).await;
        }
        let is_changed = self.contents.update(disk, index, &self.walked.found, must_walk).await || must_walk;
        if is_changed {
            self.backups = self.find_backups();
        }
        is_changed
    }

    /// The problems of the search itself, as opposed to those in a skill's file.
    pub fn search_problems(&self) -> impl Iterator<Item = Problem> {
        let gave_up = self.workspace.folders.iter().zip(&self.packages.results).filter(|(_, search)| search.gave_up);
        let gave_up = gave_up.map(|(top, _)| {
            let limit = thousands(MAX_SEARCHED_FOLDERS);
            let message = format!("The search for package roots stopped at the limit of {limit} folders.");
            FileProblem::new(Code::TooMany, message).at(path::file_name(top), top)
        });
        self.walked.problems.iter().chain(&self.plugin_problems).cloned().chain(gave_up)
    }

    /// Whether it has learned enough since it was last asked for a new snapshot to be worth saving.
    pub fn take_unsaved(&mut self) -> bool {
        std::mem::take(&mut self.has_walked)
            | self.contents.take_unsaved()
            | self.packages.take_unsaved()
            | self.tree.take_unsaved()
    }

    async fn walk(&mut self, disk: &Disk<'_, impl FileSystem>) {
        self.has_walked = true;
        self.tree.start_pass();
        self.checkouts = checkouts::find(&mut self.tree, disk, &self.workspace).await;
        self.read_configs(disk).await;
        let Self { tree, workspace, configs, checkouts, packages, .. } = self;
        self.agents = AgentSettings::read(tree, disk, workspace, checkouts).await;
        let mut roots = roots::find(tree, disk, workspace, configs, checkouts, &packages.results).await;
        let (plugin_roots, mut problems) = plugins::find(tree, disk, workspace, checkouts).await;
        roots.extend(plugin_roots);
        // One slip in a settings file is one problem.
        problems.retain(|problem| self.agents.problems.iter().all(|known| known.location != problem.location));
        self.plugin_problems = problems;
        self.walked = walk::walk(tree, disk, workspace, roots).await;
        tree.sweep();
    }
}
