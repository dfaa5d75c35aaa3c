//! Entries of `knowhow.json` that are valid, but have no effect.

use std::ops::Range;

use knowhow_base::files::{FileSystem, Kind};
use knowhow_base::glob::{self, Pattern};
use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::wording::one_line;
use knowhow_base::workspace::Scope;
use knowhow_core::catalog::actions::{Change, why_no_effect};
use knowhow_core::engine::Engine;
use knowhow_core::library::{Skill, State};
use knowhow_skill::address;
use knowhow_sources::config::{CONFIG_FILE, Config, Identity, List, Selector, Selectors, is_personal_root};
use knowhow_sources::local::Scan;
use knowhow_sources::local::rules::root_parts;
use knowhow_sources::mcp::servers::ServerState;
use rustc_hash::FxHashSet;

use super::copies::Names;
use super::finding::RawFinding;
use super::triggers::TriggerTrial;
use crate::checked_file::CheckedFile;

const MAX_QUOTED_CHARS: usize = 80;
/// Finding the nearest name reads every name, so only the first few findings of a list get a "Did you mean".
const MAX_SUGGESTIONS: usize = 20;

/// One `knowhow.json`, whose entries are held against the library.
pub struct Entries<'a> {
    pub engine: &'a Engine,
    pub names: &'a Names<'a>,
    /// Whose file it is.
    pub scope: Scope,
    pub config: &'a Config,
    pub text: &'a str,
}

impl Entries<'_> {
    pub async fn check(&self, fs: &impl FileSystem, trial: &TriggerTrial<'_>) -> Vec<RawFinding> {
        let mut findings = self.roots(fs).await;
        findings.extend(self.triggers(trial));
        if !self.config.pinned.is_empty() || !self.config.disabled.is_empty() {
            let Engine { scan, library, .. } = self.engine;
            let local = CheckedFile::all(scan).map(|checked| checked.identity(scan));
            let remote = library.skills.iter().filter_map(Skill::remote).map(|remote| remote.identity());
            let skills: Vec<Identity> = local.chain(remote).collect();
            findings.extend(self.list(List::Pinned, &self.config.pinned, &skills));
            findings.extend(self.list(List::Disabled, &self.config.disabled, &skills));
        }
        findings
    }

    fn list(&self, list: List, selectors: &Selectors, skills: &[Identity]) -> Vec<RawFinding> {
        let start = |selector: &Selector| selector.range.start;
        let effective: FxHashSet<usize> =
            skills.iter().flat_map(|skill| self.config.selecting(self.scope, list, skill)).map(start).collect();
        let matching: FxHashSet<usize> =
            skills.iter().flat_map(|skill| selectors.selecting(skill)).map(start).collect();
        let mut findings = Vec::new();
        for selector in selectors.entries() {
            let message = if effective.contains(&start(selector)) {
                if list == List::Pinned { self.pin_without_effect(&selector.text) } else { None }
            } else if self.may_be_unlisted(&selector.text) {
                None
            } else if matching.contains(&start(selector)) {
                Some(self.not_governed(&selector.text))
            } else {
                Some(self.not_found(&selector.text, findings.len()))
            };
            findings.extend(message.map(|message| self.finding(message, &selector.range)));
        }
        findings
    }

    fn triggers(&self, trial: &TriggerTrial) -> Vec<RawFinding> {
        let library = &self.engine.library;
        let mut findings = Vec::new();
        for (key, entry) in self.config.triggers.iter() {
            let skill = self.names.holder(key).or_else(|| library.resolve(key).ok().map(|(id, _)| id));
            match skill {
                Some(id) if library[id].file.user_only => {
                    let message = format!("These triggers have no effect, as {} is manual only.", library[id].name());
                    findings.push(self.finding(message, &entry.range));
                }
                Some(id) => findings.extend(trial.conflict(id, entry.phrases.texts()).map(|finding| RawFinding {
                    problem: finding.problem.within(self.text, entry.range.clone()),
                    ..finding
                })),
                // The user's file also serves workspaces with other skills.
                None if self.scope.is_user() || self.may_be_unlisted(key) => {}
                None => findings.push(self.finding(self.not_found(key, findings.len()), &entry.range)),
            }
        }
        findings
    }

    async fn roots(&self, fs: &impl FileSystem) -> Vec<RawFinding> {
        if self.config.roots.is_empty() {
            return Vec::new();
        }
        let saved: FxHashSet<&String> = self.engine.scan.configs.of(self.scope).roots.iter().collect();
        let existing = self.existing_roots(fs).await;
        let mut findings = Vec::new();
        for (root, range) in self.config.roots.iter().zip(&self.config.root_ranges) {
            // A root is searched only once it is saved. The user's relative ones may be meant for other workspaces.
            let is_searched = saved.contains(root) && (!self.scope.is_user() || is_personal_root(root));
            if is_searched && !matches_any(root, &existing) {
                let message = format!("The root \"{}\" matches no folder.", one_line(root, MAX_QUOTED_CHARS));
                findings.push(self.finding(message, range));
            }
        }
        findings
    }

    /// The roots that exist, each in the ways that this file could spell it.
    async fn existing_roots(&self, fs: &impl FileSystem) -> FxHashSet<String> {
        let Scan { workspace, walked, .. } = &self.engine.scan;
        let locations: Vec<&str> = walked.roots.iter().map(|root| root.location.as_str()).collect();
        let existing = locations.iter().zip(fs.stat(&locations).await).filter(|(_, stat)| stat.kind != Kind::Missing);
        let spellings = |at: &str| [workspace.source(self.scope, at), at.trim_start_matches('/').to_owned()];
        existing.flat_map(|(location, _)| spellings(location)).collect()
    }

    /// Only for a pin of one skill by its name. A glob may well cover some that cannot be pinned.
    fn pin_without_effect(&self, name: &str) -> Option<String> {
        let skill = Some(&self.engine.library[self.names.any(name)?]).filter(|skill| skill.local().is_some())?;
        let cause = if skill.state == State::Disabled {
            skill.refusal_as_disabled().to_string()
        } else {
            why_no_effect(skill, Change::Pin)?
        };
        Some(format!("This pin has no effect. {cause}"))
    }

    /// The message for an entry that matches only skills over which this file has no say.
    fn not_governed(&self, entry: &str) -> String {
        let shown = one_line(entry, MAX_QUOTED_CHARS);
        if self.scope.is_user() {
            format!(
                "\"{shown}\" is none of your personal skills, and your pins do not pass to a workspace's. Pin it in the \
                 workspace's {CONFIG_FILE}, or here by its full path."
            )
        } else {
            format!(
                "\"{shown}\" is no skill of this folder, and this file governs no others. Put it in your own {CONFIG_FILE}."
            )
        }
    }

    /// The message for an entry that matches nothing, after `earlier` findings in its list.
    fn not_found(&self, entry: &str, earlier: usize) -> String {
        if entry.contains('/') || !glob::is_literal(entry) || earlier >= MAX_SUGGESTIONS {
            return format!("\"{}\" matches no skill.", one_line(entry, MAX_QUOTED_CHARS));
        }
        let is_governed = |skill: &Skill| self.scope.is_user() || skill.roots().any(|root| root.scope == self.scope);
        self.engine.library.not_found(entry, is_governed).to_string()
    }

    /// Whether an entry may mean a skill of a server whose skills are not known here and now.
    fn may_be_unlisted(&self, entry: &str) -> bool {
        let servers = &self.engine.library.servers;
        let Some((label, _)) = address::provider(entry).filter(|(label, _)| label != address::LOCAL) else {
            return servers.iter().any(|server| server.state() == ServerState::Waiting);
        };
        // The user's file also serves workspaces with other servers.
        let server = servers.iter().find(|server| server.label == label);
        server.map_or(self.scope.is_user(), |server| server.state() != ServerState::Ready)
    }

    fn finding(&self, message: String, range: &Range<usize>) -> RawFinding {
        FileProblem::new(Code::MatchesNothing, message).within(self.text, range.clone()).into()
    }
}

fn matches_any(root: &str, existing: &FxHashSet<String>) -> bool {
    let root = root_parts(root).join("/");
    if root.is_empty() || existing.contains(&root) {
        return true;
    }
    // A pattern that does not parse has a problem of its own.
    Pattern::new(&root).ok().is_none_or(|pattern| existing.iter().any(|spelling| pattern.matches(spelling)))
}
