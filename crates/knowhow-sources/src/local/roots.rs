//! The roots, in order of precedence, with configured globs expanded.

use knowhow_base::files::{FileSystem, Kind};
use knowhow_base::glob::{self, Pattern};
use knowhow_base::path;
use knowhow_base::workspace::{Scope, Workspace};
use rustc_hash::FxHashSet;

use super::agents::table::{personal_roots, project_roots};
use super::packages::SearchResult;
use super::root::{Checkout, Root};
use super::rules::{MAX_DEPTH_FOLDERS, RULE_FOLDERS, WORKSPACE_ROOTS, holds_skill_file, is_git, root_parts};
use super::stat_cache::Disk;
use super::tree::Tree;
use crate::config::{Config, Configs, is_personal_root};

const MAX_ROOTS_PER_GLOB: usize = 50_000;

/// The roots of the workspace folders, of the checkouts around them and of their packages, and then the user's.
pub async fn find(
    tree: &mut Tree,
    disk: &Disk<'_, impl FileSystem>,
    workspace: &Workspace,
    configs: &Configs,
    checkouts: &[Checkout],
    searches: &[SearchResult],
) -> Vec<Root> {
    let home = tree.real_folder(disk, &workspace.home).await;
    let mut roots = Vec::new();
    for (position, top) in workspace.folders.iter().enumerate() {
        let scope = Scope::Folder(position);
        let of_checkouts = checkouts.iter().zip(&configs.checkouts);
        let shared = of_checkouts.filter(|(checkout, _)| checkout.shares_config && checkout.scope == scope);
        let own = [configs.of(scope), &configs.user];
        let mut patterns = project_patterns(own.into_iter().chain(shared.map(|(_, config)| config)));
        if tree.real_folder(disk, top).await == home {
            // In the home folder, `.claude/skills` and its like are the user's own, and no project's.
            patterns.retain(|pattern| !path::is_hidden(pattern) || !project_roots().contains(pattern));
        }
        for pattern in patterns {
            let expanded = expand(tree, disk, scope, top, pattern).await;
            roots.extend(
                expanded.into_iter().map(|root| Root { package: package_of_rules(top, &root.location), ..root }),
            );
        }
    }
    for (checkout, config) in checkouts.iter().zip(&configs.checkouts) {
        for pattern in project_patterns([config, &configs.user]) {
            let expanded = expand(tree, disk, checkout.scope, &checkout.top, pattern).await;
            roots.extend(expanded.into_iter().map(|root| Root { checkout: Some(checkout.clone()), ..root }));
        }
    }
    for (position, (top, search)) in workspace.folders.iter().zip(searches).enumerate() {
        for (package, root) in &search.package_roots {
            let package = Some(path::join(top, package));
            roots.push(Root { package, ..Root::new(path::join(top, root), Scope::Folder(position)) });
        }
    }
    if !workspace.without_personal {
        roots.extend(users_roots(tree, disk, workspace, &configs.user).await);
    }
    let mut seen = FxHashSet::default();
    roots
        .retain(|root| seen.insert((root.scope, root.location.clone(), root.package.is_some(), root.only_skill_files)));
    roots
}

/// The usual roots of a project, then the configured ones, then those of the other agents.
fn project_patterns<'a>(configs: impl IntoIterator<Item = &'a Config>) -> Vec<&'a str> {
    let configured = configs.into_iter().flat_map(|config| &config.roots).map(String::as_str);
    let mut patterns = WORKSPACE_ROOTS.to_vec();
    patterns.extend(configured.filter(|root| !is_personal_root(root)));
    patterns.extend(project_roots().into_iter().filter(|root| !WORKSPACE_ROOTS.contains(root)));
    patterns
}

async fn users_roots(
    tree: &mut Tree,
    disk: &Disk<'_, impl FileSystem>,
    workspace: &Workspace,
    config: &Config,
) -> Vec<Root> {
    let (usual, others) = personal_roots(workspace);
    let mut roots: Vec<Root> = usual.into_iter().map(|location| Root::new(location, Scope::User)).collect();
    for pattern in config.roots.iter().filter(|root| is_personal_root(root)) {
        let (base, pattern) = match pattern.find('/').filter(|_| path::is_absolute(pattern)) {
            Some(_) if pattern.starts_with("//") => pattern.split_at(2),
            Some(slash) => pattern.split_at(slash + 1),
            None => (workspace.home.as_str(), pattern.trim_start_matches('~')),
        };
        roots.extend(expand(tree, disk, Scope::User, base, pattern).await);
    }
    roots.extend(others.into_iter().map(|location| Root::new(location, Scope::User)));
    roots
}

/// The subfolder that a folder of rules is for, as `web` for `web/.cursor/rules`.
fn package_of_rules(top: &str, location: &str) -> Option<String> {
    let relative = path::relative(top, location)?;
    let package = RULE_FOLDERS.iter().find_map(|folder| relative.strip_suffix(folder)?.strip_suffix('/'))?;
    Some(path::join(top, package))
}

/// Literal parts are taken on trust: a root that does not exist is watched, so that it counts as soon as it does.
async fn expand(
    tree: &mut Tree,
    disk: &Disk<'_, impl FileSystem>,
    scope: Scope,
    base: &str,
    pattern: &str,
) -> Vec<Root> {
    let mut matched = vec![base.to_owned()];
    for part in root_parts(pattern) {
        matched = if is_git(part) {
            Vec::new()
        } else if glob::is_literal(part) {
            matched.iter().map(|folder| path::join(folder, part)).collect()
        } else if part == "**" {
            descendants(tree, disk, matched).await
        } else if let Ok(pattern) = Pattern::new(part) {
            children(tree, disk, &matched, |name, _| pattern.matches(name)).await
        } else {
            Vec::new()
        };
    }
    let only_skill_files = path::file_name(pattern) == "SKILL.md";
    if only_skill_files && path::file_name(path::parent(pattern)) != "**" {
        tree.listings.ensure_cached(disk, matched.iter().map(String::as_str)).await;
        matched.retain(|folder| holds_skill_file(tree.entries(folder)));
    }
    matched.into_iter().map(|location| Root { only_skill_files, ..Root::new(location, scope) }).collect()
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
