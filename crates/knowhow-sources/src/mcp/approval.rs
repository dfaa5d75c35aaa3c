//! The user's approval of a skill's content, which is bound to the whole set of its URIs and digests.

use knowhow_base::path;
use knowhow_base::problem::Refusal;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::listing::{Entry, Files};
use super::servers::Server;
use super::store::{self, RecordWrite, Stored};

/// Where a server's skill stands with the user.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Approval {
    Approved,
    Needed,
    /// What was approved is not what the server has now.
    Changed,
    /// It has no digests, so nothing can be approved beyond one load.
    EachTime,
}

/// The stored record of what the user has decided about one skill.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Approved {
    /// For whoever reads the record.
    server: String,
    uri: String,
    /// What is approved. It is absent once that was revoked.
    #[serde(skip_serializing_if = "Option::is_none")]
    files: Option<Files>,
    /// How often the user has revoked the skill. A conversation's `/use` holds only while this stays the same.
    #[serde(default)]
    revocations: u32,
}

impl Server {
    pub fn approval(&self, entry: &Entry) -> Approval {
        match (&entry.files, self.approved(entry)) {
            (Files::Named(_) | Files::Dynamic, _) => Approval::EachTime,
            (_, None) => Approval::Needed,
            (Files::Pinned(_), Some(approved)) if *approved == entry.files => Approval::Approved,
            (_, Some(_)) => Approval::Changed,
        }
    }

    pub fn approve(&self, entry: &Entry, summary: String) -> Result<RecordWrite, Refusal> {
        self.replace_approval(&entry.uri, Some(entry.files.clone()), self.revocations(&entry.uri), summary)
    }

    /// `uri` is the server's own.
    pub fn revoke(&self, uri: &str, summary: String) -> Result<RecordWrite, Refusal> {
        let decision = self.replace_approval(uri, None, self.revocations(uri).wrapping_add(1), summary)?;
        self.forget_approved_text(uri);
        Ok(decision)
    }

    /// The server's own URIs, of listed skills or not.
    pub fn approved_uris(&self) -> impl Iterator<Item = &str> {
        self.approval_records().filter(|record| record.files.is_some()).map(|record| record.uri.as_str())
    }

    /// The files that the user approved, which may not be those that the skill has now.
    pub fn approved(&self, entry: &Entry) -> Option<&Files> {
        self.approval_records().find(|record| record.uri == entry.uri && !entry.is_prompt())?.files.as_ref()
    }

    /// How often the user has revoked the skill that has this URI on the server.
    pub fn revocations(&self, uri: &str) -> u32 {
        self.approval_records().find(|record| record.uri == uri).map_or(0, |record| record.revocations)
    }

    /// Until its manifest is read again, a skill is taken to be as it was approved. Each fetch is checked against that.
    pub(super) fn recall_manifests(&mut self) {
        let Some(mut listing) = self.listing.take() else { return };
        for entry in listing.entries.iter_mut().filter(|entry| entry.files == Files::Unread) {
            entry.files = self.approved(entry).map_or(Files::Unread, Files::clone);
        }
        self.listing = Some(listing);
    }

    fn approval_records(&self) -> impl Iterator<Item = &Approved> {
        self.approvals.values().filter_map(Stored::valid)
    }

    fn replace_approval(
        &self,
        uri: &str,
        files: Option<Files>,
        revocations: u32,
        summary: String,
    ) -> Result<RecordWrite, Refusal> {
        let record = Approved { server: self.label.clone(), uri: uri.to_owned(), files, revocations };
        let folder = store::approvals_folder(&self.setting, &self.key);
        let location = path::join(&folder, &format!("{}.json", store::key(uri)));
        self.approvals.get(&location).unwrap_or(&Stored::Absent).replace(location.clone(), Some(record), summary)
    }
}
