//! Where consent, approvals and caches lie.
//!
//! Each decision is a file of its own, which the host writes atomically. So writers need no lock, and none can undo
//! another's work or damage more than its own record.

use knowhow_base::digest::sha256;
use knowhow_base::files::{FileSystem, Kind, single};
use knowhow_base::problem::{FileProblem, Refusal};
use knowhow_base::{encoding, path};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::McpSettings;

pub const MAX_RECORD_BYTES: usize = 1024 * 1024;
const VERSION: u32 = 1;
const KEY_HEX_DIGITS: usize = 32;

#[derive(Clone, Debug, Default)]
pub enum Stored<T> {
    #[default]
    Absent,
    Valid(T),
    Damaged,
    /// Written by a later version of Knowhow.
    Newer,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    record: T,
}

/// A decision for the host to write.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RecordWrite {
    pub location: String,
    /// Without it, the record is removed.
    pub content: Option<String>,
    /// What is there now is damaged, so it must be kept under another name, and the user told.
    pub set_aside: bool,
    /// The key of a server whose cached listing and files go with this decision.
    pub forget: Option<String>,
    /// What it means, for the user.
    pub summary: String,
}

impl<T: Serialize + DeserializeOwned> Stored<T> {
    pub fn read(file: Option<Result<Vec<u8>, FileProblem>>) -> Self {
        let Some(file) = file else { return Self::Absent };
        let bytes = file.unwrap_or_default();
        match serde_json::from_str::<Versioned<serde_json::Value>>(&encoding::decode(&bytes).unwrap_or_default()) {
            Ok(Versioned { version: VERSION, record }) => T::deserialize(record).map_or(Self::Damaged, Self::Valid),
            Ok(Versioned { version, .. }) if version > VERSION => Self::Newer,
            _ => Self::Damaged,
        }
    }

    /// Reads the record at `location`.
    pub async fn load(fs: &impl FileSystem, location: &str, max_bytes: usize) -> Self {
        if fs.stat(&[location]).await.iter().all(|stat| stat.kind == Kind::Missing) {
            return Self::Absent;
        }
        Self::read(Some(single(fs.read(&[location], max_bytes).await).map_err(|cause| FileProblem::unreadable(&cause))))
    }

    pub fn valid(&self) -> Option<&T> {
        match self {
            Self::Valid(record) => Some(record),
            _ => None,
        }
    }

    /// Why the record does not count, if there is one that does not.
    pub fn flaw(&self, location: &str) -> Option<String> {
        match self {
            Self::Damaged => Some(format!("The record {location} is damaged, so it does not count.")),
            Self::Newer => Some(format!("The record {location} is from a newer Knowhow. Update this one.")),
            Self::Absent | Self::Valid(_) => None,
        }
    }

    pub fn replace(&self, location: String, record: Option<T>, summary: String) -> Result<RecordWrite, Refusal> {
        if matches!(self, Self::Newer) {
            return Err(Refusal(self.flaw(&location).unwrap_or_default()));
        }
        let content =
            record.and_then(|record| serde_json::to_string_pretty(&Versioned { version: VERSION, record }).ok());
        Ok(RecordWrite { location, content, set_aside: matches!(self, Self::Damaged), forget: None, summary })
    }
}

/// A name for `text` that is safe in a path, and that no other text can be made to share.
pub fn key(text: &str) -> String {
    sha256(text.as_bytes()).trim_start_matches("sha256:")[..KEY_HEX_DIGITS].to_owned()
}

pub fn consent_location(setting: &McpSettings, server: &str) -> String {
    path::join(&setting.config_folder, &format!("consent/{server}.json"))
}

pub fn approvals_folder(setting: &McpSettings, server: &str) -> String {
    path::join(&setting.config_folder, &format!("approvals/{server}"))
}

pub fn shown_location(setting: &McpSettings, server: &str, uri: &str) -> String {
    path::join(&setting.config_folder, &format!("shown/{server}/{}.json", key(uri)))
}

pub fn approved_text_location(setting: &McpSettings, server: &str, uri: &str) -> String {
    path::join(&setting.config_folder, &format!("approved-text/{server}/{}.json", key(uri)))
}

pub fn listing_location(setting: &McpSettings, server: &str) -> String {
    path::join(&setting.cache_folder, &format!("listings/{server}"))
}

pub fn file_name(server: &str, digest: &str) -> String {
    format!("{server}-{}", key(digest))
}

pub fn file_location(setting: &McpSettings, server: &str, digest: &str) -> String {
    path::join(&setting.cache_folder, &format!("remote-files/{}", file_name(server, digest)))
}
