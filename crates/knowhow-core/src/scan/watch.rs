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

/// Flat, so that a new process reads thousands of them with two allocations.
#[derive(Default, Serialize, Deserialize)]
struct Paths {
    text: String,
    /// For each path, where it ends in `text`, and its stat.
    rows: Vec<(usize, Option<Stat>)>,
}

/// The watched paths' stats at one moment, in order.
pub struct Look {
    pub stats: Vec<Stat>,
    pub with_packages: bool,
    /// They prove that nothing has changed.
    pub is_same: bool,
}

impl Watch {
    pub fn new<'a>(packages: impl Iterator<Item = Watched<'a>>, others: impl Iterator<Item = Watched<'a>>) -> Self {
        Self { packages: Paths::new(packages), others: Paths::new(others) }
    }

    pub async fn look(&self, fs: &impl FileSystem, with_packages: bool) -> Look {
        let lists = &[&self.packages, &self.others][usize::from(!with_packages)..];
        let mut paths = Vec::with_capacity(lists.iter().map(|list| list.rows.len()).sum());
        for list in lists {
            let mut start = 0;
            for &(end, _) in &list.rows {
                paths.push(list.text.get(start..end).unwrap_or_default());
                start = end;
            }
        }
        let stats = fs.stat(&paths).await;
        let mut now = stats.iter();
        let is_same = lists.iter().all(|list| list.rows.iter().all(|(_, then)| then.as_ref() == now.next()));
        Look { stats, with_packages, is_same }
    }
}

impl Paths {
    fn new<'a>(watched: impl Iterator<Item = Watched<'a>>) -> Self {
        let mut text = String::new();
        let row = |(path, stat)| {
            text.push_str(path);
            (text.len(), stat)
        };
        Self { rows: watched.map(row).collect(), text }
    }
}
