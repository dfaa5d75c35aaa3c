//! A skill's supporting files: those whose real path is inside its real folder, with no hidden part.

use std::iter::once;

use knowhow_base::digest::sha256;
use knowhow_base::files::{FileSystem, Kind, borrowed, read_files, single};
use knowhow_base::problem::Refusal;
use knowhow_base::wording::{escape_tags, one_line};
use knowhow_base::{encoding, path};
use knowhow_skill::address::SKILL_FILE;
use knowhow_skill::skill_file::MAX_SKILL_BYTES;
use knowhow_skill::spec::{MAX_FILE_BYTES, MAX_FILES, is_skill_file};
use knowhow_sources::local::rules::{MAX_DEPTH_FOLDERS, is_leftover, is_never_searched, is_supporting_folder};
use knowhow_sources::local::{Access, FoundFile};
use serde::Serialize;

use crate::library::{Library, Skill};

const MAX_FOLDERS: usize = 2048;
const MAX_FILES_OFFERED: usize = 40;

/// The real path of a supporting file.
pub async fn locate(fs: &impl FileSystem, skill: &Skill, relative: &str) -> Result<String, Refusal> {
    let Some(local) = skill.local().filter(|local| local.found.own_folder().is_some()) else {
        return Err(Refusal(format!("The skill {} is a single file, with no supporting files.", skill.name())));
    };
    let shown = one_line(relative, 200);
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
    // The same answer for a link that leads out as for no file, so that it tells nothing of what is outside.
    let offer = offer(&list(fs, skill).await);
    Err(Refusal(format!("The skill {} has no supporting file \"{shown}\" inside its folder. {offer}", skill.name())))
}

/// Whether the file at `real`, in the folder of `skill`, is part of a skill nested there that `is_closed`.
pub fn belongs_to_other(library: &Library, skill: &Skill, real: &str, is_closed: impl Fn(&Skill) -> bool) -> bool {
    let own_file = skill.local().map(|local| local.found.real());
    let closed = library.skills.iter().filter(|other| is_closed(other)).filter_map(Skill::local);
    let mut files = closed.flat_map(|local| once(&local.found).chain(local.copies.iter().map(|(twin, _)| twin)));
    files.any(|found| {
        let is_inner = |folder: &str| own_file.is_none_or(|own| !path::contains(folder, own));
        found.real() == real
            || found.own_folder().is_some_and(|folder| is_inner(folder) && path::contains(folder, real))
    })
}

pub(super) fn check_visible(relative: &str) -> Result<(), Refusal> {
    let refusal =
        || format!("\"{}\" is hidden or outside the skill's folder, so it is not read.", one_line(relative, 200));
    if is_visible(relative) { Ok(()) } else { Err(Refusal(refusal())) }
}

/// What to say in place of a file that is not there.
pub(super) fn offer(files: &[String]) -> String {
    let shown: Vec<String> = files.iter().take(MAX_FILES_OFFERED).map(|file| escape_tags(file, 200)).collect();
    match files.len() {
        0 => "It has none.".to_owned(),
        1..=MAX_FILES_OFFERED => format!("It has: {}.", shown.join(", ")),
        _ => format!("It has {} and more; its _manifest lists them.", shown.join(", ")),
    }
}

pub async fn read(fs: &impl FileSystem, real: &str) -> Result<Vec<u8>, Refusal> {
    let stat = fs.stat(&[real]).await.pop().unwrap_or_default();
    let bytes = read_files(fs, &[(real, stat)], MAX_FILE_BYTES).await.pop().unwrap_or(Ok(Vec::new()));
    bytes.map_err(|fault| Refusal(format!("{}: {}", path::file_name(real), fault.message)))
}

/// Their relative paths, in order. The search stops at one more than `MAX_FILES`.
pub async fn list(fs: &impl FileSystem, skill: &Skill) -> Vec<String> {
    let Some(local) = skill.local() else { return Vec::new() };
    let Some(folder) = SkillFolder::of(fs, &local.found).await else { return Vec::new() };
    let mut files = Vec::new();
    let mut level = vec![String::new()];
    for _ in 0..=MAX_DEPTH_FOLDERS {
        let folders: Vec<String> = level.iter().map(|relative| path::join(folder.real, relative)).collect();
        let mut next = Vec::new();
        for (parent, entries) in level.iter().zip(fs.list(&borrowed(&folders)).await) {
            for entry in entries.unwrap_or_default() {
                let relative = path::join(parent, &entry.name);
                match entry.kind {
                    _ if !folder.admits(&relative) || is_never_searched(&entry.name) || is_skill_file(&relative) => {}
                    Kind::Folder => next.push(relative),
                    Kind::File => files.push(relative),
                    Kind::Link if folder.is_linked_file(fs, &relative).await => files.push(relative),
                    _ => {}
                }
            }
        }
        next.sort_unstable();
        next.truncate(MAX_FOLDERS);
        level = if files.len() > MAX_FILES { Vec::new() } else { next };
    }
    files.sort_unstable();
    files.truncate(MAX_FILES + 1);
    files
}

#[derive(Serialize)]
struct Manifest<'a> {
    skill: &'a str,
    files: Vec<ManifestEntry>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    truncated: bool,
}

#[derive(Serialize)]
struct ManifestEntry {
    path: String,
    size: usize,
    hash: String,
}

/// In the form that FastMCP serves. A file that cannot be read is left out.
pub async fn manifest(fs: &impl FileSystem, skill: &Skill, skill_file: &[u8]) -> Vec<u8> {
    let entry =
        |path: &str, bytes: &[u8]| ManifestEntry { path: path.to_owned(), size: bytes.len(), hash: sha256(bytes) };
    let relatives = list(fs, skill).await;
    let mut files = vec![entry(SKILL_FILE, skill_file)];
    for relative in relatives.iter().take(MAX_FILES) {
        if let Ok(bytes) = read(fs, &path::join(own_folder(skill).unwrap_or_default(), relative)).await {
            files.push(entry(relative, &bytes));
        }
    }
    let manifest = Manifest { skill: skill.name(), files, truncated: relatives.len() > MAX_FILES };
    serde_json::to_vec_pretty(&manifest).unwrap_or_default()
}

fn own_folder(skill: &Skill) -> Option<&str> {
    skill.local()?.found.own_folder()
}

/// `..` is hidden too. A backslash would separate parts on Windows.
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

    fn admits(&self, relative: &str) -> bool {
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
        path::relative(self.real, &real).is_some_and(|relative| self.admits(relative)).then_some(real)
    }

    async fn is_linked_file(&self, fs: &impl FileSystem, relative: &str) -> bool {
        match self.real_inside(fs, relative).await {
            Some(real) => fs.stat(&[&real]).await.iter().any(|stat| stat.kind == Kind::File),
            None => false,
        }
    }
}
