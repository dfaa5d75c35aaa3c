//! What `knowhow init` needs besides the search for roots: the edit that adds them, and a sample message.

pub mod sample;

use knowhow_base::files::FileSystem;
use knowhow_base::workspace::Scope;
use knowhow_core::engine::Engine;

use crate::config_edit::{ConfigFile, EditError};
use crate::rewrite::Rewrite;

/// The `knowhow.json` of a workspace folder, with more `roots`.
pub async fn add_roots(
    fs: &impl FileSystem,
    engine: &Engine,
    folder: usize,
    roots: &[String],
) -> Result<Rewrite, EditError> {
    if folder >= engine.scan.workspace.folders.len() {
        return Err(EditError { message: "That folder is no longer in the workspace.".to_owned(), location: None });
    }
    let mut file = ConfigFile::open(fs, &engine.scan, Scope::Folder(folder)).await?;
    for root in roots {
        file.add(&["roots"], root)?;
    }
    Ok(file.into_rewrite(roots.iter().map(|root| format!("added the root {root}")).collect()))
}
