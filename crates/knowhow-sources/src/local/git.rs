//! What Git's own files say about a path: whether a link was committed, and whether a file is ignored.

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use knowhow_base::files::FileSystem;
use knowhow_base::path;
use rustc_hash::FxHashMap;

use super::git_files::GitFolder;
use super::stat_cache::Disk;
use super::tree::Tree;

/// Whether a link, a Markdown file or a `knowhow.json` is part of the repository that it lies in.
pub enum Tracking {
    /// It is committed or staged in the repository whose top folder is `top`.
    Tracked { top: String },
    /// The repository whose top folder is `top` does not know it, so it was made on this machine.
    Untracked { top: String },
    /// There is no repository, or its index cannot be read.
    Unknown,
}

/// Looks `location` up in the index of the nearest repository. Only the last part of that path may be a link.
pub async fn tracking(tree: &mut Tree, disk: &Disk<'_, impl FileSystem>, location: &str) -> Tracking {
    for top in path::ancestors(location) {
        let Some(GitFolder(Some(git_folder))) = tree.git_folders.ask(disk, &path::join(top, ".git")).await else {
            continue;
        };
        let index = tree.tracked_paths.ask(disk, &path::join(git_folder, "index")).await;
        return match index.zip(path::relative(top, location)).and_then(|(index, relative)| index.holds(relative)) {
            Some(true) => Tracking::Tracked { top: top.to_owned() },
            Some(false) => Tracking::Untracked { top: top.to_owned() },
            None => Tracking::Unknown,
        };
    }
    Tracking::Unknown
}

/// The rules of one ignore file.
pub fn ignore_rules(text: &str) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(".");
    for line in text.lines() {
        // Git, too, skips a line that is no pattern.
        let _ = builder.add_line(None, line);
    }
    builder.build().ok()
}

/// Tells which files Git ignores, and compiles each ignore file once.
#[derive(Default)]
pub struct IgnoreFiles(FxHashMap<String, Option<Gitignore>>);

impl IgnoreFiles {
    /// `file` lies in the workspace folder `top`.
    pub async fn ignores(&mut self, tree: &mut Tree, disk: &Disk<'_, impl FileSystem>, top: &str, file: &str) -> bool {
        let folders = path::ancestors(file).take_while(|folder| path::contains(top, folder));
        for (folder, name) in folders.map(|folder| (folder, ".gitignore")).chain([(top, ".git/info/exclude")]) {
            let location = path::join(folder, name);
            if !self.0.contains_key(&location) {
                self.0.insert(location.clone(), tree.text(disk, &location).await.and_then(ignore_rules));
            }
            let (Some(rules), Some(relative)) = (&self.0[&location], path::relative(folder, file)) else { continue };
            let verdict = rules.matched_path_or_any_parents(relative, false);
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }
}
