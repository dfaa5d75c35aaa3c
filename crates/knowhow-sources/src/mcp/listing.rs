//! A server's listing: its skills and prompts, in one form for all formats. The cache keeps one for each server.

use std::collections::BTreeMap;

use knowhow_base::wording::one_line;
use knowhow_skill::address;
use knowhow_skill::frontmatter::Key;
use knowhow_skill::spec::{MAX_FILE_BYTES, MAX_FILES};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::error::{ServerError, ServerErrorKind};
use super::store;
pub use knowhow_skill::address::SKILL_FILE;

pub(super) const MAX_LISTING_BYTES: usize = 16 * 1024 * 1024;
const VERSION: u32 = 1;
/// Real servers say 0, which would mean a listing for every message.
const MIN_TTL_MS: f64 = 60_000.0;
const MAX_TTL_MS: f64 = 24.0 * 3_600_000.0;
const HANG_MEMORY_MS: f64 = 10.0 * 60_000.0;
const MAX_NAME_CHARS: usize = 200;
const MAX_DESCRIPTION_CHARS: usize = 1024;

/// What a server offered when it was last asked, and how the last attempt went.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    pub(super) version: u32,
    /// When the server was last asked, in milliseconds since 1970.
    pub asked_at: f64,
    pub ttl_ms: f64,
    pub entries: Vec<Entry>,
    /// What was left out, and why.
    pub warnings: Vec<String>,
    /// The entries that were left out, which must not load in some laxer way.
    pub(super) refused: Vec<Refused>,
    /// Why the last attempt failed. The entries are then those of the last one that did not.
    pub failure: Option<String>,
    /// The last attempt timed out.
    pub hung: bool,
    /// When a command gave up waiting for this listing, if the server has not been heard from since.
    pub abandoned_at: Option<f64>,
}

/// An entry that was left out of a listing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Refused {
    pub uri: String,
    pub warning: String,
}

/// One skill or prompt of a listing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The server's own URI for its `SKILL.md`, or a prompt's name.
    pub uri: String,
    pub name: String,
    pub description: String,
    pub format: Format,
    /// The frontmatter as the server lists it, in the formats that do.
    pub frontmatter: Option<Map<String, Value>>,
    pub files: Files,
    /// `disable-model-invocation: true`, which some formats show only once the skill is fetched.
    pub user_only: bool,
    /// The server does not list the skill, which was found by its URI.
    pub unlisted: bool,
}

/// The way in which a server publishes an entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Format {
    Extension,
    /// The extension before it had sizes.
    Draft,
    Index,
    Resources,
    /// Resources, through the tools `list_resources` and `read_resource`.
    Tools,
    Prompt(Vec<Parameter>),
}

/// One parameter of a prompt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub required: bool,
}

/// What a server says about a skill's files. Approvals store this, so its serialized form must not change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Files {
    /// Not known yet: a `_manifest` is read only when the skill is reviewed, approved or loaded.
    Unread,
    /// Files with digests, in order of path.
    Pinned(Vec<File>),
    /// Paths without digests.
    Named(Vec<String>),
    /// The server does not say which files there are.
    Dynamic,
}

/// One file of a skill, with its digest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    /// The path within the skill's folder.
    pub path: String,
    pub uri: String,
    pub digest: String,
    pub size: Option<u64>,
}

/// The digests of a skill's files, by path.
pub type Digests = BTreeMap<String, String>;

/// Why an entry cannot be used. The message ends the sentence "It was left out, because …".
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum EntryError {
    #[error("it has no {0}")]
    Missing(&'static str),
    #[error("{0} are not supported")]
    Unsupported(&'static str),
    #[error("it is not JSON with a list of \"skills\"")]
    BadIndex,
    #[error("its URI does not end in NAME/SKILL.md")]
    BadUri,
    #[error("its name is not that of its folder")]
    NameMismatch,
    #[error("its \"resources\" are missing or malformed")]
    BadResources,
    #[error("one of its files has no {0}")]
    FileLacks(&'static str),
    #[error("one of its files lies outside its folder")]
    OutsideFolder,
    #[error("it names a file twice")]
    DuplicateFile,
    #[error("SKILL.md is not among its files")]
    NoSkillFile,
    #[error("a digest is not of the form sha256:HEX")]
    BadDigest,
    #[error("it has more than the limit of {MAX_FILES} files")]
    TooManyFiles,
    #[error("its files are over the limit of 16 MiB in all")]
    TooLarge,
}

impl Listing {
    /// Parses a cached listing. One that is damaged or from another version is ignored: the server can be asked again.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        serde_json::from_slice::<Self>(bytes).ok().filter(|listing| listing.version == VERSION)
    }

    pub fn write(self) -> Vec<u8> {
        store::to_json(&Self { version: VERSION, ..self }).into_bytes()
    }

    /// Adds the skill, or replaces what was known of it.
    pub(super) fn put(&mut self, entry: Entry) {
        match self.entries.iter_mut().find(|known| known.uri == entry.uri && !known.is_prompt()) {
            Some(known) => *known = entry,
            None => self.entries.push(entry),
        }
    }

    pub(super) fn note_attempt(&mut self, now: f64, error: Option<&ServerError>) {
        self.asked_at = now;
        self.abandoned_at = None;
        self.failure = error.map(ServerError::sentence);
        self.hung = error.is_some_and(|error| error.kind == ServerErrorKind::Hung);
    }

    pub(super) fn has_hung_lately(&self, now: f64) -> bool {
        self.hung && (now - self.asked_at).abs() < HANG_MEMORY_MS
    }

    pub(super) fn was_abandoned_lately(&self, now: f64) -> bool {
        self.abandoned_at.is_some_and(|abandoned_at| (now - abandoned_at).abs() < HANG_MEMORY_MS)
    }

    /// Whether the listing only records that a command gave up waiting.
    pub(super) fn is_placeholder(&self) -> bool {
        self.asked_at == 0.0
    }

    /// Whether its time to live has passed, or the clock was set back by as much.
    pub(super) fn is_stale(&self, now: f64) -> bool {
        let ttl = if self.failure.is_some() { MIN_TTL_MS } else { self.ttl_ms.clamp(MIN_TTL_MS, MAX_TTL_MS) };
        (now - self.asked_at).abs() >= ttl
    }
}

impl Entry {
    pub(super) fn new(format: Format, uri: &str, name: &str, description: &str) -> Self {
        Self {
            uri: uri.to_owned(),
            name: one_line(name, MAX_NAME_CHARS),
            description: one_line(description, MAX_DESCRIPTION_CHARS),
            user_only: matches!(format, Format::Prompt(_)),
            format,
            frontmatter: None,
            files: Files::Dynamic,
            unlisted: false,
        }
    }

    pub(super) fn with_frontmatter(mut self, frontmatter: Option<&Map<String, Value>>) -> Self {
        self.frontmatter = frontmatter.cloned();
        self.user_only = self.flag(Key::DisableModelInvocation) == Some(true);
        self
    }

    pub fn is_prompt(&self) -> bool {
        matches!(self.format, Format::Prompt(_))
    }

    pub fn flag(&self, key: Key) -> Option<bool> {
        self.frontmatter.as_ref()?.get(key.spelling())?.as_bool()
    }

    pub fn prose(&self, key: Key) -> Option<String> {
        Some(one_line(self.frontmatter.as_ref()?.get(key.spelling())?.as_str()?, MAX_DESCRIPTION_CHARS))
    }

    /// The description, followed by `when_to_use`.
    pub fn purpose(&self) -> String {
        match self.prose(Key::WhenToUse) {
            Some(when_to_use) => format!("{} {when_to_use}", self.description),
            None => self.description.clone(),
        }
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        match &self.files {
            Files::Pinned(files) => files.iter().find(|file| file.path == path),
            _ => None,
        }
    }

    /// The paths of the skill's files, if the server gives them.
    pub fn paths(&self) -> Option<Vec<&str>> {
        match &self.files {
            Files::Pinned(files) => Some(files.iter().map(|file| file.path.as_str()).collect()),
            Files::Named(paths) => Some(paths.iter().map(String::as_str).collect()),
            Files::Unread | Files::Dynamic => None,
        }
    }

    pub(super) fn uri_of(&self, path: &str) -> String {
        match self.file(path) {
            Some(file) => file.uri.clone(),
            None if path == SKILL_FILE => self.uri.clone(),
            None => format!("{}/{}", knowhow_base::path::parent(&self.uri), address::encode_path(path)),
        }
    }

    /// A hash of the whole set of the skill's URIs and digests, which is what the user approves.
    pub fn fingerprint(&self) -> Option<String> {
        let Files::Pinned(files) = &self.files else { return None };
        let pairs: Vec<_> = files.iter().map(|file| (&file.uri, &file.digest)).collect();
        Some(store::key(&store::to_json(&pairs)))
    }
}

impl Files {
    /// The digest of each file. Empty if the server gives none.
    pub fn digests(&self) -> Digests {
        let Self::Pinned(files) = self else { return Digests::new() };
        files.iter().map(|file| (file.path.clone(), file.digest.clone())).collect()
    }

    pub(super) fn pinned(mut files: Vec<File>) -> Result<Self, EntryError> {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        check_paths(&files.iter().map(|file| file.path.as_str()).collect::<Vec<_>>())?;
        if files.iter().any(|file| !is_digest(&file.digest)) {
            return Err(EntryError::BadDigest);
        }
        if files.iter().filter_map(|file| file.size).fold(0, u64::saturating_add) > MAX_FILE_BYTES as u64 {
            return Err(EntryError::TooLarge);
        }
        Ok(Self::Pinned(files))
    }

    pub(super) fn named(mut paths: Vec<String>) -> Result<Self, EntryError> {
        paths.sort();
        check_paths(&knowhow_base::files::borrowed(&paths))?;
        Ok(Self::Named(paths))
    }
}

/// The name of the folder that holds the `SKILL.md` at `uri`.
pub fn folder_name(uri: &str) -> Option<String> {
    let name = uri.strip_suffix("/SKILL.md")?.rsplit('/').next().filter(|name| !name.is_empty())?;
    Some(address::decode(name))
}

fn check_paths(sorted: &[&str]) -> Result<(), EntryError> {
    let leaves_folder = |path: &&str| path.split(['/', '\\']).any(|part| matches!(part, "" | "." | ".."));
    if sorted.len() > MAX_FILES {
        Err(EntryError::TooManyFiles)
    } else if sorted.iter().any(leaves_folder) {
        Err(EntryError::OutsideFolder)
    } else if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
        Err(EntryError::DuplicateFile)
    } else if !sorted.contains(&SKILL_FILE) {
        Err(EntryError::NoSkillFile)
    } else {
        Ok(())
    }
}

/// Whether `digest` is `sha256:` and 64 lower-case hex digits.
pub fn is_digest(digest: &str) -> bool {
    let is_hex = |hex: &str| hex.len() == 64 && hex.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    digest.strip_prefix("sha256:").is_some_and(is_hex)
}
