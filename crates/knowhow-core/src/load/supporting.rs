//! A skill's supporting files: those whose real path is inside its real folder, with no hidden part.

use std::iter::once;

use knowhow_base::files::{FileSystem, Kind, borrowed, read_one, single};
use knowhow_base::{encoding, path};
use knowhow_skill::address::SKILL_FILE;
use knowhow_skill::skill_file::MAX_SKILL_BYTES;
use knowhow_skill::spec::{MAX_FILE_BYTES, MAX_FILES, is_skill_file};
use knowhow_sources::local::rules::{MAX_DEPTH_FOLDERS, is_leftover, is_never_searched, is_supporting_folder};
use knowhow_sources::local::{Access, FoundFile};
use rustc_hash::FxHashMap;

use super::error::{LoadError, title};
use super::manifest::{Manifest, ManifestFile};
use crate::library::{Library, Skill};

const MAX_FOLDERS: usize = 2048;

/// The real path of a supporting file.
pub async fn locate(fs: &impl FileSystem, skill: &Skill, relative: &str) -> Result<String, LoadError> {
    let Some(local) = skill.local().filter(|local| local.found.own_folder().is_some()) else {
        return Err(LoadError::SingleFile { title: title(skill) });
    };
    check_visible(relative)?;
    // What was taken for the extra part of a served URI may be a real folder.
    let as_written = skill.served_folder().map(|folder| path::join(&folder, relative));
    for found in once(&local.found).chain(local.copies.iter().map(|(twin, _)| twin)) {
        let Some(folder) = SkillFolder::of(fs, found).await else { continue };
        for relative in once(relative).chain(as_written.as_deref()) {
            if let Some(real) = folder.real_inside(fs, relative).await {
                return Ok(real);
            }
        }
    }
    Err(LoadError::NoSuchFile { title: title(skill), path: relative.to_owned(), files: list(fs, skill).await })
}

/// The skills whose files must not be read through a skill that they are nested in.
pub struct ClosedSkills<'a> {
    /// By the real path of the skill's folder, or of its only file, in lower case.
    by_path: FxHashMap<String, Vec<&'a FoundFile>>,
}

impl<'a> ClosedSkills<'a> {
    pub fn new(library: &'a Library, is_closed: impl Fn(&Skill) -> bool) -> Self {
        let mut by_path: FxHashMap<String, Vec<&FoundFile>> = FxHashMap::default();
        for local in library.skills.iter().filter(|skill| is_closed(skill)).filter_map(Skill::local) {
            for found in once(&local.found).chain(local.copies.iter().map(|(twin, _)| twin)) {
                for real in once(found.real()).chain(found.own_folder()) {
                    by_path.entry(real.to_lowercase()).or_default().push(found);
                }
            }
        }
        Self { by_path }
    }

    /// Whether the file at `real`, in the folder of `outer`, is part of a closed skill that is nested there.
    pub fn own(&self, real: &str, outer: &Skill) -> bool {
        let outer_file = outer.local().map(|local| local.found.real());
        let is_nested = |folder: &str| outer_file.is_none_or(|file| !path::contains(folder, file));
        let lower_case = real.to_lowercase();
        let places = once(lower_case.as_str()).chain(path::ancestors(&lower_case));
        places.filter_map(|place| self.by_path.get(place)).flatten().any(|found| {
            found.real() == real
                || found.own_folder().is_some_and(|folder| is_nested(folder) && path::contains(folder, real))
        })
    }
}

pub(super) fn check_visible(relative: &str) -> Result<(), LoadError> {
    if is_visible(relative) { Ok(()) } else { Err(LoadError::HiddenPath { path: relative.to_owned() }) }
}

/// Reads the file at a path that [`locate`] gave.
pub async fn read(fs: &impl FileSystem, real: &str) -> Result<Vec<u8>, LoadError> {
    let bytes = read_one(fs, real, MAX_FILE_BYTES).await;
    bytes.map_err(|problem| LoadError::FileUnreadable { name: path::file_name(real).to_owned(), problem })
}

/// The relative paths of a skill's supporting files, in order. The search stops at one more than `MAX_FILES`.
pub async fn list(fs: &impl FileSystem, skill: &Skill) -> Vec<String> {
    let Some(local) = skill.local() else { return Vec::new() };
    let Some(folder) = SkillFolder::of(fs, &local.found).await else { return Vec::new() };
    let mut files = Vec::new();
    let mut level = vec![String::new()];
    for _ in 0..=MAX_DEPTH_FOLDERS {
        let folders: Vec<String> = level.iter().map(|relative| path::join(folder.real, relative)).collect();
        let mut next = Vec::new();
        for (parent, entries) in level.iter().zip(fs.list(&borrowed(&folders)).await) {
            // A folder that cannot be listed has no files to offer.
            for entry in entries.into_iter().flatten() {
                let relative = path::join(parent, &entry.name);
                if !folder.includes(&relative) || is_never_searched(&entry.name) || is_skill_file(&relative) {
                    continue;
                }
                match entry.kind {
                    Kind::Folder => next.push(relative),
                    Kind::File => files.push(relative),
                    Kind::Link if folder.is_linked_file(fs, &relative).await => files.push(relative),
                    _ => {}
                }
            }
        }
        next.sort_unstable();
        next.truncate(MAX_FOLDERS);
        if next.is_empty() || files.len() > MAX_FILES {
            break;
        }
        level = next;
    }
    files.sort_unstable();
    files.truncate(MAX_FILES + 1);
    files
}

/// The `_manifest` of a local skill. A file that cannot be read is left out.
pub(super) async fn manifest(fs: &impl FileSystem, skill: &Skill, skill_file: &[u8]) -> Vec<u8> {
    let relatives = list(fs, skill).await;
    let mut files = vec![ManifestFile::new(SKILL_FILE, skill_file)];
    if let Some(folder) = skill.local().and_then(|local| local.found.own_folder()) {
        for relative in relatives.iter().take(MAX_FILES) {
            if let Ok(bytes) = read(fs, &path::join(folder, relative)).await {
                files.push(ManifestFile::new(relative, &bytes));
            }
        }
    }
    Manifest { skill: skill.name(), files, truncated: relatives.len() > MAX_FILES }.to_json()
}

/// Whether no part of a path is hidden, as `..` is too. A backslash would separate parts on Windows.
pub(super) fn is_visible(relative: &str) -> bool {
    relative.split(['/', '\\']).all(|part| !part.is_empty() && !path::is_hidden(part) && !part.contains('\0'))
}

/// The real folder of a skill, and which of the files in it are the skill's.
struct SkillFolder<'a> {
    real: &'a str,
    /// The skill's text, if only what that mentions and the conventional subfolders count. That is so behind a link
    /// that may have come with the workspace, since the folder may hold more than the skill.
    mentions: Option<String>,
}

impl<'a> SkillFolder<'a> {
    async fn of(fs: &impl FileSystem, found: &'a FoundFile) -> Option<Self> {
        let real = found.own_folder()?;
        if found.access != Access::Unproven {
            return Some(Self { real, mentions: None });
        }
        let bytes = single(fs.read(&[found.real()], MAX_SKILL_BYTES).await).ok()?;
        Some(Self { real, mentions: Some(encoding::decode(&bytes).ok()?.into_owned()) })
    }

    fn includes(&self, relative: &str) -> bool {
        let is_conventional = relative.split('/').next().is_some_and(is_supporting_folder);
        let is_mentioned = |text: &String| {
            let is_name_part = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
            text.match_indices(relative).any(|(at, _)| {
                !text[..at].ends_with(is_name_part) && !text[at + relative.len()..].starts_with(is_name_part)
            })
        };
        is_visible(relative)
            && !is_leftover(relative)
            && (is_conventional || self.mentions.as_ref().is_none_or(is_mentioned))
    }

    async fn real_inside(&self, fs: &impl FileSystem, relative: &str) -> Option<String> {
        let real = path::normalize(&single(fs.resolve(&[&path::join(self.real, relative)]).await).ok()?);
        path::relative(self.real, &real).is_some_and(|relative| self.includes(relative)).then_some(real)
    }

    async fn is_linked_file(&self, fs: &impl FileSystem, relative: &str) -> bool {
        match self.real_inside(fs, relative).await {
            Some(real) => fs.stat(&[&real]).await.iter().any(|stat| stat.kind == Kind::File),
            None => false,
        }
    }
}
