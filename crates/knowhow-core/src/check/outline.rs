//! What a view shows under a skill.

use serde::Serialize;
use tsify::Tsify;

use crate::files::{Entry, FileSystem};
use crate::library::Library;
use crate::load::supporting;
use crate::path;
use crate::scan::rules::is_skill_file;

#[derive(Debug, Serialize, Tsify)]
pub struct SupportingFile {
    /// Within the skill's folder.
    pub path: String,
    pub location: String,
}

pub async fn supporting_files(fs: &impl FileSystem, library: &Library, uri: &str) -> Vec<SupportingFile> {
    let Ok((position, _)) = library.resolve(uri) else { return Vec::new() };
    let skill = &library.skills[position];
    let Some(folder) = skill.folder() else { return Vec::new() };
    let file = |path: String| SupportingFile { location: path::join(folder, &path), path };
    supporting::list(fs, skill).await.into_iter().map(file).collect()
}

/// The URIs of the skills that have anything beside their `SKILL.md`, found with one listing each.
pub async fn skills_with_files(fs: &impl FileSystem, library: &Library) -> Vec<String> {
    let skills = library.skills.iter().filter_map(|skill| Some((skill, skill.local()?.found.own_folder()?)));
    let (skills, folders): (Vec<_>, Vec<_>) = skills.unzip();
    let is_supporting = |entry: &Entry| !path::is_hidden(&entry.name) && !is_skill_file(&entry.name);
    let listed = skills.into_iter().zip(fs.list(&folders).await);
    let with_files = listed.filter(|(_, entries)| entries.iter().flatten().any(is_supporting));
    with_files.map(|(skill, _)| skill.uri(&library.workspace)).collect()
}
