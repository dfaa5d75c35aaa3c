//! From found files to skills: copies are merged, names are given out, and configuration is applied.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use knowhow_base::path;
use knowhow_base::problem::{Fault, Problem};
use knowhow_skill::address;
use knowhow_sources::config::{Config, Selector};
use knowhow_sources::local::{Content, Found, Root, Scan, Shape, rules};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Library;
use super::skill::{Local, Origin, Skill, State, qualified};

/// A file that loaded.
struct Copy<'a> {
    found: &'a Rc<Found>,
    root: &'a Rc<Root>,
    content: &'a Content,
    name: &'a str,
}

impl Library {
    pub fn build(scan: &Scan) -> Self {
        let mut problems: Vec<Problem> = scan.search_problems().chain(scan.config_problems()).collect();
        let copies = loaded_copies(scan, &mut problems);
        let (enabled, disabled) = split_disabled(scan, copies);
        let holds_skill_file: FxHashSet<usize> =
            scan.walked.found.iter().filter(|found| found.shape == Shape::Folder).map(|found| found.root).collect();

        let mut skills: Vec<Skill> = Vec::with_capacity(enabled.len() + disabled.len());
        let mut by_document = FxHashMap::with_capacity_and_hasher(enabled.len(), FxBuildHasher);
        let mut by_bytes = FxHashMap::with_capacity_and_hasher(enabled.len(), FxBuildHasher);
        let mut by_name = FxHashMap::with_capacity_and_hasher(enabled.len(), FxBuildHasher);
        // Disabled skills go last, so that they keep no name from another skill.
        for (position, copy) in enabled.iter().chain(&disabled).enumerate() {
            let is_disabled = position >= enabled.len();
            let Content { file, document } = copy.content;
            let pinned = file.always_apply || is_selected(scan, copy, |config| &config.pinned);
            let same = *by_document
                .entry(*document)
                .or_insert_with(|| *by_bytes.entry((file.digest, copy.name)).or_insert(skills.len()));
            if let Some(skill) = skills.get_mut(same) {
                if !is_disabled {
                    skill.merge(copy, pinned);
                }
                continue;
            }
            let holder = match by_name.entry(copy.name) {
                Entry::Occupied(holder) => Some(*holder.get()),
                Entry::Vacant(free) => {
                    free.insert(skills.len());
                    None
                }
            };
            problems.extend(file.warnings.iter().map(|fault| problem(scan, copy.found, fault)));
            skills.push(Skill {
                file: file.clone(),
                document: *document,
                state: if is_disabled { State::Disabled } else { holder.map_or(State::Active, State::Shadowed) },
                pinned,
                qualified: holder.is_some(),
                origin: Origin::Local(Local {
                    found: copy.found.clone(),
                    root: copy.root.clone(),
                    copies: Vec::new(),
                    is_note: !file.has_frontmatter
                        && copy.found.shape != Shape::Folder
                        && holds_skill_file.contains(&copy.found.root),
                }),
            });
        }
        problems.sort();
        problems.dedup();
        Self {
            workspace: scan.workspace.clone(),
            real_folders: scan.walked.real_folders.clone(),
            budget: scan.configs.budget(),
            skills,
            problems,
            servers: Vec::new(),
        }
    }
}

impl Skill {
    fn merge(&mut self, copy: &Copy, pinned: bool) {
        self.pinned |= pinned;
        if let Origin::Local(local) = &mut self.origin {
            local.copies.push((copy.found.clone(), copy.root.clone()));
        }
    }
}

fn loaded_copies<'a>(scan: &'a Scan, problems: &mut Vec<Problem>) -> Vec<Copy<'a>> {
    let mut failed = FxHashSet::default();
    let copy = |found: &'a Rc<Found>| {
        let is_document = || found.shape != Shape::Folder && rules::is_document(path::file_name(&found.location));
        match scan.contents.get(found)? {
            Ok(content) if content.file.name.is_some() || !is_document() => {
                let name = content.file.name.as_deref().unwrap_or_else(|| found.default_name());
                return Some(Copy { found, root: &scan.walked.roots[found.root], content, name });
            }
            Err(fault) if !is_document() && failed.insert(found.real()) => problems.push(problem(scan, found, fault)),
            _ => {}
        }
        None
    };
    scan.walked.found.iter().filter_map(copy).collect()
}

/// Disabling one copy disables those beside it in the same workspace folder, but not a personal one.
fn split_disabled<'a>(scan: &Scan, copies: Vec<Copy<'a>>) -> (Vec<Copy<'a>>, Vec<Copy<'a>>) {
    let key = |copy: &Copy<'a>| (copy.root.folder, copy.content.file.digest, copy.name);
    let disabled: FxHashSet<_> =
        copies.iter().filter(|copy| is_selected(scan, copy, |config| &config.disabled)).map(key).collect();
    copies.into_iter().partition(|copy| !disabled.contains(&key(copy)))
}

fn is_selected(scan: &Scan, copy: &Copy, list: impl Fn(&Config) -> &Vec<Selector>) -> bool {
    let mut selectors = scan.configs.governing(copy.root.folder).flat_map(list);
    selectors
        .any(|selector| selects(selector, copy.name, || scan.workspace.source(copy.root.folder, &copy.found.location)))
}

/// An entry selects a skill by its name, its URI, its path, or a folder that it is in.
pub fn selects(selector: &Selector, name: &str, source: impl FnOnce() -> String) -> bool {
    if selector.text.starts_with(address::SCHEME) {
        let uri = |id: &str| address::uri(address::LOCAL, id);
        return selector.matches(&uri(name)) || selector.text.starts_with(&uri(&qualified(name, &source())));
    }
    selector.matches(name)
        || (selector.text.contains('/') && {
            let source = source();
            selector.matches(&source) || source.match_indices('/').any(|(slash, _)| selector.matches(&source[..slash]))
        })
}

fn problem(scan: &Scan, found: &Found, fault: &Fault) -> Problem {
    fault.at(&scan.workspace.label(scan.walked.roots[found.root].folder, &found.location), &found.location)
}
