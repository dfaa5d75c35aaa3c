//! Remembered answers from the file system, each kept for as long as its path's stat stays the same.

use std::cell::Cell;

use indexmap::IndexMap;
use knowhow_base::files::{FileSystem, Stat};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// A host can do other work between batches, so these bound how long it is kept busy.
const MAX_BATCH_PATHS: usize = 128;
const MAX_BATCH_BYTES: f64 = 256.0 * 1024.0;

/// The file system, and the time just before this refresh first looked at it.
pub struct Disk<'a, F> {
    pub fs: &'a F,
    pub now: f64,
}

/// One kind of question about a path.
pub trait FsQuery: Sized {
    async fn fetch(fs: &impl FileSystem, paths: &[(&str, Stat)]) -> Vec<Self>;

    /// A failure may pass without any change to the path, so it is tried again.
    fn is_failure(&self) -> bool;
}

#[derive(Serialize, Deserialize)]
struct Row<T> {
    /// `None` if the value must be fetched again whatever the stat says.
    stat: Option<Stat>,
    value: T,
    #[serde(skip)]
    used: Cell<bool>,
}

#[derive(Serialize, Deserialize)]
pub struct StatCache<T> {
    rows: IndexMap<Box<str>, Row<T>, FxBuildHasher>,
    #[serde(skip)]
    unsaved: bool,
}

impl<T> Default for StatCache<T> {
    fn default() -> Self {
        Self { rows: IndexMap::default(), unsaved: false }
    }
}

pub type Outdated = Vec<(String, Stat)>;

impl<T> StatCache<T> {
    pub fn get(&self, path: &str) -> Option<&T> {
        let row = self.rows.get(path)?;
        row.used.set(true);
        Some(&row.value)
    }

    /// The remembered paths that may have changed.
    pub async fn outdated(&self, fs: &impl FileSystem) -> Outdated {
        let paths: Vec<&str> = self.rows.keys().map(|path| &**path).collect();
        let rows = self.rows.iter().zip(fs.stat(&paths).await);
        let changed = rows.filter(|((_, row), stat)| row.stat != Some(*stat));
        changed.map(|((path, _), stat)| (path.to_string(), stat)).collect()
    }

    /// Those of `paths` that are not remembered, each once.
    pub async fn unknown<'a>(&self, fs: &impl FileSystem, paths: impl Iterator<Item = &'a str>) -> Outdated {
        let mut paths: Vec<&str> = paths.filter(|path| !self.rows.contains_key(*path)).collect();
        paths.sort_unstable();
        paths.dedup();
        paths.iter().map(|&path| path.to_owned()).zip(fs.stat(&paths).await).collect()
    }

    /// `stat` was taken before `value` was read, and is `None` if it cannot vouch for it. Returns the former value.
    pub fn store(&mut self, path: &str, stat: Option<Stat>, value: T) -> Option<T> {
        let old = self.rows.insert(path.into(), Row { stat, value, used: Cell::new(false) });
        self.unsaved |= old.as_ref().is_none_or(|old| old.stat != stat);
        old.map(|old| old.value)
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

    pub fn sweep(&mut self, mut forget: impl FnMut(&T)) {
        let before = self.rows.len();
        self.rows.values().filter(|row| !row.used.get()).for_each(|row| forget(&row.value));
        self.rows.retain(|_, row| row.used.get());
        self.unsaved |= self.rows.len() != before;
    }

    pub fn take_unsaved(&mut self) -> bool {
        std::mem::take(&mut self.unsaved)
    }
}

impl<T: FsQuery + PartialEq> StatCache<T> {
    /// Brings every remembered answer up to date, and tells whether any of them is different.
    pub async fn revalidate(&mut self, disk: &Disk<'_, impl FileSystem>) -> bool {
        self.fetch(disk, &self.outdated(disk.fs).await).await
    }

    /// After this, `get` answers for each of `paths`.
    pub async fn ensure_cached<'a>(&mut self, disk: &Disk<'_, impl FileSystem>, paths: impl Iterator<Item = &'a str>) {
        let unknown = self.unknown(disk.fs, paths).await;
        self.fetch(disk, &unknown).await;
    }

    async fn fetch(&mut self, disk: &Disk<'_, impl FileSystem>, paths: &Outdated) -> bool {
        let mut differs = false;
        for batch in batches(paths) {
            for ((path, stat), value) in batch.iter().zip(T::fetch(disk.fs, &batch).await) {
                differs |= self.rows.get(*path).is_none_or(|row| row.value != value);
                self.store(path, disk.trusted_stat(*stat, value.is_failure()), value);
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
