//! All that a walk asked the file system, remembered so that the walk is repeated only when an answer changes.

use knowhow_base::files::{Entry, FileSystem, Kind};
use knowhow_base::path;
use serde::{Deserialize, Serialize};

use super::agents::plugin_file::PluginFile;
use super::agents::switches::{InvocationPolicy, SwitchFile};
use super::git_files::{GitFolder, TrackedPaths};
use super::queries::{Listing, Target, TextFile};
use super::rules::{holds_skill_file, may_hold_skills};
use super::stat_cache::{Disk, StatCache};

/// The remembered answers, in one cache for each kind of question.
#[derive(Default, Serialize, Deserialize)]
pub struct Tree {
    pub listings: StatCache<Listing>,
    pub targets: StatCache<Target>,
    pub text_files: StatCache<TextFile>,
    pub switch_files: StatCache<SwitchFile>,
    pub plugin_files: StatCache<PluginFile>,
    pub invocation_policies: StatCache<InvocationPolicy>,
    pub git_folders: StatCache<GitFolder>,
    pub tracked_paths: StatCache<TrackedPaths>,
}

/// An array of the results of `$call` for each cache of a tree. The caches' types differ, so no loop can do this.
macro_rules! for_each_cache {
    ($tree:expr, $cache:ident => $call:expr) => {
        for_each_cache!($tree, $cache => $call; listings targets text_files switch_files plugin_files
            invocation_policies git_folders tracked_paths)
    };
    ($tree:expr, $cache:ident => $call:expr; $($field:ident)+) => {
        [$({ let $cache = &mut $tree.$field; $call }),+]
    };
}

impl Tree {
    /// Brings every remembered answer up to date, and tells whether any of them is different.
    pub async fn revalidate(&mut self, disk: &Disk<'_, impl FileSystem>) -> bool {
        for_each_cache!(self, cache => cache.revalidate(disk).await).contains(&true)
    }

    /// Starts a walk, after which `sweep` forgets the answers that it did not use.
    pub fn start_pass(&mut self) {
        for_each_cache!(self, cache => cache.start_pass());
    }

    pub fn sweep(&mut self) {
        for_each_cache!(self, cache => cache.sweep(|_| ()));
    }

    pub fn take_unsaved(&mut self) -> bool {
        for_each_cache!(self, cache => cache.take_unsaved()).contains(&true)
    }

    /// The real path of a folder, or the path as given if it leads to none.
    pub async fn real_folder(&mut self, disk: &Disk<'_, impl FileSystem>, folder: &str) -> String {
        self.targets.ask(disk, folder).await.and_then(Target::folder).unwrap_or(folder).to_owned()
    }

    pub async fn is_folder(&mut self, disk: &Disk<'_, impl FileSystem>, location: &str) -> bool {
        self.targets.ask(disk, location).await.and_then(Target::folder).is_some()
    }

    /// The text of a small file: empty if there is none, and `None` if it cannot be read.
    pub async fn text(&mut self, disk: &Disk<'_, impl FileSystem>, file: &str) -> Option<&str> {
        self.text_files.ask(disk, file).await?.0.as_deref().ok()
    }

    /// The entries of a folder, which is listed now if need be. None if there is no such folder.
    pub async fn list(&mut self, disk: &Disk<'_, impl FileSystem>, folder: &str) -> &[Entry] {
        if !self.is_folder(disk, folder).await {
            return &[];
        }
        self.listings.ask(disk, folder).await.map_or(&[], Listing::entries)
    }

    /// The entries of a folder that has been listed.
    pub fn entries(&self, folder: &str) -> &[Entry] {
        self.listings.get(folder).map_or(&[], Listing::entries)
    }

    /// Lists the folders, and resolves the links in them.
    pub async fn list_folders(&mut self, disk: &Disk<'_, impl FileSystem>, folders: &[&str]) {
        self.listings.ensure_cached(disk, folders.iter().copied()).await;
        let links = folders.iter().flat_map(|folder| {
            let links = self.entries(folder).iter().filter(|entry| entry.kind == Kind::Link);
            links.map(|link| path::join(folder, &link.name))
        });
        let links: Vec<String> = links.collect();
        self.targets.ensure_cached(disk, links.iter().map(String::as_str)).await;
    }

    /// Whether a listed folder, or a direct child of it, holds a `SKILL.md`.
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
