//! Skills and rules that lie outside every root.

pub mod names;
pub mod search;

use knowhow_base::files::{FileSystem, Kind, borrowed};
use knowhow_base::path;
use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use super::scan::Scan;

/// An entry for `roots` that would add skills or rules to the library.
#[derive(Debug, Serialize, Tsify)]
pub struct Suggestion {
    /// The position of the workspace folder whose `knowhow.json` it is for.
    pub folder: usize,
    /// The entry for `roots`.
    pub root: String,
    /// How many skills or rules it adds.
    pub skills: usize,
    pub message: String,
}

impl Scan {
    /// The folders under no root that the search for packages took for homes of skills, relative to the workspace folder.
    pub async fn likely_folders(&self, fs: &impl FileSystem, folder: usize) -> Vec<&str> {
        let (top, Some(search)) = (&self.workspace.folders[folder], self.packages.results.get(folder)) else {
            return Vec::new();
        };
        let roots: FxHashSet<&str> = self.walked.roots.iter().map(|root| root.location.as_str()).collect();
        let mut likely = Vec::from_iter(search.outside_roots.iter().map(String::as_str));
        likely.sort_unstable();
        likely.dedup();
        likely.retain(|relative| {
            let location = path::join(top, relative);
            !path::ancestors(&location).chain([location.as_str()]).any(|above| roots.contains(above))
        });
        let locations: Vec<String> = likely.iter().map(|relative| path::join(top, relative)).collect();
        let stats = fs.stat(&borrowed(&locations)).await;
        likely.into_iter().zip(stats).filter(|(_, stat)| stat.kind == Kind::Folder).map(|(it, _)| it).collect()
    }
}
