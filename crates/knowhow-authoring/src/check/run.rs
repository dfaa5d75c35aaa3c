//! Runs the checks on the files that were asked for.

use knowhow_base::files::{FileSystem, read_one};
use knowhow_base::problem::{Code, FileProblem, Severity};
use knowhow_base::wording::thousands;
use knowhow_base::workspace::Scope;
use knowhow_base::{encoding, path, tokens};
use knowhow_core::catalog::new_roots::Effort;
use knowhow_core::engine::Engine;
use knowhow_core::explain::OutsideRoots;
use knowhow_core::frame;
use knowhow_core::message::Message;
use knowhow_skill::frontmatter::{Frontmatter, Key};
use knowhow_skill::skill_file::{MAX_SKILL_BYTES, SkillFile};
use knowhow_sources::config::{Config, MAX_CONFIG_BYTES};
use rustc_hash::{FxHashMap, FxHashSet};

use super::copies::Names;
use super::entries::Entries;
use super::finding::{Finding, RawFinding, locate};
use super::library::LibraryFindings;
use super::request::{CheckRequest, targets};
use super::triggers::TriggerTrial;
use super::{frontmatter, links, paths};
use crate::checked_file::CheckedFile;

/// Checks the requested files. The findings are sorted: errors first, and then by place.
pub async fn run(fs: &impl FileSystem, engine: &Engine, request: CheckRequest) -> Vec<Finding> {
    let Engine { scan, library, .. } = engine;
    let mut findings = Vec::new();
    let mut wanted: FxHashSet<String> = match request.locations {
        Some(locations) => locations.iter().map(|location| path::normalize(location)).collect(),
        None => {
            findings.extend(outside_roots(fs, engine).await);
            targets(engine).into_iter().map(|target| target.location).collect()
        }
    };
    let mut checker = Checker {
        fs,
        engine,
        unsaved: request.unsaved.into_iter().map(|file| (path::normalize(&file.location), file.text)).collect(),
        names: Names::new(engine),
        triggers: TriggerTrial::new(engine),
        library_findings: LibraryFindings::new(fs, engine, &request.hooks, &wanted).await,
    };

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
    findings.retain(|finding| !request.ignore.contains(&finding.problem.code));
    findings.sort_by(|a, b| a.problem.cmp(&b.problem));
    findings
}

/// A few skills outside the roots may be left out on purpose, and so may rules beside skills, so they get only a note.
async fn outside_roots(fs: &impl FileSystem, engine: &Engine) -> Option<Finding> {
    let outside = OutsideRoots::new(&engine.new_roots(fs, Effort::Full).await)?;
    let inside = engine.library.skills.iter().filter(|skill| skill.roots().any(|root| !root.scope.is_user())).count();
    let (scope, location) = engine.scan.config_locations().next()?;
    let label = engine.scan.workspace.label(scope, &location);
    let mut problem = FileProblem::new(Code::OutsideRoots, outside.message).at(&label, &location);
    if inside > 0 && outside.skills <= inside {
        problem.severity = Severity::Note;
    }
    Some(problem.into())
}

/// Checks one file at a time, with what has been worked out about the whole library.
struct Checker<'a, F> {
    fs: &'a F,
    engine: &'a Engine,
    unsaved: FxHashMap<String, String>,
    names: Names<'a>,
    triggers: TriggerTrial<'a>,
    library_findings: LibraryFindings,
}

impl<F: FileSystem> Checker<'_, F> {
    async fn config(&self, scope: Scope, location: &str) -> Vec<Finding> {
        let scan = &self.engine.scan;
        let text = match scan.config_refusal(scope) {
            Some(problem) => Err(problem.clone()),
            None => self.text(location, MAX_CONFIG_BYTES).await,
        };
        let Ok(text) = text else {
            // The scan has seen the same failure, and knows that a missing file is none.
            let known = scan.config_problems().into_iter();
            return known.filter(|problem| problem.location == location).map(Finding::from).collect();
        };
        let config = Config::parse(&text, scope);
        let entries = Entries { engine: self.engine, names: &self.names, scope, config: &config, text: &text };
        let mut findings = entries.check(self.fs, &self.triggers).await;
        findings.extend(config.faults.into_iter().map(RawFinding::from));
        locate(&scan.workspace.label(scope, location), location, &text, findings)
    }

    async fn skill(&mut self, checked: &CheckedFile<'_>, location: &str) -> Vec<Finding> {
        // An update of the plugin would undo any edit, so all that matters is whether the skill loads.
        if checked.root.plugin().is_some() && checked.saved.is_some() {
            return Vec::new();
        }
        let text = match self.text(location, MAX_SKILL_BYTES).await {
            Ok(text) => text,
            Err(problem) => return locate(&checked.label(), location, "", [problem.into()]),
        };
        let findings = self.skill_findings(checked, &text).await.unwrap_or_else(|problem| vec![problem.into()]);
        locate(&checked.label(), location, &text, findings)
    }

    async fn skill_findings(&mut self, checked: &CheckedFile<'_>, text: &str) -> Result<Vec<RawFinding>, FileProblem> {
        let frontmatter = Frontmatter::find(text)?;
        let file = frontmatter.as_ref().map(|found| checked.described_by(found)).unwrap_or_default();
        let name = file.name.as_deref().unwrap_or_else(|| checked.found.default_name());
        let mut findings = frontmatter::check(checked, frontmatter.as_ref(), &file);
        findings
            .extend(links::missing(self.fs, checked, text, file.body_start).await.into_iter().map(RawFinding::from));

        let mut add_at = |key, mut finding: RawFinding| {
            if let Some(frontmatter) = &frontmatter
                && finding.problem.range.is_none()
            {
                finding.problem = frontmatter.at_value(key, finding.problem);
            }
            findings.push(finding);
        };
        if let Some(problem) = paths::unmatched(self.fs, checked, &file).await {
            add_at(Key::Paths, problem.into());
        }
        for (key, finding) in self.library_findings.take(checked.found.real()) {
            add_at(key, finding);
        }
        if let Some(finding) = self.names.skill_of(checked).and_then(|id| self.triggers.conflict(id, file.triggers())) {
            add_at(Key::Triggers, finding);
        }
        if !self.names.is_disabled(checked) {
            if let Some(finding) = self.names.rival(self.fs, checked, name, text).await {
                add_at(Key::Name, finding);
            }
            if let Some(problem) = self.over_budget(name, &file, &text[file.body_start..]) {
                add_at(Key::Name, problem.into());
            }
        }
        Ok(findings)
    }

    /// A skill that only the user can name is exempt, since a named skill may exceed the budget.
    fn over_budget(&self, name: &str, file: &SkillFile, body: &str) -> Option<FileProblem> {
        let library = &self.engine.library;
        let budget = Message::default().budget(library.budget);
        let holder = self.names.holder(name).map(|id| &library[id]);
        let header = holder.map_or(0, |skill| frame::tokens(skill, &library.workspace) - skill.file.body_tokens);
        let tokens = tokens::estimate(body) + header;
        if tokens <= budget || file.user_only {
            return None;
        }
        let (tokens, budget) = (thousands(tokens), thousands(budget));
        let message = format!(
            "This skill takes about {tokens} tokens with its header, and the budget is {budget}, so its text is sent \
             only when the user names it. Move detail into supporting files, or raise the budget."
        );
        Some(FileProblem::new(Code::OverBudget, message))
    }

    async fn text(&self, location: &str, max_bytes: usize) -> Result<String, FileProblem> {
        let bytes = match self.unsaved.get(location).filter(|text| text.len() <= max_bytes) {
            Some(text) => text.as_bytes().to_vec(),
            None => read_one(self.fs, location, max_bytes).await?,
        };
        Ok(encoding::decode(&bytes)?.into_owned())
    }
}
