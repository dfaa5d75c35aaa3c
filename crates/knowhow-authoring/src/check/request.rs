//! What a check is asked to cover, and the files that it can cover.

use knowhow_base::files::{FileSystem, borrowed};
use knowhow_base::path;
use knowhow_base::problem::Code;
use knowhow_base::wording::one_line;
use knowhow_core::delivery::Delivery;
use knowhow_core::engine::Engine;
use rustc_hash::FxHashSet;
use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use thiserror::Error;
use tsify::Tsify;

use crate::checked_file::CheckedFile;
use crate::spelling::nearest;

/// What to check. By default, everything.
#[derive(Default, Deserialize, Tsify)]
#[serde(default)]
pub struct CheckRequest {
    /// The files to check. One that is not a target has no findings.
    pub locations: Option<Vec<String>>,
    /// Texts that stand in for what is on disk.
    pub unsaved: Vec<Unsaved>,
    /// The kinds of problem that are neither reported nor fixed.
    pub ignore: Vec<Code>,
    /// The terms of each agent's hook, which standing skills are held against.
    #[serde(skip)]
    pub hooks: Vec<Delivery<'static>>,
}

/// The text of a file that is being edited.
#[derive(Debug, Deserialize, Tsify)]
pub struct Unsaved {
    pub location: String,
    pub text: String,
}

/// A file or folder that a check can have findings on.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CheckTarget {
    pub location: String,
    pub in_workspace: bool,
}

/// Every target, with each real file once.
pub fn targets(engine: &Engine) -> Vec<CheckTarget> {
    let skills = CheckedFile::distinct(&engine.scan).map(|checked| checked.found.location.clone());
    let configs = engine.scan.config_locations().map(|(_, location)| location);
    let others = engine.library.all_problems().map(|problem| problem.location);
    let mut seen = FxHashSet::default();
    let target =
        |location: String| CheckTarget { in_workspace: !engine.scan.workspace.scope_of(&location).is_user(), location };
    configs.chain(skills).chain(others).filter(|location| seen.insert(location.clone())).map(target).collect()
}

/// The targets that some paths from a command line stand for.
#[derive(Debug, Serialize, Tsify)]
pub struct PathTargets {
    pub locations: Vec<String>,
    /// For each path, whether it stands for any target.
    pub matched: Vec<bool>,
}

/// Finds the targets at or below these absolute paths. A supporting file stands for its skill.
pub async fn targets_at(fs: &impl FileSystem, engine: &Engine, paths: &[String]) -> PathTargets {
    let given: Vec<String> = paths.iter().map(|given| path::normalize(given)).collect();
    let real = fs.resolve(&borrowed(&given)).await.into_iter().map(|real| real.ok().map(|real| path::normalize(&real)));
    let spellings: Vec<Vec<String>> =
        given.into_iter().zip(real).map(|(given, real)| [given].into_iter().chain(real).collect()).collect();
    let asked: FxHashSet<&str> = spellings.iter().flatten().map(String::as_str).collect();
    let above_asked: FxHashSet<&str> = asked.iter().flat_map(|asked| path::ancestors(asked)).collect();

    let (mut locations, mut hit_paths, mut hit_folders) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    let mut is_asked_for = |location: &str| {
        let holders: Vec<&str> =
            path::ancestors(location).chain([location]).flat_map(|at| asked.get(at).copied()).collect();
        hit_paths.extend(holders.iter().copied());
        !holders.is_empty()
    };
    let (mut skills, mut taken) = (FxHashSet::default(), FxHashSet::default());
    for checked in CheckedFile::all(&engine.scan) {
        let found = checked.found;
        let folder = found.own_folder().filter(|folder| above_asked.contains(folder));
        hit_folders.extend(folder);
        let is_wanted = is_asked_for(&found.location) | is_asked_for(found.real()) | folder.is_some();
        if is_wanted && taken.insert(found.real()) {
            locations.push(found.location.clone());
        }
        skills.insert(found.location.as_str());
    }
    let others = targets(engine).into_iter().map(|target| target.location);
    locations.extend(others.filter(|location| !skills.contains(location.as_str()) && is_asked_for(location)));

    let is_hit =
        |path: &String| hit_paths.contains(path.as_str()) || path::ancestors(path).any(|at| hit_folders.contains(at));
    PathTargets { locations, matched: spellings.iter().map(|spellings| spellings.iter().any(is_hit)).collect() }
}

/// A name that is not that of a problem's code.
#[derive(Debug, Error)]
#[error("There is no problem code \"{typed}\". {advice}")]
pub struct UnknownCode {
    typed: String,
    advice: String,
}

/// Reads a code as it is written in a report, such as `missing-name`.
pub fn parse_code(name: &str) -> Result<Code, UnknownCode> {
    Code::deserialize(name.into_deserializer())
}

/// Serde knows the names of the codes, and hands them over with this error.
impl serde::de::Error for UnknownCode {
    fn custom<T: std::fmt::Display>(cause: T) -> Self {
        Self { typed: String::new(), advice: cause.to_string() }
    }

    fn unknown_variant(typed: &str, codes: &'static [&'static str]) -> Self {
        let advice = match nearest(typed, codes.iter().copied()) {
            Some(meant) => format!("Did you mean {meant}?"),
            None => "A problem's code stands in brackets at the end of its line.".to_owned(),
        };
        Self { typed: one_line(typed, 80), advice }
    }
}
