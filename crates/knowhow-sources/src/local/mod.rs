//! Finding skill files, and noticing changes to them without a file watcher.
//!
//! Every answer from the file system is remembered with its path's stat. A refresh stats those paths, asks again
//! about the few that changed, and repeats only the steps that depend on an answer that came out different.

pub mod agents;
mod backups;
mod config_files;
mod contents;
mod found;
mod git;
mod link_policy;
mod packages;
mod probes;
mod roots;
pub mod rules;
mod skill_files;
mod stat_cache;
mod suggestions;
mod tree;
mod walk;

use knowhow_base::files::FileSystem;
use knowhow_base::path;
use knowhow_base::problem::{Code, FileProblem, Problem};
use knowhow_base::wording::thousands;
use knowhow_base::workspace::{Scope, Workspace};
use knowhow_rank::Index;
use serde::{Deserialize, Serialize};

use self::agents::AgentSettings;
pub use self::contents::{Content, Contents, Unloaded, examine};
pub use self::found::{FoundFile, Layout, WalkResult};
pub use self::link_policy::Access;
use self::packages::{MAX_SEARCHED_FOLDERS, PackageSearch};
pub use self::roots::Root;
pub use self::skill_files::{ScannedFile, SkillFiles};
pub use self::stat_cache::Disk;
pub use self::suggestions::Suggestion;
use self::tree::Tree;
use crate::config::Configs;

#[derive(Default, Serialize, Deserialize)]
pub struct Scan {
    pub workspace: Workspace,
    pub walked: WalkResult,
    pub contents: Contents,
    pub agents: AgentSettings,
    /// The `knowhow.json` files that are links which may not or cannot be followed, by their workspace folder.
    refused_configs: Vec<(Scope, FileProblem)>,
    packages: PackageSearch,
    tree: Tree,
    pub configs: Configs,
    /// A hash of what `configs` was parsed from.
    configs_digest: u64,
}

impl Scan {
    /// Tells whether anything that the library is built from is different.
    pub async fn update(
        &mut self,
        disk: &Disk<'_, impl FileSystem>,
        index: &mut Index,
        mut workspace: Workspace,
        search_packages: bool,
    ) -> bool {
        agents::keep_folder_variables(&mut workspace);
        let moved = workspace != self.workspace;
        self.workspace = workspace;

        let repackaged =
            (search_packages || moved) && self.packages.update(disk, &self.workspace.folders, !moved).await;
        let must_walk = self.tree.revalidate(disk).await || moved || repackaged;
        if must_walk {
            self.walk(disk).await;
        }
        self.contents.update(disk, index, &self.walked.found, must_walk).await || must_walk
    }

    /// Those of the search itself, as opposed to those in a file.
    pub fn search_problems(&self) -> impl Iterator<Item = Problem> {
        let gave_up = self.workspace.folders.iter().zip(&self.packages.finds).filter(|(_, finds)| finds.gave_up);
        let gave_up = gave_up.map(|(top, _)| {
            let limit = thousands(MAX_SEARCHED_FOLDERS);
            let message = format!("The search for package roots stopped at the limit of {limit} folders.");
            FileProblem::new(Code::TooMany, message).at(path::file_name(top), top)
        });
        self.walked.problems.iter().cloned().chain(gave_up)
    }

    /// Whether it has learned anything since it was last asked, even if no answer came out different.
    pub fn take_unsaved(&mut self) -> bool {
        self.contents.take_unsaved() | self.packages.take_unsaved() | self.tree.take_unsaved()
    }

    async fn walk(&mut self, disk: &Disk<'_, impl FileSystem>) {
        self.tree.start_pass();
        self.read_configs(disk).await;
        self.agents = AgentSettings::read(&mut self.tree, disk, &self.workspace).await;
        let roots = roots::find(&mut self.tree, disk, &self.workspace, &self.configs, &self.packages.finds).await;
        self.walked = walk::walk(&mut self.tree, disk, &self.workspace, roots).await;
        self.tree.sweep();
    }
}
