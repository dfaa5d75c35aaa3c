//! Finding skill files, and noticing changes to them without a file watcher.
//!
//! Every answer from the file system is remembered with its path's stat. A refresh stats those paths, asks again
//! about the few that changed, and repeats only the steps that depend on an answer that came out different.

mod contents;
mod found;
mod memo;
mod packages;
mod probes;
mod reach;
mod roots;
pub mod rules;
mod strays;
mod tree;
mod walk;

use knowhow_base::files::FileSystem;
use knowhow_base::path;
use knowhow_base::problem::{Code, Fault, Problem};
use knowhow_base::wording::thousands;
use knowhow_base::workspace::Workspace;
use knowhow_rank::Index;
use serde::{Deserialize, Serialize};

pub use self::contents::{Content, Contents, examine};
pub use self::found::{Found, Shape, Walked};
pub use self::memo::Disk;
use self::memo::Memo;
use self::packages::{MAX_SEARCHED_FOLDERS, PackageSearch};
use self::probes::Settings;
pub use self::roots::Root;
pub use self::strays::Suggestion;
use self::tree::Tree;
use crate::config::{CONFIG_FILE, Config, Configs, Owner};

#[derive(Default, Serialize, Deserialize)]
pub struct Scan {
    pub workspace: Workspace,
    pub walked: Walked,
    pub contents: Contents,
    config_files: Memo<Settings>,
    packages: PackageSearch,
    tree: Tree,
    #[serde(skip)]
    pub configs: Configs,
}

impl Scan {
    /// Tells whether anything that the library is built from is different.
    pub async fn update(
        &mut self,
        disk: &Disk<'_, impl FileSystem>,
        index: &mut Index,
        workspace: Workspace,
        search_packages: bool,
    ) -> bool {
        let moved = workspace != self.workspace;
        self.workspace = workspace;

        let repackaged =
            (search_packages || moved) && self.packages.update(disk, &self.workspace.folders, !moved).await;
        let reconfigured = self.config_files.revalidate(disk).await || moved;
        if reconfigured {
            self.read_configs(disk).await;
        }
        let reshaped = self.tree.listings.revalidate(disk).await | self.tree.targets.revalidate(disk).await;

        let must_walk = reconfigured || repackaged || reshaped;
        if must_walk {
            self.walk(disk).await;
        }
        self.contents.update(disk, index, must_walk.then_some(&self.walked.found)).await || must_walk
    }

    /// Parsed configuration is not part of a snapshot.
    pub fn parse_configs(&mut self) {
        let mut configs = Configs::default();
        for (folder, file) in self.config_locations() {
            let config = match self.config_files.get(&file) {
                Some(Settings(Ok(text))) => {
                    Config::parse(text, if folder.is_some() { Owner::Workspace } else { Owner::User })
                }
                Some(Settings(Err(fault))) => Config::broken(fault.clone()),
                None => Config::default(),
            };
            match folder {
                Some(_) => configs.folders.push(config),
                None => configs.user = config,
            }
        }
        self.configs = configs;
    }

    pub fn config_problems(&self) -> Vec<Problem> {
        let configs = self.configs.folders.iter().chain([&self.configs.user]);
        let faults = self.config_locations().zip(configs).flat_map(|((folder, file), config)| {
            config.faults.iter().map(move |fault| fault.at(&self.workspace.label(folder, &file), &file))
        });
        faults.collect()
    }

    /// Those of the search itself, as opposed to those in a file.
    pub fn search_problems(&self) -> impl Iterator<Item = Problem> {
        let gave_up = self.workspace.folders.iter().zip(&self.packages.finds).filter(|(_, finds)| finds.gave_up);
        let gave_up = gave_up.map(|(top, _)| {
            let limit = thousands(MAX_SEARCHED_FOLDERS);
            let message = format!("The search for package roots stopped at the limit of {limit} folders.");
            Fault::new(Code::TooMany, message).at(path::file_name(top), top)
        });
        self.walked.problems.iter().cloned().chain(gave_up)
    }

    /// Whether it has learned anything since it was last asked, even if no answer came out different.
    pub fn take_unsaved(&mut self) -> bool {
        self.contents.take_unsaved()
            | self.config_files.take_unsaved()
            | self.packages.take_unsaved()
            | self.tree.listings.take_unsaved()
            | self.tree.targets.take_unsaved()
    }

    /// Each workspace folder's file, then the user's.
    pub fn config_locations(&self) -> impl Iterator<Item = (Option<usize>, String)> {
        let folders = self.workspace.folders.iter().enumerate();
        let files = folders.map(|(folder, top)| (Some(folder), path::join(top, CONFIG_FILE)));
        files.chain([(None, self.workspace.user_config.clone())])
    }

    async fn read_configs(&mut self, disk: &Disk<'_, impl FileSystem>) {
        self.config_files.start_pass();
        let files: Vec<String> = self.config_locations().map(|(_, file)| file).collect();
        self.config_files.learn(disk, files.iter().map(String::as_str)).await;
        self.parse_configs();
        self.config_files.sweep(|_| ());
    }

    async fn walk(&mut self, disk: &Disk<'_, impl FileSystem>) {
        self.tree.listings.start_pass();
        self.tree.targets.start_pass();
        let roots = roots::find(&mut self.tree, disk, &self.workspace, &self.configs, &self.packages.finds).await;
        self.walked = walk::walk(&mut self.tree, disk, &self.workspace, roots).await;
        self.tree.listings.sweep(|_| ());
        self.tree.targets.sweep(|_| ());
    }
}
