//! Skills that lie outside every root, and the `roots` entries that would add them.

use std::collections::BTreeMap;

use knowhow_base::files::FileSystem;
use knowhow_base::path;
use knowhow_base::wording::counted;
use knowhow_base::workspace::Scope;
use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use super::found::Layout;
use super::root::Root;
use super::scan::Scan;
use super::stat_cache::Disk;
use super::tree::Tree;
use super::walk::walk;
use crate::config::CONFIG_FILE;

/// From this many sibling folders on, one glob is suggested for them all.
const SIBLINGS_WORTH_A_GLOB: usize = 3;

/// An entry for `roots` that would add skills to the library.
#[derive(Debug, Serialize, Tsify)]
pub struct Suggestion {
    /// The position of the workspace folder whose `knowhow.json` it is for.
    pub folder: usize,
    /// The entry for `roots`.
    pub root: String,
    pub skills: usize,
    pub message: String,
}

impl Scan {
    /// The entries that would add the skills outside the roots, the most useful first. This walks those folders anew.
    pub async fn suggestions(&self, fs: &impl FileSystem) -> Vec<Suggestion> {
        let mut roots = self.folders_outside_roots();
        // A link to a skill should not get the credit for it.
        roots.sort_by_key(|root| self.workspace.source(root.scope, &root.location).starts_with('.'));
        let walked = walk(&mut Tree::default(), &Disk { fs, now: 0.0 }, &self.workspace, roots).await;

        let mut known: FxHashSet<&str> = self.walked.found.iter().map(|found| found.real()).collect();
        let mut counts: BTreeMap<(Scope, String), usize> = BTreeMap::new();
        for found in walked.found.iter().filter(|found| found.layout == Layout::Folder && known.insert(found.real())) {
            let root = &walked.roots[found.root];
            *counts.entry((root.scope, self.workspace.source(root.scope, &root.location))).or_default() += 1;
        }

        let siblings = counts.keys().filter(|(_, candidate)| is_second_level(candidate)).count();
        let mut entries: BTreeMap<(Scope, String), usize> = BTreeMap::new();
        for ((scope, candidate), count) in counts {
            *entries.entry((scope, entry_for(&candidate, siblings))).or_default() += count;
        }
        let mut suggestions: Vec<_> = entries
            .into_iter()
            .filter_map(|((scope, root), skills)| Some(self.suggestion(scope.folder()?, root, skills)))
            .collect();
        suggestions.sort_by_key(|suggestion| std::cmp::Reverse(suggestion.skills));
        suggestions
    }

    /// The outermost folders that look as if they held skills, apart from those in a root.
    fn folders_outside_roots(&self) -> Vec<Root> {
        let mut roots = Vec::new();
        let real_roots: FxHashSet<&str> = self.walked.roots.iter().map(|root| root.location.as_str()).collect();
        for (folder, (top, search)) in self.workspace.folders.iter().zip(&self.packages.results).enumerate() {
            let mut outside: Vec<String> =
                search.outside_roots.iter().map(|candidate| path::join(top, candidate)).collect();
            outside.sort_unstable();
            let mut covered = real_roots.clone();
            for candidate in &outside {
                let mut ends = candidate.match_indices('/').map(|(slash, _)| slash).chain([candidate.len()]);
                if !ends.any(|end| covered.contains(&candidate[..end])) {
                    covered.insert(candidate);
                    roots.push(Root::new(candidate.clone(), Scope::Folder(folder)));
                }
            }
        }
        roots
    }

    fn suggestion(&self, folder: usize, root: String, skills: usize) -> Suggestion {
        let file =
            self.workspace.label(Scope::Folder(folder), &path::join(&self.workspace.folders[folder], CONFIG_FILE));
        let entry = serde_json::Value::from(root.as_str());
        let (count, them) = (counted(skills, "skill"), if skills == 1 { "it" } else { "them" });
        let message = format!("{count} outside the roots. To add {them}, put {entry} in \"roots\" in {file}.");
        Suggestion { folder, root, skills, message }
    }
}

fn is_second_level(candidate: &str) -> bool {
    matches!(candidate.split_once('/'), Some((first, "skills")) if !path::is_hidden(first))
}

fn entry_for(candidate: &str, second_level_siblings: usize) -> String {
    let mut parts: Vec<String> = candidate.split('/').map(globset::escape).collect();
    let has_siblings =
        parts.len() > 2 || (is_second_level(candidate) && second_level_siblings >= SIBLINGS_WORTH_A_GLOB);
    if let [.., owner, last] = parts.as_mut_slice()
        && last == "skills"
        && has_siblings
    {
        "*".clone_into(owner);
    }
    parts.join("/")
}
