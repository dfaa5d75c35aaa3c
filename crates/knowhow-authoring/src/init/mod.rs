//! What `knowhow init` proposes: the `roots` that bring a workspace's other skills and rules into the library.
//!
//! A search finds the skill files, and `patterns` lists the entries that could reach them. Each entry is then tried on
//! the real engine, the most general first, and kept only if all that it loads is wanted.

mod names;
mod patterns;
pub mod sample;
mod search;
mod trial;

use std::collections::BTreeMap;

use knowhow_base::files::FileSystem;
use knowhow_base::path;
use knowhow_base::workspace::Scope;
use knowhow_core::engine::Engine;
use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use self::patterns::Patterns;
use self::search::SkillFolder;
use self::trial::{Attempt, Loaded, Trial};
use crate::config_edit::{ConfigFile, EditError};
use crate::rewrite::Rewrite;

/// What `init` found in one workspace folder.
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

/// Searches each workspace folder. `now` is in milliseconds since 1970.
pub async fn plan(fs: &impl FileSystem, engine: &Engine, now: f64) -> Vec<RootsPlan> {
    let workspace = &engine.scan.workspace;
    let mut plans = Vec::new();
    for (folder, top) in engine.scan.walked.real_folders.iter().enumerate() {
        let scope = Scope::Folder(folder);
        let path = workspace.label(scope, &engine.scan.config_location(scope));
        let mut plan = RootsPlan { folder, path, ..RootsPlan::default() };
        if path::contains(top, &engine.scan.walked.real_home) {
            plan.warning = Some("Your home folder is not searched. For a project's skills, run this there.".to_owned());
        } else {
            fill(&mut plan, fs, top, Trial::start(fs, engine, folder, now).await).await;
        }
        plans.push(plan);
    }
    plans
}

/// The `knowhow.json` of a workspace folder, with more `roots`.
pub async fn add_roots(
    fs: &impl FileSystem,
    engine: &Engine,
    folder: usize,
    roots: &[String],
) -> Result<Rewrite, EditError> {
    if folder >= engine.scan.workspace.folders.len() {
        return Err(EditError { message: "That folder is no longer in the workspace.".to_owned(), location: None });
    }
    let mut file = ConfigFile::open(fs, &engine.scan, Scope::Folder(folder)).await?;
    for root in roots {
        file.add(&["roots"], root)?;
    }
    Ok(file.into_rewrite(roots.iter().map(|root| format!("added the root {root}")).collect()))
}

async fn fill(plan: &mut RootsPlan, fs: &impl FileSystem, top: &str, mut trial: Trial) {
    let found = search::find_skills(fs, top).await;
    if found.gave_up {
        plan.warning = Some("The folder is too large to search in full, so deep skills may be missed.".to_owned());
    }
    let real_skills = || found.skills.iter().filter(|skill| !skill.is_sample);
    let outside: Vec<&SkillFolder> = real_skills().filter(|skill| !trial.has(&skill.file)).collect();
    let (wanted, copies) = separate_copies(&outside, trial.names());

    let real_files: FxHashSet<&str> = real_skills().map(|skill| skill.file.as_str()).collect();
    let is_skill =
        |loaded: &Loaded| loaded.is_loose_skill || loaded.files.iter().any(|file| real_files.contains(&**file));
    let mut patterns = Patterns::new(&wanted);
    while let Some(pattern) = patterns.take_best(|skill| !trial.has(&skill.file)) {
        let root = pattern.entry();
        match trial.add_root(fs, &root, is_skill).await {
            Attempt::Added(count) => plan.roots.push(NewRoot { root, kind: RootKind::Skill, count }),
            Attempt::TooWide(unwanted) => patterns.narrow(&pattern, &unwanted),
            Attempt::NothingNew => {}
        }
    }
    for root in found.rule_folders.iter().map(|folder| patterns::escape(folder)) {
        if let Attempt::Added(count) = trial.add_root(fs, &root, |_| true).await {
            plan.roots.push(NewRoot { root, kind: RootKind::Rule, count });
        }
    }

    let samples: Vec<&SkillFolder> = found.skills.iter().filter(|skill| skill.is_sample).collect();
    for (skills, reason) in
        [(wanted, LeftOutReason::Unreachable), (samples, LeftOutReason::Sample), (copies, LeftOutReason::Copy)]
    {
        let still_outside: Vec<&SkillFolder> = skills.into_iter().filter(|skill| !trial.has(&skill.file)).collect();
        for (parent, skills) in by_parent(&still_outside) {
            let folder = if let [only] = skills[..] { &only.folder } else { parent };
            let folder = if folder.is_empty() { "." } else { folder };
            plan.left_out.push(LeftOut { folder: folder.to_owned(), count: skills.len(), reason });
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
