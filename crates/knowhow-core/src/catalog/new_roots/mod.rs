//! The `roots` that would bring a workspace's other skills and rules into the library. `knowhow init` writes them, and
//! every other front end suggests them.
//!
//! A search finds the skill files, and `patterns` lists the entries that could reach them. Each entry is then tried on
//! a real scan, the most general first, and kept only if all that it loads is wanted.

mod patterns;
mod trial;

use std::collections::BTreeMap;

use knowhow_base::files::FileSystem;
use knowhow_base::path;
use knowhow_base::wording::counted;
use knowhow_base::workspace::Scope;
use knowhow_rank::Index;
use knowhow_sources::local::outside::names;
use knowhow_sources::local::outside::search::{self, Area, SkillFolder};
use knowhow_sources::local::{Scan, Suggestion};
use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use self::patterns::Patterns;
use self::trial::{Attempt, Loaded, Trial};
use crate::library::Library;

const MAX_FOLDERS: usize = 100_000;
/// The editor's view searches on every change, and most workspaces have no skills to find.
const MAX_FOLDERS_IN_PASSING: usize = 5_000;

/// How long a search may take.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Only the likely folders are searched, unless the library has nothing of the workspace folder's.
    Quick,
    Full,
}

/// A search for new roots, and what it starts from.
pub struct RootSearch<'a> {
    pub scan: &'a Scan,
    pub index: &'a Index,
    pub library: &'a Library,
    /// Milliseconds since 1970.
    pub now: f64,
    pub effort: Effort,
}

/// What a search found in one workspace folder.
#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RootsPlan {
    /// The position of the workspace folder.
    pub folder: usize,
    /// Its `knowhow.json`, as users know it.
    pub path: String,
    pub roots: Vec<NewRoot>,
    pub left_out: Vec<LeftOut>,
    /// Why the search did not cover the whole folder, if it did not.
    pub warning: Option<String>,
}

/// An entry for `roots`.
#[derive(Debug, Serialize, Tsify)]
pub struct NewRoot {
    pub root: String,
    pub kind: RootKind,
    /// How many skills or rules it adds.
    pub count: usize,
}

/// What a root holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum RootKind {
    Skill,
    Rule,
}

/// A folder whose skills stay outside the library.
#[derive(Debug, Serialize, Tsify)]
pub struct LeftOut {
    pub folder: String,
    pub count: usize,
    pub reason: LeftOutReason,
}

/// Why no root is proposed for a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum LeftOutReason {
    /// It is a test fixture, an example or a template.
    Sample,
    /// It and its neighbours have the names of other skills, as translations and generated copies do.
    Copy,
    /// No entry of `roots` would load it without also loading something unwanted.
    Unreachable,
}

impl RootsPlan {
    /// Its roots, each with a sentence for the user.
    pub fn suggestions(&self) -> impl Iterator<Item = Suggestion> {
        self.roots.iter().map(|NewRoot { root, kind, count }| {
            let (entry, file) = (serde_json::Value::from(root.as_str()), &self.path);
            let what = counted(*count, if *kind == RootKind::Rule { "rule" } else { "skill" });
            let them = if *count == 1 { "it" } else { "them" };
            let message = format!("{what} outside the roots. To add {them}, put {entry} in \"roots\" in {file}.");
            Suggestion { folder: self.folder, root: root.clone(), skills: *count, message }
        })
    }
}

impl RootSearch<'_> {
    /// Searches each workspace folder.
    pub async fn plans(&self, fs: &impl FileSystem) -> Vec<RootsPlan> {
        let scan = self.scan;
        let mut plans = Vec::new();
        for (folder, top) in scan.walked.real_folders.iter().enumerate() {
            let scope = Scope::Folder(folder);
            let path = scan.workspace.label(scope, &scan.config_location(scope));
            let mut plan = RootsPlan { folder, path, ..RootsPlan::default() };
            if path::contains(top, &scan.walked.real_home) {
                plan.warning =
                    Some("Your home folder is not searched. For a project's skills, run this there.".to_owned());
            } else {
                self.fill(&mut plan, fs, top).await;
            }
            plans.push(plan);
        }
        plans
    }

    async fn fill(&self, plan: &mut RootsPlan, fs: &impl FileSystem, top: &str) {
        let (walked, scope) = (&self.scan.walked, Scope::Folder(plan.folder));
        let own = || self.library.skills.iter().filter(|skill| skill.roots().any(|root| root.scope == scope));
        let spare_folders = match self.effort {
            Effort::Full => MAX_FOLDERS,
            Effort::Quick if own().next().is_none() => MAX_FOLDERS_IN_PASSING,
            Effort::Quick => 0,
        };
        let likely = self.scan.likely_folders(fs, plan.folder).await;
        if spare_folders == 0 && likely.is_empty() {
            return;
        }
        let known = walked.found.iter().filter(|found| walked.roots[found.root].scope == scope);
        let area = Area { top, likely: &likely, spare_folders, known: known.map(|found| found.real()).collect() };
        let found = search::find_skills(fs, &area).await;
        if found.gave_up {
            plan.warning = Some("The folder is too large to search in full, so deep skills may be missed.".to_owned());
        }
        let (samples, outside): (Vec<&SkillFolder>, Vec<_>) = found.skills.iter().partition(|skill| skill.is_sample);
        let (wanted, copies) = separate_copies(&outside, own().map(|skill| skill.name().to_owned()).collect());

        let mut trial = None;
        if !wanted.is_empty() || !found.rule_folders.is_empty() {
            let trial = trial.insert(Trial::start(fs, self.scan, self.index, plan.folder, self.now).await);
            add_skill_roots(plan, fs, trial, &wanted, &outside).await;
            for root in found.rule_folders.iter().map(|folder| patterns::escape(folder)) {
                if let Attempt::Added(count) = trial.add_root(fs, &root, |_| true).await {
                    plan.roots.push(NewRoot { root, kind: RootKind::Rule, count });
                }
            }
        }
        for (mut skills, reason) in
            [(wanted, LeftOutReason::Unreachable), (samples, LeftOutReason::Sample), (copies, LeftOutReason::Copy)]
        {
            skills.retain(|skill| trial.as_ref().is_none_or(|trial| !trial.has(&skill.file)));
            for (parent, skills) in by_parent(&skills) {
                let folder = if let [only] = skills[..] { &only.folder } else { parent };
                let folder = if folder.is_empty() { "." } else { folder };
                plan.left_out.push(LeftOut { folder: folder.to_owned(), count: skills.len(), reason });
            }
        }
    }
}

/// Adds the roots that reach the `wanted` skills, and load nothing but `harmless` ones.
async fn add_skill_roots(
    plan: &mut RootsPlan,
    fs: &impl FileSystem,
    trial: &mut Trial,
    wanted: &[&SkillFolder],
    harmless: &[&SkillFolder],
) {
    let real_files: FxHashSet<&str> = harmless.iter().map(|skill| skill.file.as_str()).collect();
    let is_skill =
        |loaded: &Loaded| loaded.is_loose_skill || loaded.files.iter().any(|file| real_files.contains(&**file));
    let mut patterns = Patterns::new(wanted);
    while let Some(pattern) = patterns.take_best(|skill| !trial.has(&skill.file)) {
        let root = pattern.entry();
        match trial.add_root(fs, &root, is_skill).await {
            Attempt::Added(count) => plan.roots.push(NewRoot { root, kind: RootKind::Skill, count }),
            Attempt::TooWide(unwanted) => patterns.narrow(&pattern, &unwanted),
            Attempt::NothingNew => {}
        }
    }
}

/// Returns the originals, and then the skills of each folder in which nearly every name is already taken.
fn separate_copies<'a>(
    skills: &[&'a SkillFolder],
    mut taken: FxHashSet<String>,
) -> (Vec<&'a SkillFolder>, Vec<&'a SkillFolder>) {
    let mut groups = Vec::from_iter(by_parent(skills));
    groups.sort_by_key(|(parent, _)| (names::is_likely_copy(parent), parent.matches('/').count()));
    let (mut originals, mut copies) = (Vec::new(), Vec::new());
    for (_, group) in groups {
        let namesakes = group.iter().filter(|skill| taken.contains(&skill.name)).count();
        if namesakes * 4 > group.len() * 3 {
            copies.extend(group);
        } else {
            taken.extend(group.iter().map(|skill| skill.name.clone()));
            originals.extend(group);
        }
    }
    (originals, copies)
}

fn by_parent<'a>(skills: &[&'a SkillFolder]) -> BTreeMap<&'a str, Vec<&'a SkillFolder>> {
    let mut groups: BTreeMap<&str, Vec<&SkillFolder>> = BTreeMap::new();
    for &skill in skills {
        groups.entry(path::parent(&skill.folder)).or_default().push(skill);
    }
    groups
}
