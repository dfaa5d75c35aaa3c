//! Remembered answers from the file system, each kept for as long as its path's stat stays the same.

use std::cell::Cell;

use indexmap::IndexMap;
use knowhow_base::files::{FileSystem, Stat};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// A host can do other work between batches, so these bound how long it is kept busy.
const MAX_BATCH_PATHS: usize = 128;
const MAX_BATCH_BYTES: f64 = 256.0 * 1024.0;

/// A path whose stat changed and whose answer did not is asked about again by each new process, until a snapshot is
/// saved. Saving costs more than a few such questions, and the stat of a home folder changes all the time.
const RECHECK_BYTES_WORTH_SAVING: f64 = 128.0 * 1024.0;
/// What one question costs besides the bytes that it reads.
const BYTES_PER_QUESTION: f64 = 8.0 * 1024.0;

/// The file system, and the time just before this refresh first looked at it.
pub struct Disk<'a, F> {
    pub fs: &'a F,
    pub now: f64,
}

/// One kind of question about a path.
pub trait FsQuery: Sized {
    async fn fetch(fs: &impl FileSystem, paths: &[(&str, Stat)]) -> Vec<Self>;

    /// A failure may pass without any change to the path, so it is tried again.
    fn is_failure(&self) -> bool {
        false
    }
}

/// The paths that have an answer, each with its stat: `None` if it must be asked about again whatever its stat.
#[derive(Default, Serialize, Deserialize)]
struct Paths(IndexMap<Box<str>, Option<Stat>, FxBuildHasher>);

#[derive(Serialize, Deserialize)]
struct Row<T> {
    value: T,
    #[serde(skip)]
    used: Cell<bool>,
}

/// The answers to one kind of question, by path.
#[derive(Serialize, Deserialize)]
pub struct StatCache<T> {
    /// Apart from the rows, so that every kind of cache shares the code for them.
    paths: Paths,
    /// In the order of `paths`.
    rows: Vec<Row<T>>,
    #[serde(skip)]
    unsaved: bool,
    /// The work that a new process would repeat because the saved stats are out of date.
    #[serde(skip)]
    recheck_bytes: f64,
}

impl<T> Default for StatCache<T> {
    fn default() -> Self {
        Self { paths: Paths::default(), rows: Vec::new(), unsaved: false, recheck_bytes: 0.0 }
    }
}

/// Paths to ask about, each with its present stat.
pub type Outdated = Vec<(String, Stat)>;

impl<T> StatCache<T> {
    /// The remembered answer, which this marks as used.
    pub fn get(&self, path: &str) -> Option<&T> {
        let row = self.row(path)?;
        row.used.set(true);
        Some(&row.value)
    }

    /// The remembered paths that may have changed.
    pub async fn outdated(&self, fs: &impl FileSystem) -> Outdated {
        self.paths.outdated(fs).await
    }

    /// Those of `paths` that are not remembered, each once.
    pub async fn unknown<'a>(&self, fs: &impl FileSystem, paths: impl Iterator<Item = &'a str>) -> Outdated {
        let mut paths: Vec<&str> = paths.filter(|path| self.row(path).is_none()).collect();
        paths.sort_unstable();
        paths.dedup();
        paths.iter().map(|&path| path.to_owned()).zip(fs.stat(&paths).await).collect()
    }

    /// `stat` was taken before `value` was read, and is `None` if it cannot vouch for it.
    pub fn store(&mut self, path: &str, stat: Option<Stat>, value: T, is_new_value: bool) {
        let row = Row { value, used: Cell::new(false) };
        match self.paths.0.insert_full(path.into(), stat) {
            (position, Some(_)) => self.rows[position] = row,
            (_, None) => self.rows.push(row),
        }
        if let Some(stat) = stat {
            self.recheck_bytes += BYTES_PER_QUESTION + stat.size;
        }
        self.unsaved |= is_new_value || self.recheck_bytes > RECHECK_BYTES_WORTH_SAVING;
    }

    /// Starts a pass, after which `sweep` forgets what `get` was not asked for.
    pub fn start_pass(&mut self) {
        self.rows.iter().for_each(|row| row.used.set(false));
    }

    /// Undoes a `get` in this pass, so that `sweep` forgets the path.
    pub fn mark_unused(&self, path: &str) {
        if let Some(row) = self.row(path) {
            row.used.set(false);
        }
    }

    /// Ends a pass, and calls `forget` with each answer that it did not use.
    pub fn sweep(&mut self, mut forget: impl FnMut(&T)) {
        let before = self.rows.len();
        self.rows.iter().filter(|row| !row.used.get()).for_each(|row| forget(&row.value));
        let mut rows = self.rows.iter();
        self.paths.0.retain(|_, _| rows.next().is_some_and(|row| row.used.get()));
        self.rows.retain(|row| row.used.get());
        self.unsaved |= self.rows.len() != before;
    }

    /// Whether a snapshot is worth saving, which the caller then does.
    pub fn take_unsaved(&mut self) -> bool {
        if self.unsaved {
            self.recheck_bytes = 0.0;
        }
        std::mem::take(&mut self.unsaved)
    }

    fn row(&self, path: &str) -> Option<&Row<T>> {
        self.rows.get(self.paths.0.get_index_of(path)?)
    }
}

impl<T: FsQuery + PartialEq> StatCache<T> {
    /// Brings every remembered answer up to date, and tells whether any of them is different.
    pub async fn revalidate(&mut self, disk: &Disk<'_, impl FileSystem>) -> bool {
        let outdated = self.outdated(disk.fs).await;
        // Usually nothing has changed, and a new process then need not compile `fetch`.
        !outdated.is_empty() && self.fetch(disk, &outdated).await
    }

    /// After this, `get` answers for each of `paths`.
    pub async fn ensure_cached<'a>(&mut self, disk: &Disk<'_, impl FileSystem>, paths: impl Iterator<Item = &'a str>) {
        let unknown = self.unknown(disk.fs, paths).await;
        self.fetch(disk, &unknown).await;
    }

    /// The answer for one path, which is asked for now if it is not remembered.
    pub async fn ask(&mut self, disk: &Disk<'_, impl FileSystem>, path: &str) -> Option<&T> {
        self.ensure_cached(disk, [path].into_iter()).await;
        self.get(path)
    }

    async fn fetch(&mut self, disk: &Disk<'_, impl FileSystem>, paths: &Outdated) -> bool {
        let mut differs = false;
        for batch in batches(paths) {
            for ((path, stat), value) in batch.iter().zip(T::fetch(disk.fs, &batch).await) {
                let is_new_value = self.row(path).is_none_or(|row| row.value != value);
                differs |= is_new_value;
                self.store(path, disk.trusted_stat(*stat, value.is_failure()), value, is_new_value);
            }
        }
        differs
    }
}

impl<F> Disk<'_, F> {
    /// The stat, if seeing it again will prove that a value read now is still right.
    pub fn trusted_stat(&self, stat: Stat, failed: bool) -> Option<Stat> {
        (!failed && stat.is_settled(self.now)).then_some(stat)
    }
}

impl Paths {
    async fn outdated(&self, fs: &impl FileSystem) -> Outdated {
        let paths: Vec<&str> = self.0.keys().map(|path| &**path).collect();
        let stats = self.0.iter().zip(fs.stat(&paths).await);
        let changed = stats.filter(|((_, known), stat)| **known != Some(*stat));
        changed.map(|((path, _), stat)| (path.to_string(), stat)).collect()
    }
}

/// Splits the paths into batches that are small in number and in bytes.
pub fn batches(mut paths: &[(String, Stat)]) -> impl Iterator<Item = Vec<(&str, Stat)>> {
    std::iter::from_fn(move || {
        let mut bytes = 0.0;
        let has_room = |(_, stat): &&(String, Stat)| {
            let has_room = bytes < MAX_BATCH_BYTES;
            bytes += stat.size;
            has_room
        };
        let batch: Vec<_> = paths
            .iter()
            .take(MAX_BATCH_PATHS)
            .take_while(has_room)
            .map(|(path, stat)| (path.as_str(), *stat))
            .collect();
        paths = &paths[batch.len()..];
        (!batch.is_empty()).then_some(batch)
    })
}
