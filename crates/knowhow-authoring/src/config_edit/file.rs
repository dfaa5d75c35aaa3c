//! One `knowhow.json`, opened to be edited.

use knowhow_base::files::{FileSystem, Kind, read_one, single};
use knowhow_base::problem::FileProblem;
use knowhow_base::workspace::Scope;
use knowhow_base::{encoding, path};
use knowhow_sources::config::MAX_CONFIG_BYTES;
use knowhow_sources::local::Scan;
use serde::Serialize;
use thiserror::Error;
use tsify::Tsify;

use super::json;
use crate::rewrite::Rewrite;

/// Why a change must be made by hand, and the file to make it in.
#[derive(Debug, Error, Serialize, Tsify)]
#[error("{message}")]
pub struct EditError {
    pub message: String,
    pub location: Option<String>,
}

/// What keeps a `knowhow.json` from being edited.
#[derive(Debug, Error)]
pub(super) enum Cause {
    #[error("{}", .0.message)]
    Unreadable(FileProblem),
    #[error("It links to a file outside the workspace.")]
    LinksOut,
    #[error("Correct its errors first, so that nothing in it is lost.")]
    Malformed,
    #[error("\"{0}\" cannot be written as an entry. Rename the skill.")]
    UnwritableEntry(String),
    #[error("\"{entry}\" in \"{key}\" covers this skill, and may cover others. Change that entry.")]
    SharedEntry { entry: String, key: &'static str },
}

/// A `knowhow.json` with the edits made to it so far. A file that does not exist starts out empty.
pub struct ConfigFile {
    label: String,
    location: String,
    before: Vec<u8>,
    text: String,
}

impl ConfigFile {
    /// Reads the file of a workspace folder, or the user's.
    pub async fn open(fs: &impl FileSystem, scan: &Scan, scope: Scope) -> Result<Self, EditError> {
        let location = scan.config_location(scope);
        let label = scan.workspace.label(scope, &location);
        let mut file = Self { label, location, before: Vec::new(), text: String::new() };
        match file.read(fs, scope).await {
            Ok(()) => Ok(file),
            Err(cause) => Err(file.error(cause)),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Adds an entry to the list that `keys` lead to, such as `["roots"]`, unless that has it already.
    pub fn add(&mut self, keys: &[&str], entry: &str) -> Result<(), EditError> {
        self.text = json::add(&self.text, keys, entry).ok_or_else(|| self.error(Cause::Malformed))?;
        Ok(())
    }

    /// Removes the unwanted entries from the list that `keys` lead to.
    pub fn remove(&mut self, keys: &[&str], is_unwanted: impl Fn(&str) -> bool) -> Result<(), EditError> {
        self.text = json::remove(&self.text, keys, is_unwanted).ok_or_else(|| self.error(Cause::Malformed))?;
        Ok(())
    }

    /// The edits as a change for the host to write. `changes` say what was done, in a few words each.
    pub fn into_rewrite(self, changes: Vec<String>) -> Rewrite {
        let after = encoding::encode_like(&self.before, &self.text);
        Rewrite { path: self.label, location: self.location, before: self.before, after, changes }
    }

    pub(super) fn error(&self, cause: Cause) -> EditError {
        EditError { message: format!("{} was not changed. {cause}", self.label), location: Some(self.location.clone()) }
    }

    async fn read(&mut self, fs: &impl FileSystem, scope: Scope) -> Result<(), Cause> {
        if fs.stat(&[&self.location]).await.iter().all(|stat| stat.kind == Kind::Missing) {
            return Ok(());
        }
        let real = real_path(fs, &self.location).await?;
        // A cloned repository must not be able to direct this write at a private file.
        if !scope.is_user() && !path::contains(&real_path(fs, path::parent(&self.location)).await?, &real) {
            return Err(Cause::LinksOut);
        }
        self.before = read_one(fs, &real, MAX_CONFIG_BYTES).await.map_err(Cause::Unreadable)?;
        self.text = encoding::decode(&self.before).map_err(Cause::Unreadable)?.into_owned();
        self.location = real;
        Ok(())
    }
}

async fn real_path(fs: &impl FileSystem, location: &str) -> Result<String, Cause> {
    match single(fs.resolve(&[location]).await) {
        Ok(real) => Ok(path::normalize(&real)),
        Err(cause) => Err(Cause::Unreadable(FileProblem::unreadable(&cause))),
    }
}
