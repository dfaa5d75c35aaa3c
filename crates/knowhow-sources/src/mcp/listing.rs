//! What a server offers, in one form for all formats. This is what the cache keeps.

use knowhow_base::wording::one_line;
use knowhow_skill::address;
use knowhow_skill::spec::{MAX_FILE_BYTES, MAX_FILES};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::session::{ServerError, ServerErrorKind};
use super::store;
pub use knowhow_skill::address::SKILL_FILE;

pub const MAX_LISTING_BYTES: usize = 16 * 1024 * 1024;
const VERSION: u32 = 1;
/// Real servers say 0, which would mean a listing for every message.
const MIN_TTL_MS: f64 = 60_000.0;
const MAX_TTL_MS: f64 = 24.0 * 3_600_000.0;
const HANG_MEMORY_MS: f64 = 10.0 * 60_000.0;
const MAX_NAME_CHARS: usize = 200;
const MAX_DESCRIPTION_CHARS: usize = 1024;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Listing {
    version: u32,
    /// When the server was last asked, in milliseconds since 1970.
    pub asked_at: f64,
    pub ttl_ms: f64,
    pub entries: Vec<Entry>,
    /// What was left out, and why.
    pub warnings: Vec<String>,
    /// The URIs of the entries that were left out, which must not load in some laxer way.
    pub refused: Vec<String>,
    /// Why the last attempt failed. The entries are then those of the last one that did not.
    pub failure: Option<String>,
    /// That attempt ran out of time.
    #[serde(default)]
    pub hung: bool,
    /// When a command gave up waiting for this listing, if the server has not been heard from since.
    #[serde(default)]
    pub abandoned_at: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The server's own URI for its `SKILL.md`, or a prompt's name.
    pub uri: String,
    pub name: String,
    pub description: String,
    pub format: Format,
    /// As the server lists it, in the formats that do.
    pub frontmatter: Option<Map<String, Value>>,
    pub files: Files,
    /// `disable-model-invocation: true`, which some formats show only once the skill is fetched.
    pub user_only: bool,
    /// It was found by its URI.
    pub unlisted: bool,
}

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub required: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Files {
    /// Its `_manifest` is read only when it is approved or loaded.
    Unread,
    /// In order of path.
    Pinned(Vec<File>),
    /// Paths without digests.
    Named(Vec<String>),
    Dynamic,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    /// From the skill's folder.
    pub path: String,
    pub uri: String,
    pub digest: String,
    pub size: Option<u64>,
}

impl Listing {
    /// `None` if it is damaged or from another version, since the server can be asked again.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        serde_json::from_slice::<Self>(bytes).ok().filter(|listing| listing.version == VERSION)
    }

    pub fn write(self) -> Vec<u8> {
        serde_json::to_vec(&Self { version: VERSION, ..self }).unwrap_or_default()
    }

    /// Adds the skill, or replaces what was known of it.
    pub fn put(&mut self, entry: Entry) {
        match self.entries.iter_mut().find(|known| known.uri == entry.uri && !known.is_prompt()) {
            Some(known) => *known = entry,
            None => self.entries.push(entry),
        }
    }

    pub fn note_attempt(&mut self, now: f64, trouble: Option<&ServerError>) {
        self.asked_at = now;
        self.abandoned_at = None;
        self.failure = trouble.map(ServerError::sentence);
        self.hung = trouble.is_some_and(|trouble| trouble.kind == ServerErrorKind::Hung);
    }

    pub fn has_hung_lately(&self, now: f64) -> bool {
        self.hung && (now - self.asked_at).abs() < HANG_MEMORY_MS
    }

    pub fn was_abandoned_lately(&self, now: f64) -> bool {
        self.abandoned_at.is_some_and(|abandoned_at| (now - abandoned_at).abs() < HANG_MEMORY_MS)
    }

    /// Whether it only records that a command gave up waiting.
    pub fn is_placeholder(&self) -> bool {
        self.asked_at == 0.0
    }

    /// A clock that was set back makes it stale too.
    pub fn is_stale(&self, now: f64) -> bool {
        let ttl = if self.failure.is_some() { MIN_TTL_MS } else { self.ttl_ms.clamp(MIN_TTL_MS, MAX_TTL_MS) };
        (now - self.asked_at).abs() >= ttl
    }
}

impl Entry {
    pub fn new(format: Format, uri: &str, name: &str, description: &str) -> Self {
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

    pub fn with_frontmatter(mut self, frontmatter: Option<&Map<String, Value>>) -> Self {
        self.frontmatter = frontmatter.cloned();
        self.user_only = self.flag("disable-model-invocation") == Some(true);
        self
    }

    pub fn is_prompt(&self) -> bool {
        matches!(self.format, Format::Prompt(_))
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.frontmatter.as_ref()?.get(key)?.as_bool()
    }

    pub fn prose(&self, key: &str) -> Option<String> {
        Some(one_line(self.frontmatter.as_ref()?.get(key)?.as_str()?, MAX_DESCRIPTION_CHARS))
    }

    /// The description, followed by `when_to_use`.
    pub fn purpose(&self) -> String {
        [self.description.clone(), self.prose("when_to_use").unwrap_or_default()].join(" ")
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        match &self.files {
            Files::Pinned(files) => files.iter().find(|file| file.path == path),
            _ => None,
        }
    }

    /// `None` if the server does not say.
    pub fn paths(&self) -> Option<Vec<&str>> {
        match &self.files {
            Files::Pinned(files) => Some(files.iter().map(|file| file.path.as_str()).collect()),
            Files::Named(paths) => Some(paths.iter().map(String::as_str).collect()),
            Files::Unread | Files::Dynamic => None,
        }
    }

    pub fn uri_of(&self, path: &str) -> String {
        match self.file(path) {
            Some(file) => file.uri.clone(),
            None if path == SKILL_FILE => self.uri.clone(),
            None => format!("{}/{}", knowhow_base::path::parent(&self.uri), address::encode_path(path)),
        }
    }

    /// Stands for the whole set of its URIs and digests, which is what the user approves.
    pub fn fingerprint(&self) -> Option<String> {
        let Files::Pinned(files) = &self.files else { return None };
        let pairs: Vec<_> = files.iter().map(|file| (&file.uri, &file.digest)).collect();
        serde_json::to_string(&pairs).ok().map(|pairs| store::key(&pairs))
    }
}

impl Files {
    /// An error ends the sentence "It was left out, because …".
    pub fn pinned(mut files: Vec<File>) -> Result<Self, String> {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        check_paths(&files.iter().map(|file| file.path.as_str()).collect::<Vec<_>>())?;
        if files.iter().any(|file| !is_digest(&file.digest)) {
            return Err("a digest is not of the form sha256:HEX".to_owned());
        }
        if files.iter().filter_map(|file| file.size).fold(0, u64::saturating_add) > MAX_FILE_BYTES as u64 {
            return Err("its files are over the limit of 16 MiB in all".to_owned());
        }
        Ok(Self::Pinned(files))
    }

    pub fn named(mut paths: Vec<String>) -> Result<Self, String> {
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

fn check_paths(sorted: &[&str]) -> Result<(), String> {
    let leaves_folder = |path: &&str| path.split(['/', '\\']).any(|part| matches!(part, "" | "." | ".."));
    let flaw = if sorted.len() > MAX_FILES {
        format!("it has more than the limit of {MAX_FILES} files")
    } else if sorted.iter().any(leaves_folder) {
        "one of its files lies outside its folder".to_owned()
    } else if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
        "it names a file twice".to_owned()
    } else if !sorted.contains(&SKILL_FILE) {
        "SKILL.md is not among its files".to_owned()
    } else {
        return Ok(());
    };
    Err(flaw)
}

fn is_digest(digest: &str) -> bool {
    let is_hex = |hex: &str| hex.len() == 64 && hex.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
    digest.strip_prefix("sha256:").is_some_and(is_hex)
}
