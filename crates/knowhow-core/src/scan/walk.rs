//! The walk under the roots, one level at a time, which decides what is a skill's file.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::memo::{Disk, Memo};
use super::probes::{Listing, Target, special_file};
use super::reach::{Reach, out_of_reach};
use super::roots::Root;
use super::rules::{
    MAX_DEPTH_FOLDERS, holds_skill_file, is_document, is_markdown, is_skill_file, is_supporting_folder,
};
use crate::files::{Entry, FileSystem, Kind};
use crate::path;
use crate::problem::{Code, Fault, Problem};
use crate::text::thousands;
use crate::workspace::Workspace;

const MAX_SKILLS: usize = 50_000;
const MAX_FOLDERS: usize = 200_000;

/// What is known of the folders and links under the roots.
#[derive(Default, Serialize, Deserialize)]
pub struct Tree {
    pub listings: Memo<Listing>,
    pub targets: Memo<Target>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// A `SKILL.md`, whose folder holds its supporting files.
    Folder,
    /// A single file, the only one in its subfolder.
    Alone,
    /// A single file directly in a root, or beside others.
    Loose,
}

/// A file that may be a skill.
#[derive(Debug, Serialize, Deserialize)]
pub struct Found {
    /// Its position among the roots.
    pub root: usize,
    /// The path by which it was reached.
    pub location: String,
    /// The real path, if a link leads to it.
    linked: Option<String>,
    /// The real folder of a `SKILL.md` that is a link to a file of another name.
    linked_from: Option<String>,
    pub shape: Shape,
}

impl Found {
    pub fn real(&self) -> &str {
        self.linked.as_deref().unwrap_or(&self.location)
    }

    /// The real folder of its supporting files.
    pub fn own_folder(&self) -> Option<&str> {
        (self.shape == Shape::Folder).then(|| self.linked_from.as_deref().unwrap_or(path::parent(self.real())))
    }

    /// For a file whose frontmatter gives none.
    pub fn default_name(&self) -> &str {
        match self.shape {
            Shape::Loose => path::stem(&self.location),
            Shape::Folder | Shape::Alone => path::file_name(path::parent(&self.location)),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Walked {
    /// Of each workspace folder.
    pub real_folders: Vec<String>,
    pub roots: Vec<Rc<Root>>,
    /// In order of precedence.
    pub found: Vec<Rc<Found>>,
    pub problems: Vec<Problem>,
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

impl Tree {
    pub async fn walk(&mut self, disk: &Disk<'_, impl FileSystem>, workspace: &Workspace, roots: Vec<Root>) -> Walked {
        let starts = workspace.folders.iter().chain(roots.iter().map(|root| &root.location));
        self.targets.learn(disk, starts.map(String::as_str)).await;
        let real_folder =
            |folder: &String| self.targets.get(folder).and_then(Target::folder).unwrap_or(folder).to_owned();
        let real_folders: Vec<String> = workspace.folders.iter().map(real_folder).collect();
        let reach = Reach { folders: real_folders.clone() };
        let mut walk = Walk {
            workspace,
            reach,
            walked: Walked { real_folders, roots: roots.into_iter().map(Rc::new).collect(), ..Walked::default() },
        };

        let mut level = walk.starts(self);
        let mut visited = FxHashSet::default();
        for depth in 0.. {
            // A real folder goes before a link to it.
            level.sort_by_key(|visit| visit.via);
            level.retain(|visit| visited.insert((visit.root, visit.real.clone())));
            if level.is_empty() || walk.is_past_limits(&level, depth, visited.len()) {
                break;
            }
            self.learn_folders(disk, &level).await;
            let mut next = Vec::new();
            for visit in &level {
                if visit.via != Via::Folder
                    && let Err(fault) = self.check_link(disk, &walk, visit).await
                {
                    walk.report(visit.root, &visit.location, &fault);
                    continue;
                }
                walk.read_folder(self, visit, depth == 0, &mut next);
            }
            level = next;
        }
        walk.finish()
    }

    /// Lists the folders, and resolves the links in them.
    async fn learn_folders(&mut self, disk: &Disk<'_, impl FileSystem>, level: &[Visit]) {
        self.listings.learn(disk, level.iter().map(|visit| visit.real.as_str())).await;
        let links = level.iter().flat_map(|Visit { real, .. }| {
            self.entries(real).iter().filter(|entry| entry.kind == Kind::Link).map(|link| path::join(real, &link.name))
        });
        let links: Vec<String> = links.collect();
        self.targets.learn(disk, links.iter().map(String::as_str)).await;
    }

    fn entries(&self, real: &str) -> &[Entry] {
        self.listings.get(real).map_or(&[], Listing::entries)
    }

    /// A folder outside the workspace is searched only if it, or a direct child, holds a `SKILL.md`.
    async fn check_link(
        &mut self,
        disk: &Disk<'_, impl FileSystem>,
        walk: &Walk<'_>,
        visit: &Visit,
    ) -> Result<(), Fault> {
        walk.reach.check_not_git(&visit.real)?;
        if walk.is_personal(visit.root)
            || !walk.reach.is_outside(&visit.real)
            || holds_skill_file(self.entries(&visit.real))
        {
            return Ok(());
        }
        let child = |entry: &Entry| {
            let child = path::join(&visit.real, &entry.name);
            match entry.kind {
                Kind::Link => self.targets.get(&child)?.folder().map(str::to_owned),
                kind => (kind == Kind::Folder).then_some(child),
            }
        };
        let children: Vec<String> = self.entries(&visit.real).iter().filter_map(child).collect();
        self.listings.learn(disk, children.iter().map(String::as_str)).await;
        if children.iter().any(|child| holds_skill_file(self.entries(child))) {
            return Ok(());
        }
        Err(out_of_reach("It links to a folder outside the workspace with no SKILL.md in it or one level down"))
    }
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
            Ok(()) => {
                let is_renamed = shape == Shape::Folder && !is_skill_file(path::file_name(&real));
                let linked_from = is_renamed.then(|| visit.real.clone());
                let linked = (real != location).then_some(real);
                self.walked.found.push(Rc::new(Found { root: visit.root, location, linked, linked_from, shape }));
            }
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
