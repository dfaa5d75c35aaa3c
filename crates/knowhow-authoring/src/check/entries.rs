//! Entries of `knowhow.json` that are valid and name nothing.

use knowhow_base::files::{FileSystem, Kind};
use knowhow_base::glob::{self, Pattern};
use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::wording::one_line;
use knowhow_base::workspace::Scope;
use knowhow_core::catalog::actions::{Change, why_no_effect};
use knowhow_core::engine::Engine;
use knowhow_core::library::{Library, Skill, State};
use knowhow_skill::address;
use knowhow_sources::config::{CONFIG_FILE, Config, List, Selector, is_personal_root};
use knowhow_sources::local::Scan;
use knowhow_sources::local::rules::root_parts;
use knowhow_sources::mcp::servers::ServerState;

use rustc_hash::FxHashSet;

use crate::checked_file::CheckedFile;

/// `folder` is the workspace folder whose file it is; none for the user's.
pub async fn unmatched(
    fs: &impl FileSystem,
    engine: &Engine,
    scope: Scope,
    config: &Config,
    text: &str,
) -> Vec<FileProblem> {
    let problem = |message, range| FileProblem::new(Code::MatchesNothing, message).within(text, range);
    let mut problems = Vec::new();
    let local = CheckedFile::all(&engine.scan).map(|checked| checked.identity(&engine.scan));
    let remote = engine.library.skills.iter().filter_map(Skill::remote).map(|remote| remote.identity());
    let skills: Vec<_> =
        if config.pinned.is_empty() && config.disabled.is_empty() { Vec::new() } else { local.chain(remote).collect() };
    for (list, selectors) in [(List::Pinned, &config.pinned), (List::Disabled, &config.disabled)] {
        let start = |selector: &Selector| selector.range.start;
        let effective: FxHashSet<usize> =
            skills.iter().flat_map(|skill| config.selecting(scope, list, skill)).map(start).collect();
        let matching: FxHashSet<usize> =
            skills.iter().flat_map(|skill| selectors.selecting(skill)).map(start).collect();
        for selector in selectors.entries() {
            let why = if !effective.contains(&start(selector)) {
                unmatched_skill(&engine.library, scope, selector, matching.contains(&start(selector)))
            } else if list == List::Pinned {
                futile_pin(&engine.library, selector)
            } else {
                None
            };
            problems.extend(why.map(|why| problem(why, selector.range.clone())));
        }
    }
    let saved = engine.scan.configs.of(scope);
    let existing = if config.roots.is_empty() { Vec::new() } else { existing_roots(fs, engine, scope).await };
    for (root, range) in config.roots.iter().zip(&config.root_ranges) {
        // A root is searched only once it is saved. The user's relative ones may be meant for other workspaces.
        let is_searched = saved.roots.contains(root) && (!scope.is_user() || is_personal_root(root));
        if is_searched && !matches_any(root, &existing) {
            problems.push(problem(format!("The root \"{}\" matches no folder.", one_line(root, 80)), range.clone()));
        }
    }
    problems
}

/// For a pin of one skill by its name. A glob may well cover some that cannot be pinned.
fn futile_pin(library: &Library, selector: &Selector) -> Option<String> {
    let skill = Some(&library[library.find(&selector.text)?]).filter(|skill| skill.local().is_some())?;
    let cause = if skill.state == State::Disabled {
        Some(skill.refusal_as_disabled().to_string())
    } else {
        why_no_effect(skill, Change::Pin)
    };
    Some(format!("This pin has no effect. {}", cause?))
}

/// For an entry that selects no skill. It `is_ungoverned` if it matches one that this file has no say over.
fn unmatched_skill(library: &Library, scope: Scope, selector: &Selector, is_ungoverned: bool) -> Option<String> {
    let is_governed = |other: Scope| scope.is_user() || other == scope;
    if may_be_unlisted(library, scope, selector) {
        return None;
    }
    let shown = one_line(&selector.text, 80);
    Some(if is_ungoverned && scope.is_user() {
        format!(
            "\"{shown}\" is none of your personal skills, and your pins do not pass to a workspace's. Pin it in the \
             workspace's {CONFIG_FILE}, or here by its full path."
        )
    } else if is_ungoverned {
        format!(
            "\"{shown}\" is no skill of this folder, and this file governs no others. Put it in your own {CONFIG_FILE}."
        )
    } else if selector.text.contains('/') || !glob::is_literal(&selector.text) {
        format!("\"{shown}\" matches no skill.")
    } else {
        library
            .not_found(&selector.text, |skill| is_governed(skill.local().map_or(Scope::User, |local| local.root.scope)))
            .to_string()
    })
}

/// Whether it may mean a skill of a server whose skills are not known here and now.
fn may_be_unlisted(library: &Library, scope: Scope, selector: &Selector) -> bool {
    let Some((label, _)) = address::provider(&selector.text).filter(|(label, _)| label != address::LOCAL) else {
        return library.servers.iter().any(|server| server.state() == ServerState::Waiting);
    };
    // The user's file also serves workspaces with other servers.
    let server = library.servers.iter().find(|server| server.label == label);
    server.map_or(scope.is_user(), |server| server.state() != ServerState::Ready)
}

/// Each in the ways that this file could spell it. The scan takes a root's literal parts on trust, hence the stat.
async fn existing_roots(fs: &impl FileSystem, engine: &Engine, scope: Scope) -> Vec<String> {
    let Scan { workspace, walked, .. } = &engine.scan;
    let locations: Vec<&str> = walked.roots.iter().map(|root| root.location.as_str()).collect();
    let existing = locations.iter().zip(fs.stat(&locations).await).filter(|(_, stat)| stat.kind != Kind::Missing);
    let spellings = |location: &str| [workspace.source(scope, location), location.trim_start_matches('/').to_owned()];
    existing.flat_map(|(location, _)| spellings(location)).collect()
}

fn matches_any(root: &str, existing: &[String]) -> bool {
    let parts = Some(root_parts(root)).filter(|parts| !parts.is_empty());
    let pattern = parts.and_then(|parts| Pattern::new(&parts.join("/")).ok());
    pattern.is_none_or(|pattern| existing.iter().any(|spelling| pattern.matches(spelling)))
}
