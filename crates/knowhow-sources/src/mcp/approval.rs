//! What the user has read and approved of one server's skills. An approval covers a whole set of URIs and digests.
//!
//! These records are in the configuration folder, so that they outlast the cache. Every URI here is the server's own.

use std::collections::{BTreeMap, BTreeSet};

use knowhow_base::files::FileSystem;
use knowhow_skill::spec::MAX_FILE_BYTES;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::listing::{Digests, Entry, Files};
use super::store::{Locations, MAX_RECORD_BYTES, RecordError, RecordWrite, Stored};

/// JSON's escapes can make a text several times as long.
const MAX_APPROVED_TEXT_BYTES: usize = 4 * MAX_FILE_BYTES;

/// Whether the user has approved a server's skill.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Approval {
    Approved,
    Needed,
    /// The user approved other content than the server has now.
    Changed,
    /// The skill has no digests, so nothing can be approved beyond one load.
    EachTime,
}

/// The approvals of one server's skills.
#[derive(Clone)]
pub struct Approvals {
    pub(super) label: String,
    pub(super) locations: Locations,
    /// By the location of the record.
    pub(super) records: BTreeMap<String, Stored<ApprovalRecord>>,
}

/// The stored record of the user's decision on one skill.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ApprovalRecord {
    /// The server's label, only for a person who reads the record.
    server: String,
    uri: String,
    /// The approved files. Absent once the approval is revoked.
    #[serde(skip_serializing_if = "Option::is_none")]
    files: Option<Files>,
    /// How often the user has revoked the skill. A conversation's `/use` holds only while this stays the same.
    #[serde(default)]
    revocations: u32,
}

/// The stored record of what the user was shown of one skill, so that `knowhow approve` approves nothing else.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Reviewed {
    /// All of the skill's files, as of the last time that any was shown.
    pub files: Digests,
    /// The files that were shown, each as it was then.
    pub read: Digests,
}

/// The stored text of an approved skill's files, from which a later review shows what changed.
///
/// This is a record of its own because approvals are read for every message.
#[derive(Default, Serialize, Deserialize)]
pub struct ApprovedText {
    pub by_digest: BTreeMap<String, String>,
}

impl Approvals {
    pub fn status(&self, entry: &Entry) -> Approval {
        match (&entry.files, self.files(entry)) {
            (Files::Named(_) | Files::Dynamic, _) => Approval::EachTime,
            (_, None) => Approval::Needed,
            (Files::Pinned(_), Some(approved)) if *approved == entry.files => Approval::Approved,
            (_, Some(_)) => Approval::Changed,
        }
    }

    /// The files that the user approved, which may not be those that the skill has now.
    pub fn files(&self, entry: &Entry) -> Option<&Files> {
        self.valid().find(|record| record.uri == entry.uri && !entry.is_prompt())?.files.as_ref()
    }

    /// The URI of each approved skill, whether or not the server lists it.
    pub fn uris(&self) -> impl Iterator<Item = &str> {
        self.valid().filter(|record| record.files.is_some()).map(|record| record.uri.as_str())
    }

    /// How often the user has revoked a skill.
    pub fn revocations(&self, uri: &str) -> u32 {
        self.valid().find(|record| record.uri == uri).map_or(0, |record| record.revocations)
    }

    pub fn approve(&self, entry: &Entry) -> Result<RecordWrite, RecordError> {
        self.replace(&entry.uri, Some(entry.files.clone()), self.revocations(&entry.uri))
    }

    pub fn revoke(&self, uri: &str) -> Result<RecordWrite, RecordError> {
        self.replace(uri, None, self.revocations(uri).wrapping_add(1))
    }

    /// What the user has been shown of a skill. A record that cannot be read counts as none.
    pub async fn reviewed(&self, fs: &impl FileSystem, entry: &Entry) -> Option<Reviewed> {
        Stored::load(fs, &self.locations.reviewed(&entry.uri), MAX_RECORD_BYTES).await.valid().cloned()
    }

    /// The write that records the files at `paths` as shown in full, unless that is known already.
    pub async fn mark_reviewed(&self, fs: &impl FileSystem, entry: &Entry, paths: &[&str]) -> Option<RecordWrite> {
        let location = self.locations.reviewed(&entry.uri);
        let stored: Stored<Reviewed> = Stored::load(fs, &location, MAX_RECORD_BYTES).await;
        let files = entry.files.digests();
        let mut read = stored.valid().map_or_else(Digests::new, |earlier| earlier.read.clone());
        read.retain(|path, _| files.contains_key(path));
        read.extend(paths.iter().filter_map(|&path| Some((path.to_owned(), files.get(path)?.clone()))));
        let reviewed = Reviewed { files, read };
        if stored.valid() == Some(&reviewed) { None } else { stored.replace(location, reviewed).ok() }
    }

    /// The text that was kept with a skill's approval. Empty if there is none.
    pub async fn text(&self, fs: &impl FileSystem, uri: &str) -> ApprovedText {
        match Stored::load(fs, &self.locations.approved_text(uri), MAX_APPROVED_TEXT_BYTES).await {
            Stored::Valid(text) => text,
            Stored::Absent | Stored::Damaged | Stored::Newer => ApprovedText::default(),
        }
    }

    /// The write that replaces the text kept with a skill's approval, or removes it.
    pub fn set_text(&self, uri: &str, text: Option<ApprovedText>) -> RecordWrite {
        RecordWrite::new(self.locations.approved_text(uri), text)
    }

    pub(super) fn errors(&self) -> impl Iterator<Item = RecordError> {
        self.records.iter().filter_map(|(location, record)| record.error(location))
    }

    fn valid(&self) -> impl Iterator<Item = &ApprovalRecord> {
        self.records.values().filter_map(Stored::valid)
    }

    fn replace(&self, uri: &str, files: Option<Files>, revocations: u32) -> Result<RecordWrite, RecordError> {
        let record = ApprovalRecord { server: self.label.clone(), uri: uri.to_owned(), files, revocations };
        let location = self.locations.approval(uri);
        self.records.get(&location).unwrap_or(&Stored::Absent).replace(location, record)
    }
}

impl Reviewed {
    /// The paths that were added, removed or edited since they were shown.
    pub fn changed<'a>(&'a self, now: &'a Digests) -> BTreeSet<&'a str> {
        let outdated = self.read.iter().filter(|(path, then)| now.get(*path).is_some_and(|now| now != *then));
        let differing = now.keys().chain(self.files.keys()).filter(|path| now.get(*path) != self.files.get(*path));
        differing.chain(outdated.map(|(path, _)| path)).map(String::as_str).collect()
    }
}
