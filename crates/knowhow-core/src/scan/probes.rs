//! The questions that a scan asks about a path.

use serde::{Deserialize, Serialize};

use super::memo::Probe;
use super::rules::{is_markdown, is_never_searched};
use crate::files::{Entry, Failure, FileSystem, Kind, Stat};
use crate::problem::{Code, Fault};
use crate::{path, text};

const MAX_SETTINGS_BYTES: usize = 1024 * 1024;

/// A folder's subfolders, links and Markdown files, in name order.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Listing(pub Result<Vec<Entry>, Failure>);

impl Probe for Listing {
    async fn fetch(fs: &impl FileSystem, folders: &[(&str, Stat)]) -> Vec<Self> {
        let matters = |entry: &Entry| match entry.kind {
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
    Failed(Failure),
    Found { real: String, kind: Kind },
}

impl Probe for Target {
    async fn fetch(fs: &impl FileSystem, links: &[(&str, Stat)]) -> Vec<Self> {
        let target = |((_, stat), real): (&(&str, Stat), Result<String, Failure>)| match real {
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

/// The text of a configuration or ignore file; empty if there is none.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Settings(pub Result<String, Fault>);

impl Probe for Settings {
    async fn fetch(fs: &impl FileSystem, files: &[(&str, Stat)]) -> Vec<Self> {
        let settings = |((_, stat), bytes): (&(&str, Stat), Result<Vec<u8>, Fault>)| match stat.kind {
            Kind::Missing => Self(Ok(String::new())),
            _ => Self(bytes.and_then(|bytes| Ok(text::decode(&bytes)?.into_owned()))),
        };
        files.iter().zip(read_files(fs, files, MAX_SETTINGS_BYTES).await).map(settings).collect()
    }

    fn is_failure(&self) -> bool {
        self.0.as_ref().is_err_and(|fault| fault.code == Code::Unreadable)
    }
}

/// Reads the files whose stat allows it. A pipe, a device or a huge file is never opened.
pub async fn read_files(fs: &impl FileSystem, files: &[(&str, Stat)], max_bytes: usize) -> Vec<Result<Vec<u8>, Fault>> {
    let refusal = |stat: &Stat| match stat.kind {
        Kind::Missing => Some(Fault::unreadable("it does not exist")),
        Kind::Folder => Some(Fault::new(Code::SpecialFile, "It is a folder, not a regular file.")),
        Kind::Special => Some(special_file()),
        _ if stat.size > max_bytes as f64 => {
            Some(Fault::new(Code::FileTooLarge, format!("It is too large: the limit is {} MiB.", max_bytes >> 20)))
        }
        _ => None,
    };
    let readable: Vec<&str> = files.iter().filter(|(_, stat)| refusal(stat).is_none()).map(|(path, _)| *path).collect();
    let mut contents = fs.read(&readable, max_bytes).await.into_iter();
    let content = |(_, stat): &(&str, Stat)| match refusal(stat) {
        Some(fault) => Err(fault),
        None => crate::files::single(Vec::from_iter(contents.next())).map_err(|cause| Fault::unreadable(&cause)),
    };
    files.iter().map(content).collect()
}

pub fn special_file() -> Fault {
    Fault::new(Code::SpecialFile, "It is a pipe, a socket or a device, not a regular file.")
}

fn paths<'a>(batch: &[(&'a str, Stat)]) -> Vec<&'a str> {
    batch.iter().map(|(path, _)| *path).collect()
}
