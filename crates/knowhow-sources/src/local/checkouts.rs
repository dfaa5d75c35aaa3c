//! The checkouts that a workspace folder belongs to: a worktree's main checkout, and a submodule's superproject.
//!
//! An unpacked archive can hold a `.git` file that points anywhere. So a checkout counts only if its own files, which
//! the workspace cannot write, name the folder in return.

use knowhow_base::files::{FileSystem, Kind};
use knowhow_base::path;
use knowhow_base::workspace::{Scope, Workspace};

use super::git::{self, Tracking};
use super::git_files::GitFolder;
use super::queries::Target;
use super::root::{Checkout, Relation};
use super::stat_cache::Disk;
use super::tree::Tree;
use crate::config::CONFIG_FILE;

const MAX_NESTING: usize = 8;

/// The checkouts around each workspace folder, the nearest first.
pub async fn find(tree: &mut Tree, disk: &Disk<'_, impl FileSystem>, workspace: &Workspace) -> Vec<Checkout> {
    // A repository of dotfiles is no project, and a checkout that is open supplies its skills itself.
    let mut left_out = vec![tree.real_folder(disk, &workspace.home).await];
    for folder in &workspace.folders {
        left_out.push(tree.real_folder(disk, folder).await);
    }
    let mut checkouts = Vec::new();
    for (position, folder) in workspace.folders.iter().enumerate() {
        let mut inner = tree.real_folder(disk, folder).await;
        for _ in 0..MAX_NESTING {
            let Some((top, relation)) = around(tree, disk, &inner).await.filter(|(top, _)| !left_out.contains(top))
            else {
                break;
            };
            let shares_config = relation == Relation::MainCheckout && has_untracked_config(tree, disk, &top).await;
            checkouts.push(Checkout { scope: Scope::Folder(position), top: top.clone(), relation, shares_config });
            inner = top;
        }
    }
    checkouts
}

async fn has_untracked_config(tree: &mut Tree, disk: &Disk<'_, impl FileSystem>, top: &str) -> bool {
    let file = path::join(top, CONFIG_FILE);
    matches!(tree.targets.ask(disk, &file).await, Some(Target::Found { .. }))
        && matches!(git::tracking(tree, disk, &file).await, Tracking::Untracked { .. })
}

async fn around(tree: &mut Tree, disk: &Disk<'_, impl FileSystem>, folder: &str) -> Option<(String, Relation)> {
    let Target::Found { kind, .. } = *tree.targets.ask(disk, &path::join(folder, ".git")).await? else { return None };
    if kind == Kind::File
        && let Some(top) = main_checkout(tree, disk, folder).await
    {
        return Some((top, Relation::MainCheckout));
    }
    Some((superproject(tree, disk, folder).await?, Relation::Superproject))
}

/// A worktree's `.git` names `MAIN/.git/worktrees/NAME`, where the file `gitdir` names that `.git` again.
async fn main_checkout(tree: &mut Tree, disk: &Disk<'_, impl FileSystem>, folder: &str) -> Option<String> {
    let GitFolder(named) = tree.git_folders.ask(disk, &path::join(folder, ".git")).await?;
    let named = named.clone()?;
    let git_folder = tree.real_folder(disk, &named).await;
    let top = path::parent(&git_folder).strip_suffix("/.git/worktrees")?;
    let marker = path::resolve(&git_folder, tree.text(disk, &path::join(&git_folder, "gitdir")).await?.trim());
    (tree.real_folder(disk, path::parent(&marker)).await == folder).then(|| top.to_owned())
}

/// The nearest folder above whose `.gitmodules` has this folder as a `path`.
async fn superproject(tree: &mut Tree, disk: &Disk<'_, impl FileSystem>, folder: &str) -> Option<String> {
    for top in path::ancestors(folder) {
        let Some(modules) = tree.text(disk, &path::join(top, ".gitmodules")).await else { continue };
        let settings = modules.lines().filter_map(|line| line.split_once('='));
        let mut paths =
            settings.filter(|(key, _)| key.trim() == "path").map(|(_, value)| value.trim().trim_matches('"'));
        if paths.any(|submodule| path::resolve(top, submodule) == folder) {
            return Some(top.to_owned());
        }
    }
    None
}
