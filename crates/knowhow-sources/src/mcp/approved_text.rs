//! The text of a skill as the user approved it, from which a later review shows what changed.
//!
//! A server has only its current files, and the cache may be deleted, so this lies beside the approvals. It is a record
//! of its own because approvals are read for every message.

use std::collections::BTreeMap;

use knowhow_base::files::FileSystem;
use knowhow_skill::spec::MAX_FILE_BYTES;
use serde::{Deserialize, Serialize};

use super::servers::Server;
use super::store::{self, Stored};

/// JSON's escapes can make a text several times as long.
const MAX_BYTES: usize = 4 * MAX_FILE_BYTES;

/// The stored text of one approved skill's files.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ApprovedText {
    pub by_digest: BTreeMap<String, String>,
}

impl Server {
    /// Empty if none was kept. `uri` is the server's own.
    pub async fn approved_text(&self, fs: &impl FileSystem, uri: &str) -> ApprovedText {
        let location = store::approved_text_location(&self.setting, &self.key, uri);
        match Stored::load(fs, &location, MAX_BYTES).await {
            Stored::Valid(text) => text,
            Stored::Absent | Stored::Damaged | Stored::Newer => ApprovedText::default(),
        }
    }

    pub fn keep_approved_text(&self, uri: &str, text: ApprovedText) {
        self.replace_approved_text(uri, Some(text));
    }

    pub fn forget_approved_text(&self, uri: &str) {
        self.replace_approved_text(uri, None);
    }

    /// The text goes with the approval that is being replaced, so nothing of the earlier record is worth keeping.
    fn replace_approved_text(&self, uri: &str, text: Option<ApprovedText>) {
        let location = store::approved_text_location(&self.setting, &self.key, uri);
        if let Ok(record) = Stored::Absent.replace(location, text, String::new()) {
            self.queue.leave(record);
        }
    }
}
