//! The roots, in order of precedence, with configured globs expanded.

use knowhow_base::files::{FileSystem, Kind};
use knowhow_base::glob::{self, Pattern};
use knowhow_base::path;
use knowhow_base::workspace::{Scope, Workspace};
use serde::{Deserialize, Serialize};

use super::packages::Finds;
use super::rules::{MAX_DEPTH_FOLDERS, PERSONAL_ROOTS, WORKSPACE_ROOTS, is_git, root_parts};
use super::stat_cache::Disk;
use super::tree::Tree;
use crate::config::{Configs, is_personal_root};

const MAX_ROOTS_PER_GLOB: usize = 50_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Root {
    pub location: String,
    /// Which workspace folder it belongs to; none for a personal root.
    pub scope: Scope,
    /// The package's folder, for a package root.
    pub package: Option<String>,
}

pub async fn find(
    tree: &mut Tree,
    disk: &Disk<'_, impl FileSystem>,
    workspace: &Workspace,
    configs: &Configs,
    finds: &[Finds],
) -> Vec<Root> {
    let mut roots = Vec::new();
    for (folder, top) in workspace.folders.iter().enumerate() {
        let configured = configs.governing(Scope::Folder(folder)).flat_map(|config| &config.roots).map(String::as_str);
        for pattern in WORKSPACE_ROOTS.into_iter().chain(configured.filter(|root| !is_personal_root(root))) {
            let locations = expand(tree, disk, top, pattern).await;
            roots.extend(locations.into_iter().map(|location| Root {
                location,
                scope: Scope::Folder(folder),
                package: None,
            }));
        }
    }
    for (folder, (top, finds)) in workspace.folders.iter().zip(finds).enumerate() {
        roots.extend(finds.package_roots.iter().map(|(package, root)| Root {
            location: path::join(top, root),
            scope: Scope::Folder(folder),
            package: Some(path::join(top, package)),
        }));
    }
    if workspace.without_personal {
        return roots;
    }
    let configured = configs.user.roots.iter().map(String::as_str).filter(|root| is_personal_root(root));
    for pattern in PERSONAL_ROOTS.into_iter().chain(configured) {
        let (base, pattern) = match pattern.find('/').filter(|_| path::is_absolute(pattern)) {
            Some(_) if pattern.starts_with("//") => pattern.split_at(2),
            Some(slash) => pattern.split_at(slash + 1),
            None => (workspace.home.as_str(), pattern.trim_start_matches('~')),
        };
        let locations = expand(tree, disk, base, pattern).await;
        roots.extend(locations.into_iter().map(|location| Root { location, scope: Scope::User, package: None }));
    }
    roots
}

/// Literal parts are taken on trust: a root that does not exist is watched, so that it counts as soon as it does.
async fn expand(tree: &mut Tree, disk: &Disk<'_, impl FileSystem>, base: &str, pattern: &str) -> Vec<String> {
    let mut matched = vec![base.to_owned()];
    for part in root_parts(pattern) {
        matched = match Pattern::new(part) {
            _ if is_git(part) => Vec::new(),
            _ if glob::is_literal(part) => matched.iter().map(|folder| path::join(folder, part)).collect(),
            _ if part == "**" => descendants(tree, disk, matched).await,
            Ok(pattern) => children(tree, disk, &matched, |name, _| pattern.matches(name)).await,
            Err(_) => Vec::new(),
        };
    }
    matched
}

/// Neither hidden folders nor links, as in a shell.
async fn descendants(tree: &mut Tree, disk: &Disk<'_, impl FileSystem>, mut all: Vec<String>) -> Vec<String> {
    let mut start = 0;
    for _ in 0..MAX_DEPTH_FOLDERS {
        let level =
            children(tree, disk, &all[start..], |name, kind| kind == Kind::Folder && !path::is_hidden(name)).await;
        start = all.len();
        all.extend(level.into_iter().take(MAX_ROOTS_PER_GLOB.saturating_sub(start)));
    }
    all
}

async fn children(
    tree: &mut Tree,
    disk: &Disk<'_, impl FileSystem>,
    folders: &[String],
    wanted: impl Fn(&str, Kind) -> bool,
) -> Vec<String> {
    tree.listings.ensure_cached(disk, folders.iter().map(String::as_str)).await;
    let entries = folders.iter().flat_map(|folder| tree.entries(folder).iter().map(move |entry| (folder, entry)));
    entries
        .filter(|(_, entry)| matches!(entry.kind, Kind::Folder | Kind::Link) && wanted(&entry.name, entry.kind))
        .map(|(folder, entry)| path::join(folder, &entry.name))
        .take(MAX_ROOTS_PER_GLOB)
        .collect()
}
