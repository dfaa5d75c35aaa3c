//! What the core asks of its host. Each call is a batch, answered in the order asked.

use serde::{Deserialize, Serialize};

use crate::problem::{Code, FileProblem};

/// The host's words for why an operation failed, such as "permission denied".
pub type IoError = String;

/// The disk, as the host lets the core see it. Each call asks about many paths, and answers in their order.
#[expect(async_fn_in_trait, reason = "the core runs on one thread")]
pub trait FileSystem {
    /// Follows links.
    async fn stat(&self, paths: &[&str]) -> Vec<Stat>;
    /// Reports a link as a link.
    async fn list(&self, folders: &[&str]) -> Vec<Result<Vec<Entry>, IoError>>;
    /// The path with every link resolved.
    async fn resolve(&self, paths: &[&str]) -> Vec<Result<String, IoError>>;
    /// Fails, without blocking, on anything but a regular file of at most `max_bytes`.
    async fn read(&self, files: &[&str], max_bytes: usize) -> Vec<Result<Vec<u8>, IoError>>;
}

/// What a path leads to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    #[default]
    Missing,
    File,
    Folder,
    Link,
    /// A pipe, a socket or a device.
    Special,
    /// It may exist, but the host could not look.
    Unknown,
}

/// One name in a folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub kind: Kind,
}

/// Times are milliseconds since 1970, or 0 where the host has none that can be relied on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stat {
    pub kind: Kind,
    pub size: f64,
    pub modified: f64,
    pub changed: f64,
    pub inode: f64,
}

/// Generous bounds on a file system's clock tick: FAT counts in two seconds, the others in 16 ms or less.
const COARSE_TICK_MS: f64 = 2100.0;
const FINE_TICK_MS: f64 = 100.0;

impl Stat {
    /// Whether any change after `now` must alter this stat. A second edit within one clock tick would not.
    pub fn is_settled(&self, now: f64) -> bool {
        let latest = self.modified.max(self.changed);
        let tick = if self.modified % 1000.0 == 0.0 { COARSE_TICK_MS } else { FINE_TICK_MS };
        self.kind == Kind::Missing || (latest > 0.0 && now - latest > tick)
    }
}

/// The answer to a batch of one.
pub fn single<T>(answers: Vec<Result<T, IoError>>) -> Result<T, IoError> {
    answers.into_iter().next().unwrap_or_else(|| Err("no answer".to_owned()))
}

pub fn borrowed(paths: &[String]) -> Vec<&str> {
    paths.iter().map(String::as_str).collect()
}

/// Reads the files whose stat allows it. A pipe, a device or a huge file is never opened.
pub async fn read_files(
    fs: &impl FileSystem,
    files: &[(&str, Stat)],
    max_bytes: usize,
) -> Vec<Result<Vec<u8>, FileProblem>> {
    let refusal = |stat: &Stat| match stat.kind {
        Kind::Missing => Some(FileProblem::unreadable("it does not exist")),
        Kind::Folder => Some(FileProblem::new(Code::SpecialFile, "It is a folder, not a regular file.")),
        Kind::Special => Some(special_file()),
        _ if stat.size > max_bytes as f64 => Some(FileProblem::new(
            Code::FileTooLarge,
            format!("It is too large: the limit is {} MiB.", max_bytes >> 20),
        )),
        _ => None,
    };
    let readable: Vec<&str> = files.iter().filter(|(_, stat)| refusal(stat).is_none()).map(|(path, _)| *path).collect();
    let mut contents = fs.read(&readable, max_bytes).await.into_iter();
    let content = |(_, stat): &(&str, Stat)| match refusal(stat) {
        Some(fault) => Err(fault),
        None => single(Vec::from_iter(contents.next())).map_err(|cause| FileProblem::unreadable(&cause)),
    };
    files.iter().map(content).collect()
}

/// Reads one file, unless it is a pipe, a device or larger than `max_bytes`.
/// One file, unless its stat shows that it must not be opened.
pub async fn read_one(fs: &impl FileSystem, location: &str, max_bytes: usize) -> Result<Vec<u8>, FileProblem> {
    let stat = fs.stat(&[location]).await.pop().unwrap_or_default();
    read_files(fs, &[(location, stat)], max_bytes).await.pop().unwrap_or(Ok(Vec::new()))
}

pub fn special_file() -> FileProblem {
    FileProblem::new(Code::SpecialFile, "It is a pipe, a socket or a device, not a regular file.")
}
