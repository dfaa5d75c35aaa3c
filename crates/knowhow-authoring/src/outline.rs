//! A skill's supporting files, as a view lists them.

use knowhow_base::files::{Entry, FileSystem};
use knowhow_base::path;
use knowhow_core::library::{Library, Remote, Skill};
use knowhow_core::load::supporting;
use knowhow_skill::address;
use knowhow_skill::spec::is_skill_file;
use knowhow_sources::mcp::listing::Files;
use serde::Serialize;
use tsify::Tsify;

/// A file in a skill's folder, other than its `SKILL.md`.
#[derive(Debug, Serialize, Tsify)]
pub struct SupportingFile {
    /// The path within the skill's folder.
    pub path: String,
    pub uri: String,
    /// The absolute path. A server's file has none.
    pub location: Option<String>,
}

/// The supporting files of the skill at `uri`. Empty if there is no such skill.
pub async fn supporting_files(fs: &impl FileSystem, library: &Library, uri: &str) -> Vec<SupportingFile> {
    let Ok((id, _)) = library.resolve(uri) else { return Vec::new() };
    let skill = &library[id];
    let paths = match skill.remote() {
        Some(remote) => listed_files(remote),
        None => supporting::list(fs, skill).await,
    };
    let file = |path: String| SupportingFile {
        uri: format!("{}/{}", skill.uri(&library.workspace), address::encode_path(&path)),
        location: skill.folder().map(|folder| path::join(folder, &path)),
        path,
    };
    paths.into_iter().map(file).collect()
}

/// The URIs of the skills that have anything beside their `SKILL.md`, found with one listing each.
pub async fn skills_with_files(fs: &impl FileSystem, library: &Library) -> Vec<String> {
    let skills = library.skills.iter().filter_map(|skill| Some((skill, skill.local()?.found.own_folder()?)));
    let (skills, folders): (Vec<&Skill>, Vec<&str>) = skills.unzip();
    let is_supporting = |entry: &Entry| !path::is_hidden(&entry.name) && !is_skill_file(&entry.name);
    let listed = skills.into_iter().zip(fs.list(&folders).await);
    let local = listed.filter(|(_, entries)| entries.iter().flatten().any(is_supporting)).map(|(skill, _)| skill);
    let remote =
        library.skills.iter().filter(|skill| skill.remote().is_some_and(|remote| !listed_files(remote).is_empty()));
    local.chain(remote).map(|skill| skill.uri(&library.workspace)).collect()
}

/// The paths in its server's listing, so that nothing is fetched.
fn listed_files(remote: &Remote) -> Vec<String> {
    let mut paths = match &remote.entry().files {
        Files::Pinned(files) => files.iter().map(|file| file.path.clone()).collect(),
        Files::Named(paths) => paths.clone(),
        Files::Unread | Files::Dynamic => Vec::new(),
    };
    paths.retain(|path| !is_skill_file(path));
    paths
}
