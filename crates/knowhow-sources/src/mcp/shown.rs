//! What the user was last shown of a skill, so that a later `knowhow approve` approves nothing else.
//!
//! It lies beside the approvals and not in the cache, whose loss would end that protection.

use std::collections::{BTreeMap, BTreeSet};

use knowhow_base::files::{FileSystem, Kind, single};
use knowhow_base::problem::Fault;
use serde::{Deserialize, Serialize};

use super::listing::{Entry, Files};
use super::servers::Server;
use super::store::{self, MAX_RECORD_BYTES, Stored};

/// By path.
type Digests = BTreeMap<String, String>;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Shown {
    /// All of its files, as of the last time that any part was shown.
    files: Digests,
    /// Those that were shown, each as it was then.
    read: Digests,
}

/// How a skill differs from what was shown.
#[derive(Default)]
pub struct Difference {
    /// The paths that were added, removed or edited.
    pub changed: BTreeSet<String>,
    /// One of them that the user has read.
    pub to_reread: Option<String>,
}

impl Server {
    /// Leaves the record at the desk. `path` is the file that is shown, unless it is only their list.
    pub async fn note_shown(&self, fs: &impl FileSystem, entry: &Entry, path: Option<&str>) {
        let location = store::shown_location(&self.setting, &self.key, &entry.uri);
        let stored = read(fs, &location).await;
        let mut shown = Shown { files: digests(entry), ..stored.valid().cloned().unwrap_or_default() };
        shown.read.extend(path.and_then(|path| entry.file(path)).map(|file| (file.path.clone(), file.digest.clone())));
        if stored.valid() != Some(&shown)
            && let Ok(record) = stored.replace(location, Some(shown), String::new())
        {
            self.desk.leave(record);
        }
    }

    /// `None` if it is as it was shown, or never was. A record that cannot be read vouches for nothing.
    pub async fn change_since_shown(&self, fs: &impl FileSystem, entry: &Entry) -> Option<Difference> {
        let shown = match read(fs, &store::shown_location(&self.setting, &self.key, &entry.uri)).await {
            Stored::Absent => return None,
            Stored::Valid(shown) => shown,
            Stored::Damaged | Stored::Newer => Shown::default(),
        };
        let now = digests(entry);
        let outdated = shown.read.iter().filter(|(path, then)| now.get(*path).is_some_and(|now| now != *then));
        let outdated: Vec<&String> = outdated.map(|(path, _)| path).collect();
        let differing = now.keys().chain(shown.files.keys()).filter(|path| now.get(*path) != shown.files.get(*path));
        let changed: BTreeSet<String> = differing.chain(outdated.iter().copied()).cloned().collect();
        (!changed.is_empty()).then(|| Difference { changed, to_reread: outdated.first().copied().cloned() })
    }
}

fn digests(entry: &Entry) -> Digests {
    let Files::Pinned(files) = &entry.files else { return Digests::new() };
    files.iter().map(|file| (file.path.clone(), file.digest.clone())).collect()
}

async fn read(fs: &impl FileSystem, location: &str) -> Stored<Shown> {
    if fs.stat(&[location]).await.iter().all(|stat| stat.kind == Kind::Missing) {
        return Stored::Absent;
    }
    Stored::read(Some(single(fs.read(&[location], MAX_RECORD_BYTES).await).map_err(|cause| Fault::unreadable(&cause))))
}
