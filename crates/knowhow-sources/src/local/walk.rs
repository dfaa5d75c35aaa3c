//! The walk under the roots, one level at a time, which decides what is a skill's file.

use std::rc::Rc;

use knowhow_base::files::{Entry, FileSystem, Kind, special_file};
use knowhow_base::path;
use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::wording::thousands;
use knowhow_base::workspace::Workspace;
use knowhow_skill::format::{self, Format};
use knowhow_skill::spec::is_skill_file;
use rustc_hash::{FxHashMap, FxHashSet};

use super::agents::switches::InvocationPolicy;
use super::backups;
use super::found::{Access, FoundFile, Layout, WalkResult};
use super::git::{self, IgnoreFiles, Tracking};
use super::link_policy::{self, Link, LinkPolicy};
use super::queries::{Listing, Target};
use super::root::{Relation, Root};
use super::rules::{
    MAX_DEPTH_FOLDERS, holds_skill_file, is_document, is_git, is_in_agent_root, is_markdown, may_hold_skills,
};
use super::stat_cache::Disk;
use super::tree::Tree;

const MAX_SKILLS: usize = 50_000;
const MAX_FOLDERS: usize = 200_000;

pub async fn walk(
    tree: &mut Tree,
    disk: &Disk<'_, impl FileSystem>,
    workspace: &Workspace,
    roots: Vec<Root>,
) -> WalkResult {
    let mut walked = WalkResult { real_home: tree.real_folder(disk, &workspace.home).await, ..WalkResult::default() };
    for folder in &workspace.folders {
        walked.real_folders.push(tree.real_folder(disk, folder).await);
    }
    tree.targets.ensure_cached(disk, roots.iter().map(|root| root.location.as_str())).await;
    let personal = roots.iter().filter(|root| root.scope.is_user());
    let personal_roots =
        personal.filter_map(|root| Some(tree.targets.get(&root.location)?.folder()?.to_owned())).collect();
    walked.roots = roots.into_iter().map(Rc::new).collect();
    let mut walk = Walk { workspace, personal_roots, walked, found: Vec::new() };

    let mut level = walk.starts(tree, disk).await;
    let mut visited = FxHashSet::default();
    for depth in 0.. {
        // A real folder goes before a link to it.
        level.sort_by_key(|visit| visit.via);
        level.retain(|visit| visited.insert((visit.root, visit.real.clone())));
        if level.is_empty() || walk.is_past_limits(&level, depth, visited.len()) {
            break;
        }
        tree.list_folders(disk, &Vec::from_iter(level.iter().map(|visit| visit.real.as_str()))).await;
        let mut next = Vec::new();
        for visit in &level {
            if visit.via != Via::Folder
                && let Err(fault) =
                    link_policy::check_folder(tree, disk, &visit.real, visit.access, &walk.walked.real_folders).await
            {
                walk.report(visit.root, &visit.location, &fault);
                continue;
            }
            walk.read_folder(tree, disk, visit, depth == 0, &mut next).await;
        }
        level = next;
    }
    walk.keep_untracked(tree, disk).await;
    walk.drop_generated(tree, disk).await;
    walk.mark_ignored(tree, disk).await;
    walk.mark_manual(tree, disk).await;
    walk.finish()
}

/// A folder that is to be searched.
struct Visit {
    root: usize,
    location: String,
    real: String,
    /// Other Markdown files here are a skill's supporting files.
    in_skill: bool,
    /// Other Markdown files here are a plugin's subagents, commands and docs.
    in_plugin: bool,
    via: Via,
    access: Access,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Via {
    Folder,
    Link,
    /// A link back up, as from a repository that is itself one skill: only a `SKILL.md` right there counts.
    LinkToAncestor,
}

struct Walk<'a> {
    workspace: &'a Workspace,
    /// Their real paths.
    personal_roots: Vec<String>,
    walked: WalkResult,
    found: Vec<FoundFile>,
}

impl Walk<'_> {
    async fn starts(&mut self, tree: &mut Tree, disk: &Disk<'_, impl FileSystem>) -> Vec<Visit> {
        let mut starts = Vec::new();
        for root in 0..self.walked.roots.len() {
            let location = self.walked.roots[root].location.clone();
            let real = match tree.targets.get(&location) {
                Some(Target::Found { real, kind: Kind::Folder }) => real.clone(),
                Some(Target::Failed(cause)) => {
                    self.report(root, &location, &FileProblem::unreadable(cause));
                    continue;
                }
                _ => continue,
            };
            let access = match self.policy(root) {
                Some((top, policy)) if !path::contains(policy.top, &real) => {
                    policy.follow_path(tree, disk, top, path::relative(top, &location).unwrap_or(&location)).await
                }
                _ => Ok(Access::Own),
            };
            match access {
                Ok(access) => starts.push(Visit {
                    root,
                    location,
                    real,
                    in_skill: false,
                    in_plugin: false,
                    via: Via::Link,
                    access,
                }),
                Err((link, fault)) => self.refuse(root, &link, &real, &fault),
            }
        }
        starts
    }

    async fn read_folder(
        &mut self,
        tree: &mut Tree,
        disk: &Disk<'_, impl FileSystem>,
        visit: &Visit,
        is_root: bool,
        next: &mut Vec<Visit>,
    ) {
        if let Some(Listing(Err(cause))) = tree.listings.get(&visit.real) {
            self.report(visit.root, &visit.location, &FileProblem::unreadable(cause));
        }
        let entries = tree.entries(&visit.real).to_vec();
        let in_skill = visit.in_skill || holds_skill_file(&entries);
        let in_plugin = visit.in_plugin || (!is_root && entries.iter().any(|entry| entry.name == ".claude-plugin"));
        // The link may lead to a folder of projects, one of which happens to be a skill.
        let is_other_project = visit.access == Access::Unproven
            && visit.via == Via::Folder
            && !holds_skill_file(&entries)
            && entries.iter().any(|entry| is_git(&entry.name));
        if is_other_project {
            return;
        }
        let is_loose =
            |entry: &&Entry| entry.kind != Kind::Folder && is_markdown(&entry.name) && !is_document(&entry.name);
        let loose_files = entries.iter().filter(is_loose).count();
        let takes_any_markdown = !in_skill
            && !in_plugin
            && visit.via != Via::LinkToAncestor
            && !self.walked.roots[visit.root].only_skill_files;

        for entry in &entries {
            let name = entry.name.as_str();
            let is_candidate = if takes_any_markdown { is_markdown(name) } else { is_skill_file(name) };
            let may_enter = visit.via != Via::LinkToAncestor && may_hold_skills(name, in_skill);
            let may_be_folder = matches!(entry.kind, Kind::Folder | Kind::Link);
            if !(is_candidate || (may_enter && may_be_folder)) {
                continue;
            }
            let location = path::join(&visit.location, name);
            let listed = path::join(&visit.real, name);
            let (real, kind) = match (entry.kind, tree.targets.get(&listed)) {
                (Kind::Link, Some(Target::Found { real, kind })) => (real.clone(), *kind),
                (Kind::Link, target) => {
                    if is_candidate || !in_skill {
                        self.report(visit.root, &location, &broken_link(target));
                    }
                    continue;
                }
                (kind, _) => (listed.clone(), kind),
            };
            let is_wanted = if kind == Kind::Folder { may_enter } else { is_candidate };
            if !is_wanted {
                continue;
            }
            if kind == Kind::Special {
                self.report(visit.root, &location, &special_file());
                continue;
            }
            let access = match self.policy(visit.root) {
                Some((_, policy)) if entry.kind == Kind::Link => {
                    policy.follow(tree, disk, Link { location: &listed, target: &real, kind }, visit.access).await
                }
                _ => Ok(visit.access),
            };
            match access {
                Err(fault) => self.refuse(visit.root, &location, &real, &fault),
                Ok(access) if kind == Kind::Folder => {
                    let via = match entry.kind {
                        Kind::Link if path::contains(&real, &visit.real) => Via::LinkToAncestor,
                        Kind::Link => Via::Link,
                        _ => Via::Folder,
                    };
                    next.push(Visit { root: visit.root, location, real, in_skill, in_plugin, via, access });
                }
                Ok(access) => {
                    let layout = if is_skill_file(name) {
                        Layout::Folder
                    } else if is_root || loose_files > 1 {
                        Layout::Loose
                    } else {
                        Layout::OnlyFile
                    };
                    self.add_file(FoundFile::new(visit.root, location, &visit.real, real, layout), access);
                }
            }
        }
    }

    fn add_file(&mut self, mut found: FoundFile, access: Access) {
        if found.layout != Layout::Folder && format::is_stray(&found.location) {
            return;
        }
        if let Err(fault) = link_policy::check_file(found.real(), access, &self.walked.real_folders) {
            return self.refuse(found.root, &found.location, found.real(), &fault);
        }
        found.access = access;
        found.has_backup_mark =
            backups::has_mark(self.walked.roots[found.root].own_part(self.workspace, &found.location));
        self.found.push(found);
    }

    /// Keeps, of a main checkout's files, those that the worktree neither has nor left out on purpose.
    async fn keep_untracked(&mut self, tree: &mut Tree, disk: &Disk<'_, impl FileSystem>) {
        let main_checkout = |found: &FoundFile| {
            self.walked.roots[found.root].checkout().filter(|checkout| checkout.relation == Relation::MainCheckout)
        };
        let candidates: Vec<FoundFile> = self.found.extract_if(.., |found| main_checkout(found).is_some()).collect();
        if candidates.is_empty() {
            return;
        }
        let place = |found: &FoundFile| {
            let root = &self.walked.roots[found.root];
            (root.scope, root.own_part(self.workspace, &found.location).to_owned())
        };
        let taken: FxHashSet<_> = self.found.iter().map(place).collect();
        for found in candidates.into_iter().filter(|found| !taken.contains(&place(found))) {
            let tracking = git::tracking(tree, disk, found.real()).await;
            let is_tracked = matches!(tracking, Tracking::Tracked { top } if main_checkout(&found).is_some_and(|main| main.top == top));
            if !is_tracked {
                self.found.push(found);
            }
        }
    }

    /// Leaves out what Git ignores inside a skill that it does not ignore: a build's output, or installed packages.
    async fn drop_generated(&mut self, tree: &mut Tree, disk: &Disk<'_, impl FileSystem>) {
        let skills: FxHashMap<&str, &str> =
            self.found.iter().filter_map(|found| Some((found.own_folder()?, found.real()))).collect();
        let (mut ignore_files, mut generated) = (IgnoreFiles::default(), FxHashSet::default());
        for found in &self.found {
            let root = &self.walked.roots[found.root];
            let (Some(folder), Some(own)) = (root.scope.folder(), found.own_folder()) else { continue };
            let top = root.checkout().map_or(&self.walked.real_folders[folder], |checkout| &checkout.top);
            // In a repository that is itself a skill, the other skills are not part of that one.
            if let Some(outer) = path::ancestors(own).filter(|above| above != top).find_map(|above| skills.get(above))
                && path::contains(top, outer)
                && ignore_files.ignores(tree, disk, top, found.real()).await
                && !ignore_files.ignores(tree, disk, top, outer).await
            {
                generated.insert(found.location.clone());
            }
        }
        self.found.retain(|found| !generated.contains(&found.location));
    }

    /// A repository chooses its roots and links, and could aim them at the private notes that Git ignores.
    async fn mark_ignored(&mut self, tree: &mut Tree, disk: &Disk<'_, impl FileSystem>) {
        let mut ignore_files = IgnoreFiles::default();
        for found in &mut self.found {
            let root = &self.walked.roots[found.root];
            let Some(folder) = root.scope.folder() else { continue };
            let top = root.checkout().map_or(&self.walked.real_folders[folder], |checkout| &checkout.top);
            let Some(relative) = path::relative(top, found.real()) else { continue };
            if !is_skill_file(path::file_name(relative))
                && !is_in_agent_root(relative)
                && !Format::of(relative).is_rule()
            {
                found.is_ignored = ignore_files.ignores(tree, disk, top, found.real()).await;
            }
        }
    }

    /// Reads the `agents/openai.yaml` of each skill that may have one.
    async fn mark_manual(&mut self, tree: &mut Tree, disk: &Disk<'_, impl FileSystem>) {
        let policy_file = |found: &FoundFile| {
            let folder = found.own_folder()?;
            let has_agents = |listing: &Listing| listing.entries().iter().any(|entry| entry.name == "agents");
            // The real folder of a linked SKILL.md may not have been listed.
            let may_have_one = tree.listings.get(folder).is_none_or(has_agents);
            may_have_one.then(|| path::join(folder, InvocationPolicy::FILE))
        };
        let files: Vec<Option<String>> = self.found.iter().map(policy_file).collect();
        tree.invocation_policies.ensure_cached(disk, files.iter().flatten().map(String::as_str)).await;
        for (found, file) in self.found.iter_mut().zip(files) {
            let policy = file.and_then(|file| tree.invocation_policies.get(&file));
            found.forbids_implicit_use = policy.is_some_and(|policy| *policy != InvocationPolicy::Anyone);
        }
    }

    fn is_past_limits(&mut self, level: &[Visit], depth: usize, folders: usize) -> bool {
        let (fault, affected) = if depth > MAX_DEPTH_FOLDERS {
            let message =
                format!("It lies past the limit of {MAX_DEPTH_FOLDERS} folders of depth, and is not searched.");
            (FileProblem::new(Code::TooDeep, message), level)
        } else if folders > MAX_FOLDERS {
            let message = format!("The search stopped here, at the limit of {} folders.", thousands(MAX_FOLDERS));
            (FileProblem::new(Code::TooMany, message), &level[..1])
        } else {
            return false;
        };
        affected.iter().for_each(|visit| self.report(visit.root, &visit.location, &fault));
        true
    }

    fn finish(mut self) -> WalkResult {
        let mut found = std::mem::take(&mut self.found);
        found.sort_by_cached_key(|found| (found.root, found.location.matches('/').count(), found.location.clone()));
        if let Some(first) = found.get(MAX_SKILLS) {
            let message = format!("It and all after it are past the limit of {} skills.", thousands(MAX_SKILLS));
            self.report(first.root, &first.location, &FileProblem::new(Code::TooMany, message));
        }
        WalkResult { found: found.into_iter().take(MAX_SKILLS).map(Rc::new).collect(), ..self.walked }
    }

    /// The top of a root's project, and the rules for its links. A personal root is the user's own, so it has none.
    fn policy(&self, root: usize) -> Option<(&str, LinkPolicy<'_>)> {
        let root = &self.walked.roots[root];
        let folder = root.scope.folder()?;
        let (top, real_top) = match root.checkout() {
            Some(checkout) => (&checkout.top, &checkout.top),
            None => (&self.workspace.folders[folder], &self.walked.real_folders[folder]),
        };
        Some((top, LinkPolicy { top: real_top, home: &self.walked.real_home }))
    }

    /// Reports a link that is not followed, unless nothing is lost by that.
    fn refuse(&mut self, root: usize, location: &str, target: &str, fault: &FileProblem) {
        let is_personal_skill = !self.walked.roots[root].scope.is_user()
            && self.personal_roots.iter().any(|personal| path::contains(personal, target));
        let name = path::file_name(location);
        if !(is_personal_skill || (is_markdown(name) && is_document(name))) {
            self.report(root, location, fault);
        }
    }

    fn report(&mut self, root: usize, location: &str, fault: &FileProblem) {
        let root = &self.walked.roots[root];
        // Most of a main checkout's problems are the worktree's too, and none can be corrected from here.
        if root.checkout().is_some_and(|checkout| checkout.relation == Relation::MainCheckout) {
            return;
        }
        let label = self.workspace.label(root.scope, location);
        self.walked.problems.push(fault.at(&label, location));
    }
}

fn broken_link(target: Option<&Target>) -> FileProblem {
    let cause = match target {
        Some(Target::Failed(cause)) => cause,
        _ => "its target does not exist",
    };
    FileProblem::new(Code::BrokenLink, format!("The link cannot be followed: {cause}."))
}
