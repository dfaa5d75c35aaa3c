//! What Git's own files say about a path: whether a link was committed, and whether a file is ignored.

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use knowhow_base::files::{FileSystem, Kind, Stat, read_files};
use knowhow_base::path;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::probes::Settings;
use super::stat_cache::{Disk, FsQuery};
use super::tree::Tree;

const MAX_INDEX_BYTES: usize = 128 * 1024 * 1024;

/// Whether a link is part of the repository that it lies in.
pub enum Tracking {
    /// It is committed or staged in the repository whose top folder is `top`.
    Tracked { top: String },
    /// The repository whose top folder is `top` does not know it, so it was made on this machine.
    Untracked { top: String },
    /// There is no repository, or its index cannot be read.
    Unknown,
}

/// Looks `link` up in the index of the nearest repository. Only the last part of that path may be a link.
pub async fn tracking(tree: &mut Tree, disk: &Disk<'_, impl FileSystem>, link: &str) -> Tracking {
    for top in path::ancestors(link) {
        let marker = path::join(top, ".git");
        tree.git_folders.ensure_cached(disk, [marker.as_str()].into_iter()).await;
        let Some(GitFolder(Some(git_folder))) = tree.git_folders.get(&marker) else { continue };
        let index = path::join(git_folder, "index");
        tree.tracked_links.ensure_cached(disk, [index.as_str()].into_iter()).await;
        let (Some(TrackedLinks(Some(links))), Some(relative)) =
            (tree.tracked_links.get(&index), path::relative(top, link))
        else {
            return Tracking::Unknown;
        };
        let top = top.to_owned();
        return if links.binary_search(&fold(relative)).is_ok() {
            Tracking::Tracked { top }
        } else {
            Tracking::Untracked { top }
        };
    }
    Tracking::Unknown
}

/// The folder that a `.git` stands for: itself, or in a worktree or submodule the one that it names.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct GitFolder(Option<String>);

impl FsQuery for GitFolder {
    async fn fetch(fs: &impl FileSystem, markers: &[(&str, Stat)]) -> Vec<Self> {
        let mut folders = Vec::new();
        for (&(marker, stat), Settings(text)) in markers.iter().zip(Settings::fetch(fs, markers).await) {
            let named = text.ok().and_then(|text| Some(path::normalize(text.strip_prefix("gitdir:")?.trim())));
            folders.push(Self(match named {
                Some(named) if path::is_absolute(&named) => Some(named),
                Some(named) => Some(path::without_dots(&path::join(path::parent(marker), &named))),
                None if stat.kind == Kind::Missing => None,
                None => Some(marker.to_owned()),
            }));
        }
        folders
    }

    fn is_failure(&self) -> bool {
        false
    }
}

/// The paths of the links in a Git index, folded and sorted; `None` if the index is missing or not understood.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct TrackedLinks(Option<Vec<String>>);

impl FsQuery for TrackedLinks {
    async fn fetch(fs: &impl FileSystem, indexes: &[(&str, Stat)]) -> Vec<Self> {
        // The index does not say whether its hashes are SHA-1 or SHA-256.
        let links = |index: Vec<u8>| [20, 32].into_iter().find_map(|hash_bytes| links_in_index(&index, hash_bytes));
        let indexes = read_files(fs, indexes, MAX_INDEX_BYTES).await;
        indexes.into_iter().map(|index| Self(index.ok().and_then(links))).collect()
    }

    fn is_failure(&self) -> bool {
        false
    }
}

/// Reads versions 2 to 4 of the format in `git help format-index`. Git's libraries read only from a disk.
fn links_in_index(index: &[u8], hash_bytes: usize) -> Option<Vec<String>> {
    const MODE_OFFSET: usize = 24;
    const STAT_BYTES: usize = 40;
    const LINK_TYPE: usize = 0o12;
    const HAS_MORE_FLAGS: usize = 0x4000;
    const PATH_LENGTH_MASK: usize = 0xfff;
    let number = |at: usize, bytes: usize| {
        Some(index.get(at..at + bytes)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    };
    let version = number(4, 4).filter(|version| index.starts_with(b"DIRC") && (2..=4).contains(version))?;

    let mut links = Vec::new();
    let mut entry_path = Vec::new();
    let mut at = 12;
    for _ in 0..number(8, 4)? {
        let start = at;
        let flags = number(start + STAT_BYTES + hash_bytes, 2)?;
        at += STAT_BYTES + hash_bytes + if flags & HAS_MORE_FLAGS == 0 { 2 } else { 4 };
        // Version 4 says how many bytes to drop from the previous path, and gives only the rest.
        let dropped = if version == 4 { read_varint(index, &mut at)? } else { entry_path.len() };
        entry_path.truncate(entry_path.len().checked_sub(dropped)?);
        let length = index.get(at..)?.iter().position(|&byte| byte == 0)?;
        entry_path.extend(&index[at..at + length]);
        at += length + 1;
        if version < 4 {
            at = start + (at - start).next_multiple_of(8);
        }
        if entry_path.len().min(PATH_LENGTH_MASK) != flags & PATH_LENGTH_MASK {
            return None;
        }
        if number(start + MODE_OFFSET, 4)? >> 12 == LINK_TYPE {
            links.push(fold(&String::from_utf8_lossy(&entry_path)));
        }
    }
    links.sort_unstable();
    // Extensions follow. One of them marks a split index, which keeps most of its entries in another file.
    while at + hash_bytes < index.len() {
        if index[at..].starts_with(b"link") {
            return None;
        }
        at = (at + 8).checked_add(number(at + 4, 4)?)?;
    }
    Some(links)
}

fn read_varint(bytes: &[u8], at: &mut usize) -> Option<usize> {
    let mut value = 0_usize;
    loop {
        let byte = *bytes.get(*at)?;
        *at += 1;
        value = value.checked_mul(128)? | usize::from(byte & 0x7f);
        if byte & 0x80 == 0 {
            return Some(value);
        }
        value = value.checked_add(1)?;
    }
}

/// A disk may ignore letter case and the form of accents, so the index may spell a link otherwise than its folder.
fn fold(relative: &str) -> String {
    relative.to_uppercase().to_lowercase().nfc().collect()
}

/// The rules of one ignore file.
pub fn ignore_rules(text: &str) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(".");
    for line in text.lines() {
        // Git, too, skips a line that is no pattern.
        let _ = builder.add_line(None, line);
    }
    builder.build().ok()
}

/// Tells which files Git ignores, and compiles each ignore file once.
#[derive(Default)]
pub struct IgnoreFiles(FxHashMap<String, Option<Gitignore>>);

impl IgnoreFiles {
    /// `file` lies in the workspace folder `top`.
    pub async fn ignores(&mut self, tree: &mut Tree, disk: &Disk<'_, impl FileSystem>, top: &str, file: &str) -> bool {
        let folders = path::ancestors(file).take_while(|folder| path::contains(top, folder));
        for (folder, name) in folders.map(|folder| (folder, ".gitignore")).chain([(top, ".git/info/exclude")]) {
            let location = path::join(folder, name);
            if !self.0.contains_key(&location) {
                tree.ignore_files.ensure_cached(disk, [location.as_str()].into_iter()).await;
                let text = tree.ignore_files.get(&location).and_then(|Settings(text)| text.as_deref().ok());
                self.0.insert(location.clone(), text.and_then(ignore_rules));
            }
            let (Some(rules), Some(relative)) = (&self.0[&location], path::relative(folder, file)) else { continue };
            let verdict = rules.matched_path_or_any_parents(relative, false);
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }
}
