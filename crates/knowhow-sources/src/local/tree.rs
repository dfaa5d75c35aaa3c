//! All that a walk asked the file system, remembered so that the walk is repeated only when an answer changes.

use knowhow_base::files::{Entry, FileSystem, Kind};
use knowhow_base::path;
use serde::{Deserialize, Serialize};

use super::agents::{AgentFile, InvocationPolicy};
use super::git::{GitFolder, TrackedLinks};
use super::probes::{Listing, Settings, Target};
use super::rules::{holds_skill_file, may_hold_skills};
use super::stat_cache::{Disk, StatCache};

/// The remembered answers, one memo for each kind of question.
#[derive(Default, Serialize, Deserialize)]
pub struct Tree {
    pub listings: StatCache<Listing>,
    pub targets: StatCache<Target>,
    pub config_files: StatCache<Settings>,
    pub agent_files: StatCache<AgentFile>,
    pub invocation_policies: StatCache<InvocationPolicy>,
    pub ignore_files: StatCache<Settings>,
    pub git_folders: StatCache<GitFolder>,
    pub tracked_links: StatCache<TrackedLinks>,
}

/// An array of the results of `$call` for each memo of a tree. The memos' types differ, so no loop can do this.
macro_rules! for_each_memo {
    ($tree:expr, $stat_cache:ident => $call:expr) => {
        for_each_memo!($tree, $stat_cache => $call; listings targets config_files agent_files invocation_policies
            ignore_files git_folders tracked_links)
    };
    ($tree:expr, $stat_cache:ident => $call:expr; $($field:ident)+) => {
        [$({ let $stat_cache = &mut $tree.$field; $call }),+]
    };
}

impl Tree {
    /// Brings every remembered answer up to date, and tells whether any of them is different.
    pub async fn revalidate(&mut self, disk: &Disk<'_, impl FileSystem>) -> bool {
        for_each_memo!(self, stat_cache => stat_cache.revalidate(disk).await).contains(&true)
    }

    /// Starts a walk, after which `sweep` forgets the answers that it did not use.
    pub fn start_pass(&mut self) {
        for_each_memo!(self, stat_cache => stat_cache.start_pass());
    }

    pub fn sweep(&mut self) {
        for_each_memo!(self, stat_cache => stat_cache.sweep(|_| ()));
    }

    pub fn take_unsaved(&mut self) -> bool {
        for_each_memo!(self, stat_cache => stat_cache.take_unsaved()).contains(&true)
    }

    /// The real path of a folder, or the path as given if it leads to none.
    pub async fn real_folder(&mut self, disk: &Disk<'_, impl FileSystem>, folder: &str) -> String {
        self.targets.ensure_cached(disk, [folder].into_iter()).await;
        self.targets.get(folder).and_then(Target::folder).unwrap_or(folder).to_owned()
    }

    pub fn entries(&self, folder: &str) -> &[Entry] {
        self.listings.get(folder).map_or(&[], Listing::entries)
    }

    /// Lists the folders, and resolves the links in them.
    pub async fn learn_folders(&mut self, disk: &Disk<'_, impl FileSystem>, folders: &[&str]) {
        self.listings.ensure_cached(disk, folders.iter().copied()).await;
        let links = folders.iter().flat_map(|folder| {
            let links = self.entries(folder).iter().filter(|entry| entry.kind == Kind::Link);
            links.map(|link| path::join(folder, &link.name))
        });
        let links: Vec<String> = links.collect();
        self.targets.ensure_cached(disk, links.iter().map(String::as_str)).await;
    }

    /// Whether a learned folder, or a direct child of it, holds a `SKILL.md`.
    pub async fn has_skill_near(&mut self, disk: &Disk<'_, impl FileSystem>, folder: &str) -> bool {
        if holds_skill_file(self.entries(folder)) {
            return true;
        }
        let child = |entry: &Entry| {
            let child = path::join(folder, &entry.name);
            match entry.kind {
                Kind::Link => self.targets.get(&child)?.folder().map(str::to_owned),
                kind => (kind == Kind::Folder).then_some(child),
            }
        };
        let searched = self.entries(folder).iter().filter(|entry| may_hold_skills(&entry.name, false));
        let children: Vec<String> = searched.filter_map(child).collect();
        self.listings.ensure_cached(disk, children.iter().map(String::as_str)).await;
        children.iter().any(|child| holds_skill_file(self.entries(child)))
    }
}
