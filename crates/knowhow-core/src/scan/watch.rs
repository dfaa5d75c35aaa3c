//! The paths whose stats show whether a scan still holds. A message that finds them unchanged needs no more of it.

use serde::{Deserialize, Serialize};

use crate::files::{FileSystem, Stat};

/// A path, with its stat if that can vouch for what was read there.
pub type Watched<'a> = (&'a str, Option<Stat>);

#[derive(Default, Serialize, Deserialize)]
pub struct Watch {
    /// Only the search for package roots depends on these.
    packages: Paths,
    others: Paths,
}

/// Flat, so that a new process reads thousands of them with three allocations.
#[derive(Default, Serialize, Deserialize)]
struct Paths {
    text: String,
    /// For each path, where it ends in `text`, and its stat.
    rows: Vec<(usize, Option<Stat>)>,
    /// The rows by path. A file is then asked about straight after its folder, which the system answers sooner.
    order: Vec<usize>,
}

/// The watched paths' stats at one moment, in order.
pub struct Look {
    pub stats: Vec<Stat>,
    pub with_packages: bool,
    /// They prove that nothing has changed.
    pub is_same: bool,
}

impl Watch {
    /// `former` spares the sorting, if its paths are the same.
    pub fn new<'a>(
        packages: impl Iterator<Item = Watched<'a>>,
        others: impl Iterator<Item = Watched<'a>>,
        former: Self,
    ) -> Self {
        Self { packages: Paths::new(packages, former.packages), others: Paths::new(others, former.others) }
    }

    pub async fn look(&self, fs: &impl FileSystem, with_packages: bool) -> Look {
        let lists = &[&self.packages, &self.others][usize::from(!with_packages)..];
        let count = lists.iter().map(|list| list.rows.len()).sum();
        let (mut paths, mut places, mut first) = (Vec::with_capacity(count), Vec::with_capacity(count), 0);
        for list in lists {
            paths.extend(list.order.iter().map(|&row| list.path(row)));
            places.extend(list.order.iter().map(|&row| row.saturating_add(first)));
            first += list.rows.len();
        }
        let mut stats = vec![Stat::default(); count];
        for (place, stat) in places.into_iter().zip(fs.stat(&paths).await) {
            stats.get_mut(place).into_iter().for_each(|slot| *slot = stat);
        }
        let mut now = stats.iter();
        let is_same = lists.iter().all(|list| list.rows.iter().all(|(_, then)| then.as_ref() == now.next()));
        Look { stats, with_packages, is_same }
    }
}

impl Paths {
    fn new<'a>(watched: impl Iterator<Item = Watched<'a>>, former: Self) -> Self {
        let mut text = String::new();
        let row = |(path, stat)| {
            text.push_str(path);
            (text.len(), stat)
        };
        let mut paths = Self { rows: watched.map(row).collect(), text, order: former.order };
        if paths.text != former.text || paths.order.len() != paths.rows.len() {
            let mut order: Vec<usize> = (0..paths.rows.len()).collect();
            order.sort_unstable_by_key(|&row| paths.path(row));
            paths.order = order;
        }
        paths
    }

    fn path(&self, row: usize) -> &str {
        let end_of = |row: usize| self.rows.get(row).map_or(0, |&(end, _)| end);
        self.text.get(row.checked_sub(1).map_or(0, end_of)..end_of(row)).unwrap_or_default()
    }
}
