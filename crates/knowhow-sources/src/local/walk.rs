//! The walk under the roots, one level at a time, which decides what is a skill's file.

use std::rc::Rc;

use knowhow_base::files::{Entry, FileSystem, Kind, special_file};
use knowhow_base::path;
use knowhow_base::problem::{Code, Fault};
use knowhow_base::wording::thousands;
use knowhow_base::workspace::Workspace;
use knowhow_skill::spec::is_skill_file;
use rustc_hash::FxHashSet;

use super::found::{Found, Shape, Walked};
use super::memo::Disk;
use super::probes::{Listing, Target};
use super::reach::Reach;
use super::roots::Root;
use super::rules::{MAX_DEPTH_FOLDERS, holds_skill_file, is_document, is_markdown, is_supporting_folder};
use super::tree::Tree;

const MAX_SKILLS: usize = 50_000;
const MAX_FOLDERS: usize = 200_000;

pub async fn walk(
    tree: &mut Tree,
    disk: &Disk<'_, impl FileSystem>,
    workspace: &Workspace,
    roots: Vec<Root>,
) -> Walked {
    let starts = workspace.folders.iter().chain(roots.iter().map(|root| &root.location));
    tree.targets.learn(disk, starts.map(String::as_str)).await;
    let real_folder = |folder: &String| tree.targets.get(folder).and_then(Target::folder).unwrap_or(folder).to_owned();
    let real_folders: Vec<String> = workspace.folders.iter().map(real_folder).collect();
    let mut walk = Walk {
        workspace,
        reach: Reach { folders: real_folders.clone() },
        walked: Walked { real_folders, roots: roots.into_iter().map(Rc::new).collect(), ..Walked::default() },
    };

    let mut level = walk.starts(tree);
    let mut visited = FxHashSet::default();
    for depth in 0.. {
        // A real folder goes before a link to it.
        level.sort_by_key(|visit| visit.via);
        level.retain(|visit| visited.insert((visit.root, visit.real.clone())));
        if level.is_empty() || walk.is_past_limits(&level, depth, visited.len()) {
            break;
        }
        tree.learn_folders(disk, &Vec::from_iter(level.iter().map(|visit| visit.real.as_str()))).await;
        let mut next = Vec::new();
        for visit in &level {
            if visit.via != Via::Folder
                && let Err(fault) = walk.reach.check_folder(tree, disk, &visit.real, walk.is_personal(visit.root)).await
            {
                walk.report(visit.root, &visit.location, &fault);
                continue;
            }
            walk.read_folder(tree, visit, depth == 0, &mut next);
        }
        level = next;
    }
    walk.finish()
}

struct Visit {
    root: usize,
    location: String,
    real: String,
    /// Other Markdown files here are a skill's supporting files.
    in_skill: bool,
    via: Via,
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
    reach: Reach,
    walked: Walked,
}

impl Walk<'_> {
    fn starts(&mut self, tree: &Tree) -> Vec<Visit> {
        let mut starts = Vec::new();
        for root in 0..self.walked.roots.len() {
            let location = self.walked.roots[root].location.clone();
            match tree.targets.get(&location) {
                Some(Target::Found { real, kind: Kind::Folder }) => {
                    starts.push(Visit { root, location, real: real.clone(), in_skill: false, via: Via::Link });
                }
                Some(Target::Failed(cause)) => self.report(root, &location, &Fault::unreadable(cause)),
                _ => {}
            }
        }
        starts
    }

    fn read_folder(&mut self, tree: &Tree, visit: &Visit, is_root: bool, next: &mut Vec<Visit>) {
        if let Some(Listing(Err(cause))) = tree.listings.get(&visit.real) {
            self.report(visit.root, &visit.location, &Fault::unreadable(cause));
        }
        let entries = tree.entries(&visit.real);
        let in_skill = visit.in_skill || holds_skill_file(entries);
        let is_loose =
            |entry: &&Entry| entry.kind != Kind::Folder && is_markdown(&entry.name) && !is_document(&entry.name);
        let loose_files = entries.iter().filter(is_loose).count();

        for entry in entries {
            let name = entry.name.as_str();
            let is_candidate = if in_skill { is_skill_file(name) } else { is_markdown(name) };
            let is_excluded = match visit.via {
                Via::LinkToAncestor => !is_skill_file(name),
                _ => in_skill && is_supporting_folder(name),
            };
            if is_excluded || (entry.kind == Kind::File && !is_candidate) {
                continue;
            }
            let location = path::join(&visit.location, name);
            let mut real = path::join(&visit.real, name);
            let mut kind = entry.kind;
            if kind == Kind::Link {
                match tree.targets.get(&real) {
                    Some(Target::Found { real: target, kind: target_kind }) => {
                        (real, kind) = (target.clone(), *target_kind)
                    }
                    target => {
                        if is_candidate || !in_skill {
                            self.report(visit.root, &location, &broken_link(target));
                        }
                        continue;
                    }
                }
            }
            if kind == Kind::Folder {
                let via = match entry.kind {
                    Kind::Link if path::contains(&real, &visit.real) => Via::LinkToAncestor,
                    Kind::Link => Via::Link,
                    _ => Via::Folder,
                };
                next.push(Visit { root: visit.root, location, real, in_skill, via });
            } else if is_candidate && kind == Kind::Special {
                self.report(visit.root, &location, &special_file());
            } else if is_candidate {
                let shape = match is_skill_file(name) {
                    true => Shape::Folder,
                    false if is_root || loose_files > 1 => Shape::Loose,
                    false => Shape::Alone,
                };
                self.add_file(visit, location, real, shape);
            }
        }
    }

    fn add_file(&mut self, visit: &Visit, location: String, real: String, shape: Shape) {
        match self.reach.check_file(&real, self.is_personal(visit.root)) {
            Err(_) if is_document(path::file_name(&location)) => {}
            Err(fault) => self.report(visit.root, &location, &fault),
            Ok(()) => self.walked.found.push(Rc::new(Found::new(visit.root, location, &visit.real, real, shape))),
        }
    }

    fn is_past_limits(&mut self, level: &[Visit], depth: usize, folders: usize) -> bool {
        let (fault, affected) = if depth > MAX_DEPTH_FOLDERS {
            let message =
                format!("It lies past the limit of {MAX_DEPTH_FOLDERS} folders of depth, and is not searched.");
            (Fault::new(Code::TooDeep, message), level)
        } else if folders > MAX_FOLDERS {
            let message = format!("The search stopped here, at the limit of {} folders.", thousands(MAX_FOLDERS));
            (Fault::new(Code::TooMany, message), &level[..1])
        } else {
            return false;
        };
        affected.iter().for_each(|visit| self.report(visit.root, &visit.location, &fault));
        true
    }

    fn finish(mut self) -> Walked {
        let depth = |found: &Found| found.location.bytes().filter(|&byte| byte == b'/').count();
        let mut keyed: Vec<_> = self.walked.found.drain(..).map(|found| ((found.root, depth(&found)), found)).collect();
        keyed.sort_by(|(a_key, a), (b_key, b)| a_key.cmp(b_key).then_with(|| a.location.cmp(&b.location)));
        if let Some((_, first)) = keyed.get(MAX_SKILLS) {
            let message = format!("It and all after it are past the limit of {} skills.", thousands(MAX_SKILLS));
            self.report(first.root, &first.location, &Fault::new(Code::TooMany, message));
        }
        Walked { found: keyed.into_iter().take(MAX_SKILLS).map(|(_, found)| found).collect(), ..self.walked }
    }

    fn is_personal(&self, root: usize) -> bool {
        self.walked.roots[root].folder.is_none()
    }

    fn report(&mut self, root: usize, location: &str, fault: &Fault) {
        let label = self.workspace.label(self.walked.roots[root].folder, location);
        self.walked.problems.push(fault.at(&label, location));
    }
}

fn broken_link(target: Option<&Target>) -> Fault {
    let cause = match target {
        Some(Target::Failed(cause)) => cause,
        _ => "its target does not exist",
    };
    Fault::new(Code::BrokenLink, format!("The link cannot be followed: {cause}."))
}
