//! Reading Git's own files: the `.git` of a worktree or submodule, and the index.

use knowhow_base::files::{FileSystem, Kind, Stat, read_files};
use knowhow_base::path;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh64::xxh64;

use super::queries::TextFile;
use super::rules::is_markdown;
use super::stat_cache::FsQuery;
use crate::config::CONFIG_FILE;

const MAX_INDEX_BYTES: usize = 128 * 1024 * 1024;

/// The folder that a `.git` stands for: itself, or in a worktree or submodule the one that it names.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct GitFolder(pub Option<String>);

impl FsQuery for GitFolder {
    async fn fetch(fs: &impl FileSystem, markers: &[(&str, Stat)]) -> Vec<Self> {
        let mut folders = Vec::new();
        for (&(marker, stat), TextFile(text)) in markers.iter().zip(TextFile::fetch(fs, markers).await) {
            folders.push(Self(match text.as_deref().ok().and_then(|text| text.strip_prefix("gitdir:")) {
                Some(named) => Some(path::resolve(path::parent(marker), named.trim())),
                None if stat.kind == Kind::Missing => None,
                None => Some(marker.to_owned()),
            }));
        }
        folders
    }
}

/// The links and Markdown files in a Git index, as sorted hashes; `None` if the index is missing or not understood.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct TrackedPaths(Option<Vec<u64>>);

impl TrackedPaths {
    /// Whether Git tracks a link, a Markdown file or a `knowhow.json`, given from the repository's top. `None` if unknown.
    pub fn holds(&self, relative: &str) -> Option<bool> {
        Some(self.0.as_ref()?.binary_search(&path_key(relative)).is_ok())
    }
}

impl FsQuery for TrackedPaths {
    async fn fetch(fs: &impl FileSystem, indexes: &[(&str, Stat)]) -> Vec<Self> {
        // The index does not say whether its hashes are SHA-1 or SHA-256.
        let paths = |index: Vec<u8>| [20, 32].into_iter().find_map(|hash_bytes| paths_in_index(&index, hash_bytes));
        let indexes = read_files(fs, indexes, MAX_INDEX_BYTES).await;
        indexes.into_iter().map(|index| Self(index.ok().and_then(paths))).collect()
    }
}

/// Reads versions 2 to 4 of the format in `git help format-index`. Git's libraries read only from a disk.
fn paths_in_index(index: &[u8], hash_bytes: usize) -> Option<Vec<u64>> {
    const MODE_OFFSET: usize = 24;
    const STAT_BYTES: usize = 40;
    const LINK_TYPE: usize = 0o12;
    const HAS_MORE_FLAGS: usize = 0x4000;
    const PATH_LENGTH_MASK: usize = 0xfff;
    let number = |at: usize, bytes: usize| {
        Some(index.get(at..at + bytes)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    };
    let version = number(4, 4).filter(|version| index.starts_with(b"DIRC") && (2..=4).contains(version))?;

    let mut keys = Vec::new();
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
        let relative = String::from_utf8_lossy(&entry_path);
        let name = path::file_name(&relative);
        if number(start + MODE_OFFSET, 4)? >> 12 == LINK_TYPE || is_markdown(name) || name == CONFIG_FILE {
            keys.push(path_key(&relative));
        }
    }
    keys.sort_unstable();
    // Extensions follow. One of them marks a split index, which keeps most of its entries in another file.
    while at + hash_bytes < index.len() {
        if index[at..].starts_with(b"link") {
            return None;
        }
        at = (at + 8).checked_add(number(at + 4, 4)?)?;
    }
    Some(keys)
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
fn path_key(relative: &str) -> u64 {
    xxh64(relative.to_uppercase().to_lowercase().nfc().collect::<String>().as_bytes(), 0)
}
