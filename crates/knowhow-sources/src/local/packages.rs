//! The search through a workspace folder for packages that have skills of their own.

use std::rc::Rc;

use ignore::gitignore::Gitignore;
use knowhow_base::files::{Entry, FileSystem, Kind, Stat};
use knowhow_base::path;
use knowhow_base::workspace::Workspace;
use knowhow_skill::spec::is_skill_file;
use serde::{Deserialize, Serialize};

use super::agents::table::project_roots;
use super::git::ignore_rules;
use super::queries::{Listing, TextFile};
use super::rules::{WORKSPACE_ROOTS, holds_skill_file};
use super::stat_cache::{Disk, FsQuery, StatCache};

const MAX_PACKAGE_DEPTH_FOLDERS: usize = 4;
pub const MAX_SEARCHED_FOLDERS: usize = 50_000;

/// What the search found in one workspace folder. Paths are relative to that folder.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SearchResult {
    /// Each package with one of its roots, in order of precedence.
    pub package_roots: Vec<(String, String)>,
    /// Other folders that look as if they held skills.
    pub outside_roots: Vec<String>,
    pub gave_up: bool,
}

/// The search for packages, and the answers from the file system that it rests on.
#[derive(Default, Serialize, Deserialize)]
pub struct PackageSearch {
    outlines: StatCache<Outline>,
    ignore_files: StatCache<TextFile>,
    /// For each workspace folder.
    pub results: Vec<SearchResult>,
}

/// A listing without ordinary Markdown files, of which a workspace may hold any number.
#[derive(PartialEq, Serialize, Deserialize)]
struct Outline(Vec<Entry>);

impl FsQuery for Outline {
    async fn fetch(fs: &impl FileSystem, folders: &[(&str, Stat)]) -> Vec<Self> {
        let matters =
            |entry: &Entry| entry.kind == Kind::Folder || path::is_hidden(&entry.name) || is_skill_file(&entry.name);
        let outline =
            |listing: Listing| Self(listing.entries().iter().filter(|entry| matters(entry)).cloned().collect());
        Listing::fetch(fs, folders).await.into_iter().map(outline).collect()
    }
}

struct Visit {
    relative: String,
    location: String,
    /// From the outermost in, each with the length of its folder's relative path.
    ignores: Vec<Rc<(usize, Gitignore)>>,
}

impl PackageSearch {
    /// Tells whether the results are different.
    pub async fn update(
        &mut self,
        disk: &Disk<'_, impl FileSystem>,
        workspace: &Workspace,
        workspace_changed: bool,
    ) -> bool {
        let changed = self.outlines.revalidate(disk).await | self.ignore_files.revalidate(disk).await;
        (changed || workspace_changed) && self.search_all(disk, workspace).await
    }

    async fn search_all(&mut self, disk: &Disk<'_, impl FileSystem>, workspace: &Workspace) -> bool {
        self.outlines.start_pass();
        self.ignore_files.start_pass();
        let mut results = Vec::new();
        for folder in &workspace.folders {
            // The projects under a home folder are not its packages.
            let is_home = *folder == workspace.home;
            results.push(if is_home { SearchResult::default() } else { self.search(disk, folder).await });
        }
        self.outlines.sweep(|_| ());
        self.ignore_files.sweep(|_| ());
        std::mem::replace(&mut self.results, results) != self.results
    }

    pub fn take_unsaved(&mut self) -> bool {
        self.outlines.take_unsaved() | self.ignore_files.take_unsaved()
    }

    async fn search(&mut self, disk: &Disk<'_, impl FileSystem>, top: &str) -> SearchResult {
        let mut result = SearchResult::default();
        let mut level = vec![Visit { relative: String::new(), location: top.to_owned(), ignores: Vec::new() }];
        self.add_ignores(disk, &mut level[0], ".git/info/exclude").await;
        let mut allowance = MAX_SEARCHED_FOLDERS;
        for _ in 0..=MAX_PACKAGE_DEPTH_FOLDERS {
            result.gave_up |= level.len() > allowance;
            level.truncate(allowance);
            allowance -= level.len();
            self.outlines.ensure_cached(disk, level.iter().map(|visit| visit.location.as_str())).await;
            let mut next = Vec::new();
            for mut visit in level {
                if self.entries(&visit).iter().any(|entry| entry.name == ".gitignore") {
                    self.add_ignores(disk, &mut visit, ".gitignore").await;
                }
                inspect(&visit, self.entries(&visit), &mut result, &mut next);
            }
            level = next;
        }
        result
    }

    fn entries(&self, visit: &Visit) -> &[Entry] {
        self.outlines.get(&visit.location).map_or(&[], |outline| &outline.0)
    }

    async fn add_ignores(&mut self, disk: &Disk<'_, impl FileSystem>, visit: &mut Visit, name: &str) {
        let file = path::join(&visit.location, name);
        let Some(TextFile(Ok(text))) = self.ignore_files.ask(disk, &file).await else { return };
        visit.ignores.extend(ignore_rules(text).map(|rules| Rc::new((visit.relative.len(), rules))));
    }
}

fn inspect(visit: &Visit, entries: &[Entry], result: &mut SearchResult, next: &mut Vec<Visit>) {
    let is_top = visit.relative.is_empty();
    if !is_top && entries.iter().any(|entry| path::is_hidden(&entry.name) || is_skill_file(&entry.name)) {
        let has = |name: &str| entries.iter().any(|entry| entry.name == name);
        for root in project_roots().into_iter().filter(|root| path::is_hidden(root) && has(path::parent(root))) {
            result.package_roots.push((visit.relative.clone(), path::join(&visit.relative, root)));
        }
        if holds_skill_file(entries) {
            let parent = path::parent(&visit.relative);
            result.outside_roots.push(if parent.is_empty() { &visit.relative } else { parent }.to_owned());
        }
    }
    for entry in entries.iter().filter(|entry| entry.kind == Kind::Folder) {
        let relative = path::join(&visit.relative, &entry.name);
        if path::is_hidden(&entry.name) {
            // Other agents have roots of their own, such as `.windsurf/skills`.
            result.outside_roots.extend(is_top.then(|| path::join(&relative, "skills")));
        } else if !WORKSPACE_ROOTS.contains(&relative.as_str()) && !is_ignored(visit, &relative) {
            result.outside_roots.extend((entry.name == "skills").then(|| relative.clone()));
            next.push(Visit {
                location: path::join(&visit.location, &entry.name),
                relative,
                ignores: visit.ignores.clone(),
            });
        }
    }
}

fn is_ignored(parent: &Visit, relative: &str) -> bool {
    let mut verdicts =
        parent.ignores.iter().rev().map(|ignore| ignore.1.matched(relative[ignore.0..].trim_start_matches('/'), true));
    verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}
