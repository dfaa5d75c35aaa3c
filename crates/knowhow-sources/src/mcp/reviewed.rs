//! What the user has been shown of a skill, so that `knowhow approve` approves nothing else.
//!
//! It lies beside the approvals and not in the cache, so that a skill can be read one day and approved on another.

use std::collections::{BTreeMap, BTreeSet};

use knowhow_base::files::FileSystem;
use serde::{Deserialize, Serialize};

use super::listing::{Entry, Files};
use super::servers::Server;
use super::store::{self, MAX_RECORD_BYTES, Stored};

/// The digests of a skill's files, by path.
pub type Digests = BTreeMap<String, String>;

/// The stored record of what the user has seen of one skill.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    /// All of its files, as of the last time that any part was shown.
    pub files: Digests,
    /// Those that were shown, each as it was then.
    pub read: Digests,
}

impl Shown {
    /// The paths that were added, removed or edited since they were shown.
    pub fn changed<'a>(&'a self, now: &'a Digests) -> BTreeSet<&'a str> {
        let outdated = self.read.iter().filter(|(path, then)| now.get(*path).is_some_and(|now| now != *then));
        let differing = now.keys().chain(self.files.keys()).filter(|path| now.get(*path) != self.files.get(*path));
        differing.chain(outdated.map(|(path, _)| path)).map(String::as_str).collect()
    }
}

impl Server {
    /// Has the host record that the files at `paths` were shown in full.
    pub async fn note_shown(&self, fs: &impl FileSystem, entry: &Entry, paths: &[&str]) {
        let location = store::shown_location(&self.setting, &self.key, &entry.uri);
        let stored: Stored<Shown> = Stored::load(fs, &location, MAX_RECORD_BYTES).await;
        let files = digests(&entry.files);
        let mut read = stored.valid().map_or_else(Digests::new, |earlier| earlier.read.clone());
        read.retain(|path, _| files.contains_key(path));
        read.extend(paths.iter().filter_map(|&path| Some((path.to_owned(), files.get(path)?.clone()))));
        let shown = Shown { files, read };
        if stored.valid() != Some(&shown)
            && let Ok(record) = stored.replace(location, Some(shown), String::new())
        {
            self.queue.leave(record);
        }
    }

    /// `None` if nothing was ever shown. A record that cannot be read vouches for nothing.
    pub async fn shown(&self, fs: &impl FileSystem, entry: &Entry) -> Option<Shown> {
        let location = store::shown_location(&self.setting, &self.key, &entry.uri);
        Stored::load(fs, &location, MAX_RECORD_BYTES).await.valid().cloned()
    }
}

/// Empty if the server gives no digests.
pub fn digests(files: &Files) -> Digests {
    let Files::Pinned(files) = files else { return Digests::new() };
    files.iter().map(|file| (file.path.clone(), file.digest.clone())).collect()
}
