//! All that a walk asked the file system, remembered so that the walk is repeated only when an answer changes.

use knowhow_base::files::{Entry, FileSystem, Kind};
use knowhow_base::path;
use serde::{Deserialize, Serialize};

use super::agents::{AgentFile, InvocationPolicy};
use super::git::{GitFolder, TrackedLinks};
use super::memo::{Disk, Memo};
use super::probes::{Listing, Settings, Target};
use super::rules::{holds_skill_file, may_hold_skills};

/// The remembered answers, one memo for each kind of question.
#[derive(Default, Serialize, Deserialize)]
pub struct Tree {
    pub listings: Memo<Listing>,
    pub targets: Memo<Target>,
    pub config_files: Memo<Settings>,
    pub agent_files: Memo<AgentFile>,
    pub invocation_policies: Memo<InvocationPolicy>,
    pub ignore_files: Memo<Settings>,
    pub git_folders: Memo<GitFolder>,
    pub tracked_links: Memo<TrackedLinks>,
}

/// An array of the results of `$call` for each memo of a tree. The memos' types differ, so no loop can do this.
macro_rules! for_each_memo {
    ($tree:expr, $memo:ident => $call:expr) => {
        for_each_memo!($tree, $memo => $call; listings targets config_files agent_files invocation_policies
            ignore_files git_folders tracked_links)
    };
    ($tree:expr, $memo:ident => $call:expr; $($field:ident)+) => {
        [$({ let $memo = &mut $tree.$field; $call }),+]
    };
}

impl Tree {
    /// Brings every remembered answer up to date, and tells whether any of them is different.
    pub async fn revalidate(&mut self, disk: &Disk<'_, impl FileSystem>) -> bool {
        for_each_memo!(self, memo => memo.revalidate(disk).await).contains(&true)
    }

    /// Starts a walk, after which `sweep` forgets the answers that it did not use.
    pub fn start_pass(&mut self) {
        for_each_memo!(self, memo => memo.start_pass());
    }

    pub fn sweep(&mut self) {
        for_each_memo!(self, memo => memo.sweep(|_| ()));
    }

    pub fn take_unsaved(&mut self) -> bool {
        for_each_memo!(self, memo => memo.take_unsaved()).contains(&true)
    }

    /// The real path of a folder, or the path as given if it leads to none.
    pub async fn real_folder(&mut self, disk: &Disk<'_, impl FileSystem>, folder: &str) -> String {
        self.targets.learn(disk, [folder].into_iter()).await;
        self.targets.get(folder).and_then(Target::folder).unwrap_or(folder).to_owned()
    }

    pub fn entries(&self, folder: &str) -> &[Entry] {
        self.listings.get(folder).map_or(&[], Listing::entries)
    }

    /// Lists the folders, and resolves the links in them.
    pub async fn learn_folders(&mut self, disk: &Disk<'_, impl FileSystem>, folders: &[&str]) {
        self.listings.learn(disk, folders.iter().copied()).await;
        let links = folders.iter().flat_map(|folder| {
            let links = self.entries(folder).iter().filter(|entry| entry.kind == Kind::Link);
            links.map(|link| path::join(folder, &link.name))
        });
        let links: Vec<String> = links.collect();
        self.targets.learn(disk, links.iter().map(String::as_str)).await;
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
        self.listings.learn(disk, children.iter().map(String::as_str)).await;
        children.iter().any(|child| holds_skill_file(self.entries(child)))
    }
}
