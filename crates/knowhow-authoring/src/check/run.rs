//! Runs the checks on the files that were asked for.

use knowhow_base::files::{FileSystem, read_one};
use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::wording::thousands;
use knowhow_base::workspace::Scope;
use knowhow_base::{encoding, path, tokens};
use knowhow_core::engine::Engine;
use knowhow_core::frame;
use knowhow_core::message::Message;
use knowhow_skill::frontmatter::{Frontmatter, Key};
use knowhow_skill::skill_file::{MAX_SKILL_BYTES, SkillFile};
use knowhow_sources::config::{Config, MAX_CONFIG_BYTES};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::finding::{Finding, RawFinding, locate};
use super::{copies, entries, frontmatter, links, paths};
use crate::checked_file::CheckedFile;

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct CheckRequest {
    /// The files to check; by default, every target. A file that means nothing to Knowhow has no findings.
    pub locations: Option<Vec<String>>,
    /// Texts that stand in for what is on disk.
    pub unsaved: Vec<Unsaved>,
}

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

/// Each real file once.
pub fn targets(engine: &Engine) -> Vec<CheckTarget> {
    let skills = CheckedFile::distinct(&engine.scan).map(|checked| checked.found.location.clone());
    let configs = engine.scan.config_locations().map(|(_, location)| location);
    let others = engine.library.all_problems().map(|problem| problem.location);
    let mut seen = FxHashSet::default();
    let target = |location: String| CheckTarget {
        in_workspace: engine.scan.workspace.folders.iter().any(|folder| path::contains(folder, &location)),
        location,
    };
    configs.chain(skills).chain(others).filter(|location| seen.insert(location.clone())).map(target).collect()
}

/// Errors first, then by place.
pub async fn run(fs: &impl FileSystem, engine: &Engine, request: CheckRequest) -> Vec<Finding> {
    let Engine { scan, library, .. } = engine;
    let mut wanted: FxHashSet<String> = match request.locations {
        Some(locations) => locations.iter().map(|location| path::normalize(location)).collect(),
        None => targets(engine).into_iter().map(|target| target.location).collect(),
    };
    let unsaved = request.unsaved.into_iter().map(|file| (path::normalize(&file.location), file.text)).collect();
    let checker = Checker { fs, engine, unsaved, names: copies::Names::new(engine) };

    let mut findings = Vec::new();
    for (scope, location) in scan.config_locations() {
        if wanted.remove(&location) {
            findings.extend(checker.config(scope, &location).await);
        }
    }
    for checked in CheckedFile::all(scan) {
        for location in [checked.found.location.as_str(), checked.found.real()] {
            if wanted.remove(location) {
                findings.extend(checker.skill(&checked, location).await);
            }
        }
    }
    let others = library.all_problems().filter(|problem| wanted.contains(&problem.location));
    findings.extend(others.map(Finding::from));
    findings.sort_by(|a, b| a.problem.cmp(&b.problem));
    findings
}

struct Checker<'a, F> {
    fs: &'a F,
    engine: &'a Engine,
    unsaved: FxHashMap<String, String>,
    names: copies::Names<'a>,
}

impl<F: FileSystem> Checker<'_, F> {
    async fn config(&self, scope: Scope, location: &str) -> Vec<Finding> {
        let path = self.engine.scan.workspace.label(scope, location);
        let text = match self.engine.scan.config_refusal(scope) {
            Some(problem) => Err(problem.clone()),
            None => self.text(location, MAX_CONFIG_BYTES).await,
        };
        let text = match text {
            Ok(text) => text,
            Err(_) => {
                // The scan has seen the same failure, and knows that a missing file is none.
                let known = self.engine.scan.config_problems().into_iter();
                return known.filter(|problem| problem.location == location).map(Finding::from).collect();
            }
        };
        let config = Config::parse(&text, scope);
        let unmatched = entries::unmatched(self.fs, self.engine, scope, &config, &text).await;
        locate(&path, location, &text, config.faults.into_iter().chain(unmatched).map(RawFinding::from))
    }

    async fn skill(&self, checked: &CheckedFile<'_>, location: &str) -> Vec<Finding> {
        let path = checked.label();
        let text = match self.text(location, MAX_SKILL_BYTES).await {
            Ok(text) => text,
            Err(problem) => return locate(&path, location, "", [problem.into()]),
        };
        let findings = self.skill_findings(checked, &text).await;
        locate(&path, location, &text, findings.unwrap_or_else(|problem| vec![problem.into()]))
    }

    async fn skill_findings(&self, checked: &CheckedFile<'_>, text: &str) -> Result<Vec<RawFinding>, FileProblem> {
        let frontmatter = Frontmatter::find(text)?;
        let file = frontmatter.as_ref().map(SkillFile::described_by).unwrap_or_default();
        let name = file.name.as_deref().unwrap_or_else(|| checked.found.default_name());
        let at = |key, problem| match &frontmatter {
            Some(frontmatter) => frontmatter.at_value(key, problem),
            None => problem,
        };

        let mut findings = frontmatter::check(checked, frontmatter.as_ref(), &file);
        findings
            .extend(links::missing(self.fs, checked, text, file.body_start).await.into_iter().map(RawFinding::from));
        findings.extend(paths::unmatched(self.fs, checked, &file).await.map(|problem| at(Key::Paths, problem).into()));
        if !self.names.is_disabled(checked) {
            let rival = self.names.rival(self.fs, checked, name, text).await;
            findings.extend(rival.map(|finding| finding.or_placed(|problem| at(Key::Name, problem))));
            let body = &text[file.body_start..];
            findings.extend(self.over_budget(name, &file, body).map(|problem| at(Key::Name, problem).into()));
        }
        Ok(findings)
    }

    /// A skill that only the user can name is exempt, since a named skill may exceed the budget.
    fn over_budget(&self, name: &str, file: &SkillFile, body: &str) -> Option<FileProblem> {
        let library = &self.engine.library;
        let budget = Message::default().budget(library.budget);
        let frame =
            self.names.holder(name).map(|skill| frame::tokens(skill, &library.workspace) - skill.file.body_tokens);
        let tokens = tokens::estimate(body) + frame.unwrap_or(0);
        (tokens > budget && !file.user_only).then(|| {
            let (tokens, budget) = (thousands(tokens), thousands(budget));
            let message = format!(
                "This skill takes about {tokens} tokens and the budget is {budget}, so its text is sent only when the \
                 user names it. Move detail into supporting files, or raise the budget."
            );
            FileProblem::new(Code::OverBudget, message)
        })
    }

    async fn text(&self, location: &str, max_bytes: usize) -> Result<String, FileProblem> {
        let bytes = match self.unsaved.get(location).filter(|text| text.len() <= max_bytes) {
            Some(text) => text.as_bytes().to_vec(),
            None => read_one(self.fs, location, max_bytes).await?,
        };
        Ok(encoding::decode(&bytes)?.into_owned())
    }
}
