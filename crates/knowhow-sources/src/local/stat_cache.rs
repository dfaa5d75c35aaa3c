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

#[derive(Serialize, Deserialize)]
struct Row<T> {
    /// `None` if the value must be fetched again whatever the stat says.
    stat: Option<Stat>,
    value: T,
    #[serde(skip)]
    used: Cell<bool>,
}

/// The answers to one kind of question, by path.
#[derive(Serialize, Deserialize)]
pub struct StatCache<T> {
    rows: IndexMap<Box<str>, Row<T>, FxBuildHasher>,
    #[serde(skip)]
    unsaved: bool,
    /// The work that a new process would repeat because the saved stats are out of date.
    #[serde(skip)]
    recheck_bytes: f64,
}

impl<T> Default for StatCache<T> {
    fn default() -> Self {
        Self { rows: IndexMap::default(), unsaved: false, recheck_bytes: 0.0 }
    }
}

/// Paths to ask about, each with its present stat.
pub type Outdated = Vec<(String, Stat)>;

impl<T> StatCache<T> {
    /// The remembered answer, which this marks as used.
    pub fn get(&self, path: &str) -> Option<&T> {
        let row = self.rows.get(path)?;
        row.used.set(true);
        Some(&row.value)
    }

    /// The remembered paths that may have changed.
    pub async fn outdated(&self, fs: &impl FileSystem) -> Outdated {
        let (paths, stats): (Vec<&str>, Vec<_>) = self.rows.iter().map(|(path, row)| (&**path, &row.stat)).unzip();
        changed(fs, &paths, &stats).await
    }

    /// Those of `paths` that are not remembered, each once.
    pub async fn unknown<'a>(&self, fs: &impl FileSystem, paths: impl Iterator<Item = &'a str>) -> Outdated {
        let mut paths: Vec<&str> = paths.filter(|path| !self.rows.contains_key(*path)).collect();
        paths.sort_unstable();
        paths.dedup();
        paths.iter().map(|&path| path.to_owned()).zip(fs.stat(&paths).await).collect()
    }

    /// `stat` was taken before `value` was read, and is `None` if it cannot vouch for it.
    pub fn store(&mut self, path: &str, stat: Option<Stat>, value: T, is_new_value: bool) {
        self.rows.insert(path.into(), Row { stat, value, used: Cell::new(false) });
        if let Some(stat) = stat {
            self.recheck_bytes += BYTES_PER_QUESTION + stat.size;
        }
        self.unsaved |= is_new_value || self.recheck_bytes > RECHECK_BYTES_WORTH_SAVING;
    }

    /// Starts a pass, after which `sweep` forgets what `get` was not asked for.
    pub fn start_pass(&mut self) {
        self.rows.values().for_each(|row| row.used.set(false));
    }

    /// Undoes a `get` in this pass, so that `sweep` forgets the path.
    pub fn mark_unused(&self, path: &str) {
        if let Some(row) = self.rows.get(path) {
            row.used.set(false);
        }
    }

    /// Ends a pass, and calls `forget` with each answer that it did not use.
    pub fn sweep(&mut self, mut forget: impl FnMut(&T)) {
        let before = self.rows.len();
        self.rows.values().filter(|row| !row.used.get()).for_each(|row| forget(&row.value));
        self.rows.retain(|_, row| row.used.get());
        self.unsaved |= self.rows.len() != before;
    }

    /// Whether a snapshot is worth saving, which the caller then does.
    pub fn take_unsaved(&mut self) -> bool {
        if self.unsaved {
            self.recheck_bytes = 0.0;
        }
        std::mem::take(&mut self.unsaved)
    }
}

impl<T: FsQuery + PartialEq> StatCache<T> {
    /// Brings every remembered answer up to date, and tells whether any of them is different.
    pub async fn revalidate(&mut self, disk: &Disk<'_, impl FileSystem>) -> bool {
        let outdated = self.outdated(disk.fs).await;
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
                let is_new_value = self.rows.get(*path).is_none_or(|row| row.value != value);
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

/// Those of `paths` whose stat is not the `known` one.
async fn changed(fs: &impl FileSystem, paths: &[&str], known: &[&Option<Stat>]) -> Outdated {
    let present = paths.iter().zip(fs.stat(paths).await).zip(known);
    let changed = present.filter(|((_, stat), known)| ***known != Some(*stat));
    changed.map(|((path, stat), _)| (path.to_string(), stat)).collect()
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
