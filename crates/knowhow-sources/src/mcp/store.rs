//! Where consent, approvals and caches are stored, and the format of a stored record.
//!
//! Each decision is a file of its own, which the host writes atomically. So writers need no lock, and none can undo
//! another's work or damage more than its own record.

use knowhow_base::digest::sha256;
use knowhow_base::files::{FileSystem, Kind, single};
use knowhow_base::problem::FileProblem;
use knowhow_base::{encoding, path};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::settings::McpSettings;

pub(super) const MAX_RECORD_BYTES: usize = 1024 * 1024;
const VERSION: u32 = 1;
const KEY_HEX_DIGITS: usize = 32;

/// The state of one record on disk.
#[derive(Clone, Debug)]
pub(super) enum Stored<T> {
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

/// Why the record at a location does not count.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RecordError {
    #[error("The record {0} is damaged, so it does not count.")]
    Damaged(String),
    #[error("The record {0} is from a newer Knowhow. Update this one.")]
    Newer(String),
}

/// A record for the host to write or remove.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RecordWrite {
    pub location: String,
    /// Without content, the record is removed.
    pub content: Option<String>,
    /// The present file is damaged, so it must be kept under another name, and the user told.
    pub set_aside: bool,
}

/// A consent or an approval that the user has just given or taken back.
#[derive(Debug, Serialize, Tsify)]
pub struct Decision {
    pub record: RecordWrite,
    /// What the decision means, for the user.
    pub summary: String,
    /// The key of a server whose cached listing and files are to be removed.
    pub forget: Option<String>,
}

/// A folder of the cache that the host writes and the core reads.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub(super) enum McpCacheFolder {
    Listings,
    RemoteFiles,
    EditorPolicy,
}

/// The paths of everything that is stored about one server.
#[derive(Clone)]
pub(super) struct Locations {
    pub settings: McpSettings,
    /// The server's key.
    pub server: String,
}

impl<T: Serialize + DeserializeOwned> Stored<T> {
    /// Parses a record. `file` is `None` if it does not exist.
    pub fn parse(file: Option<Result<Vec<u8>, FileProblem>>) -> Self {
        let Some(file) = file else { return Self::Absent };
        let json = file.ok().and_then(|bytes| serde_json::from_str(&encoding::decode(&bytes).ok()?).ok());
        match json {
            Some(Versioned::<serde_json::Value> { version: VERSION, record }) => {
                T::deserialize(record).map_or(Self::Damaged, Self::Valid)
            }
            Some(Versioned { version, .. }) if version > VERSION => Self::Newer,
            _ => Self::Damaged,
        }
    }

    pub async fn load(fs: &impl FileSystem, location: &str, max_bytes: usize) -> Self {
        if fs.stat(&[location]).await.iter().all(|stat| stat.kind == Kind::Missing) {
            return Self::Absent;
        }
        let file = single(fs.read(&[location], max_bytes).await);
        Self::parse(Some(file.map_err(|cause| FileProblem::unreadable(&cause))))
    }

    pub fn valid(&self) -> Option<&T> {
        match self {
            Self::Valid(record) => Some(record),
            _ => None,
        }
    }

    pub fn error(&self, location: &str) -> Option<RecordError> {
        match self {
            Self::Damaged => Some(RecordError::Damaged(location.to_owned())),
            Self::Newer => Some(RecordError::Newer(location.to_owned())),
            Self::Absent | Self::Valid(_) => None,
        }
    }

    /// The write that puts `record` in this one's place. A newer Knowhow's record is never replaced.
    pub fn replace(&self, location: String, record: T) -> Result<RecordWrite, RecordError> {
        if matches!(self, Self::Newer) {
            return Err(RecordError::Newer(location));
        }
        Ok(RecordWrite { set_aside: matches!(self, Self::Damaged), ..RecordWrite::new(location, Some(record)) })
    }
}

impl RecordWrite {
    pub(super) fn new(location: String, record: Option<impl Serialize>) -> Self {
        let content = record.map(|record| format!("{:#}", serde_json::json!(Versioned { version: VERSION, record })));
        Self { location, content, set_aside: false }
    }
}

impl McpCacheFolder {
    pub fn location(&self, settings: &McpSettings) -> String {
        // The serialized name is also the one in the TypeScript type, so the two sides cannot differ.
        path::join(&settings.cache_folder, to_json(self).trim_matches('"'))
    }
}

impl Locations {
    pub fn consent(&self) -> String {
        path::join(&self.settings.config_folder, &format!("consent/{}.json", self.server))
    }

    pub fn approvals_folder(&self) -> String {
        path::join(&self.settings.config_folder, &format!("approvals/{}", self.server))
    }

    pub fn approval(&self, uri: &str) -> String {
        self.skill_record("approvals", uri)
    }

    pub fn reviewed(&self, uri: &str) -> String {
        self.skill_record("shown", uri)
    }

    pub fn approved_text(&self, uri: &str) -> String {
        self.skill_record("approved-text", uri)
    }

    pub fn listing(&self) -> String {
        path::join(&McpCacheFolder::Listings.location(&self.settings), &self.server)
    }

    pub fn cached_file_name(&self, digest: &str) -> String {
        format!("{}-{}", self.server, key(digest))
    }

    pub fn cached_file(&self, digest: &str) -> String {
        path::join(&McpCacheFolder::RemoteFiles.location(&self.settings), &self.cached_file_name(digest))
    }

    fn skill_record(&self, folder: &str, uri: &str) -> String {
        path::join(&self.settings.config_folder, &format!("{folder}/{}/{}.json", self.server, key(uri)))
    }
}

/// A name for `text` that is safe in a path, and that no other text can be made to share.
pub(super) fn key(text: &str) -> String {
    sha256(text.as_bytes()).trim_start_matches("sha256:")[..KEY_HEX_DIGITS].to_owned()
}

pub(super) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every map here has strings for keys")
}
