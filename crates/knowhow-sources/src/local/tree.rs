//! What is known of the folders and links under the roots.

use knowhow_base::files::{Entry, FileSystem, Kind};
use knowhow_base::path;
use serde::{Deserialize, Serialize};

use super::memo::{Disk, Memo};
use super::probes::{Listing, Target};
use super::rules::holds_skill_file;

#[derive(Default, Serialize, Deserialize)]
pub struct Tree {
    pub listings: Memo<Listing>,
    pub targets: Memo<Target>,
}

impl Tree {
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
        let children: Vec<String> = self.entries(folder).iter().filter_map(child).collect();
        self.listings.learn(disk, children.iter().map(String::as_str)).await;
        children.iter().any(|child| holds_skill_file(self.entries(child)))
    }
}
