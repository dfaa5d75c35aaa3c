//! The questions that a scan asks about a path.

use knowhow_base::files::{Entry, FileSystem, IoError, Kind, Stat, read_files};
use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::{encoding, path};
use serde::{Deserialize, Serialize};

use super::rules::{is_git, is_markdown, is_never_searched};
use super::stat_cache::FsQuery;

const MAX_TEXT_BYTES: usize = 1024 * 1024;

/// A folder's subfolders, links, Markdown files and Git's markers, in name order.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Listing(pub Result<Vec<Entry>, IoError>);

impl FsQuery for Listing {
    async fn fetch(fs: &impl FileSystem, folders: &[(&str, Stat)]) -> Vec<Self> {
        let matters = |entry: &Entry| match entry.kind {
            _ if is_git(&entry.name) => true,
            Kind::Folder | Kind::Link => !is_never_searched(&entry.name),
            _ => is_markdown(&entry.name) || entry.name == ".gitignore",
        };
        let tidy = |mut entries: Vec<Entry>| {
            entries.retain(matters);
            entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
            entries.shrink_to_fit();
            entries
        };
        fs.list(&paths(folders)).await.into_iter().map(|entries| Self(entries.map(tidy))).collect()
    }

    fn is_failure(&self) -> bool {
        self.0.is_err()
    }
}

impl Listing {
    pub fn entries(&self) -> &[Entry] {
        self.0.as_deref().unwrap_or_default()
    }
}

/// Where a path leads.
#[derive(PartialEq, Serialize, Deserialize)]
pub enum Target {
    Missing,
    Failed(IoError),
    Found { real: String, kind: Kind },
}

impl FsQuery for Target {
    async fn fetch(fs: &impl FileSystem, links: &[(&str, Stat)]) -> Vec<Self> {
        let target = |((_, stat), real): (&(&str, Stat), Result<String, IoError>)| match real {
            _ if stat.kind == Kind::Missing => Self::Missing,
            Ok(real) => Self::Found { real: path::normalize(&real), kind: stat.kind },
            Err(cause) => Self::Failed(cause),
        };
        links.iter().zip(fs.resolve(&paths(links)).await).map(target).collect()
    }

    fn is_failure(&self) -> bool {
        matches!(self, Self::Failed(_))
    }
}

impl Target {
    pub fn folder(&self) -> Option<&str> {
        match self {
            Self::Found { real, kind: Kind::Folder } => Some(real),
            _ => None,
        }
    }
}

/// The text of a small file, such as `knowhow.json` or `.gitignore`; empty if there is none.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct TextFile(pub Result<String, FileProblem>);

impl FsQuery for TextFile {
    async fn fetch(fs: &impl FileSystem, files: &[(&str, Stat)]) -> Vec<Self> {
        let settings = |((_, stat), bytes): (&(&str, Stat), Result<Vec<u8>, FileProblem>)| match stat.kind {
            Kind::Missing => Self(Ok(String::new())),
            _ => Self(bytes.and_then(|bytes| Ok(encoding::decode(&bytes)?.into_owned()))),
        };
        files.iter().zip(read_files(fs, files, MAX_TEXT_BYTES).await).map(settings).collect()
    }

    fn is_failure(&self) -> bool {
        self.0.as_ref().is_err_and(|fault| fault.code == Code::Unreadable)
    }
}

fn paths<'a>(batch: &[(&'a str, Stat)]) -> Vec<&'a str> {
    batch.iter().map(|(path, _)| *path).collect()
}
