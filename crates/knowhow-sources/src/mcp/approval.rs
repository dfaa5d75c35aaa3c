//! The user's approval of a skill's content, which is bound to the whole set of its URIs and digests.

use knowhow_base::path;
use knowhow_base::problem::Refusal;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::listing::{Entry, Files};
use super::servers::Server;
use super::store::{self, Decision, Stored};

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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Approved {
    /// For whoever reads the record.
    server: String,
    uri: String,
    files: Files,
}

impl Server {
    pub fn approval(&self, entry: &Entry) -> Approval {
        match (&entry.files, self.approved(entry)) {
            (Files::Named(_) | Files::Dynamic, _) => Approval::EachTime,
            (_, None) => Approval::Needed,
            (Files::Pinned(_), Some(approved)) if approved.files == entry.files => Approval::Approved,
            (_, Some(_)) => Approval::Changed,
        }
    }

    pub fn approve(&self, entry: &Entry, summary: String) -> Result<Decision, Refusal> {
        let approved = Approved { server: self.label.clone(), uri: entry.uri.clone(), files: entry.files.clone() };
        self.replace_approval(&entry.uri, Some(approved), summary)
    }

    /// `uri` is the server's own.
    pub fn revoke(&self, uri: &str, summary: String) -> Result<Decision, Refusal> {
        self.replace_approval(uri, None, summary)
    }

    /// The server's own URIs, of listed skills or not.
    pub fn approved_uris(&self) -> impl Iterator<Item = &str> {
        self.approvals.values().filter_map(Stored::valid).map(|approved| approved.uri.as_str())
    }

    pub(super) fn approved(&self, entry: &Entry) -> Option<&Approved> {
        let mut records = self.approvals.values().filter_map(Stored::valid);
        records.find(|approved| approved.uri == entry.uri && !entry.is_prompt())
    }

    /// Until its manifest is read again, a skill is taken to be as it was approved. Each fetch is checked against that.
    pub(super) fn recall_manifests(&mut self) {
        let Some(mut listing) = self.listing.take() else { return };
        for entry in listing.entries.iter_mut().filter(|entry| entry.files == Files::Unread) {
            entry.files = self.approved(entry).map_or(Files::Unread, |approved| approved.files.clone());
        }
        self.listing = Some(listing);
    }

    fn replace_approval(&self, uri: &str, record: Option<Approved>, summary: String) -> Result<Decision, Refusal> {
        let folder = store::approvals_folder(&self.setting, &self.key);
        let location = path::join(&folder, &format!("{}.json", store::key(uri)));
        self.approvals.get(&location).unwrap_or(&Stored::Absent).replace(location.clone(), record, summary)
    }
}
