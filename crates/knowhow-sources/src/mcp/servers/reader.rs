//! Reads the few files that MCP depends on, and remembers enough to notice a change to any of them.

use knowhow_base::files::{FileSystem, Kind, Stat, borrowed, read_files, single};
use knowhow_base::path;
use knowhow_base::problem::FileProblem;
use xxhash_rust::xxh64::xxh64;

/// A file's bytes or why they cannot be read, or `None` if it does not exist.
pub type Content = Option<Result<Vec<u8>, FileProblem>>;

/// Everything that one refresh consulted.
#[derive(Default)]
pub struct Consulted {
    /// Each path, with its stat unless that is too recent to show a further change.
    stats: Vec<(String, Option<Stat>)>,
    /// A hash of all that was read.
    pub digest: u64,
}

/// A file system that records what is read through it.
pub struct Reader<'a, F> {
    pub fs: &'a F,
    pub now: f64,
    pub consulted: Consulted,
}

impl Consulted {
    pub async fn is_unchanged(&self, fs: &impl FileSystem) -> bool {
        let paths: Vec<&str> = self.stats.iter().map(|(path, _)| path.as_str()).collect();
        self.stats.iter().zip(fs.stat(&paths).await).all(|((_, before), now)| *before == Some(now))
    }
}

impl<F: FileSystem> Reader<'_, F> {
    pub async fn read(&mut self, files: &[String], max_bytes: usize) -> Vec<Content> {
        let batch: Vec<(&str, Stat)> = borrowed(files).into_iter().zip(self.stat(files).await).collect();
        let mut contents = Vec::new();
        for ((file, stat), content) in batch.iter().zip(read_files(self.fs, &batch, max_bytes).await) {
            if stat.kind == Kind::Missing {
                contents.push(None);
                continue;
            }
            let bytes = content.as_deref().unwrap_or_else(|problem| problem.message.as_bytes());
            self.consulted.digest = xxh64(bytes, xxh64(file.as_bytes(), self.consulted.digest));
            contents.push(Some(content));
        }
        contents
    }

    pub async fn read_one(&mut self, file: String, max_bytes: usize) -> Content {
        self.read(&[file], max_bytes).await.pop().flatten()
    }

    /// The JSON files in a folder, which need not exist. Drafts, and damaged records set aside, have other endings.
    pub async fn records_in(&mut self, folder: &str) -> Vec<String> {
        self.stat(&[folder.to_owned()]).await;
        let Ok(entries) = single(self.fs.list(&[folder]).await) else { return Vec::new() };
        let names = entries.iter().map(|entry| &entry.name).filter(|name| name.ends_with(".json"));
        let mut records: Vec<String> = names.map(|name| path::join(folder, name)).collect();
        records.sort_unstable();
        records
    }

    async fn stat(&mut self, paths: &[String]) -> Vec<Stat> {
        let stats = self.fs.stat(&borrowed(paths)).await;
        let trusted = stats.iter().map(|stat| stat.is_settled(self.now).then_some(*stat));
        self.consulted.stats.extend(paths.iter().cloned().zip(trusted));
        stats
    }
}
