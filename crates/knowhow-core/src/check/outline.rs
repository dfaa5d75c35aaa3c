//! What a view shows under a skill.

use serde::Serialize;
use tsify::Tsify;

use crate::files::FileSystem;
use crate::library::Library;
use crate::load::supporting;
use crate::path;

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
