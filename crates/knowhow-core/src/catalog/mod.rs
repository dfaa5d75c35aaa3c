//! The library as a list: for the user, and for the model's `list_skills` tool.

pub mod actions;
mod entry;
pub mod new_roots;
pub mod other_agents;

use knowhow_base::problem::{Problem, Refusal};
use knowhow_base::wording::{counted, thousands};
use knowhow_rank::Index;
use knowhow_sources::local::Suggestion;
use knowhow_sources::mcp::servers::ServerEntry;
use rustc_hash::FxHashSet;
use serde::Serialize;
use tsify::Tsify;

use self::entry::entry;
pub use self::entry::{CatalogEntry, StateName};
use crate::frame;
use crate::library::{Library, Skill, State};
use crate::prompt::Prompt;

const MAX_SKILLS_FOR_MODEL: usize = 25;

/// The library as the user sees it: its skills, servers and problems.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Catalog {
    /// In order of precedence, or best match first.
    pub skills: Vec<CatalogEntry>,
    pub servers: Vec<ServerEntry>,
    pub problems: Vec<Problem>,
    pub suggestions: Vec<Suggestion>,
    /// A few sentences on the whole library, or on where to put a first skill.
    pub summary: String,
}

impl Catalog {
    /// `standing` is what a message with no words gets.
    pub fn new(library: &Library, index: &Index, query: &str, standing: &Prompt, suggestions: Vec<Suggestion>) -> Self {
        let every_message: FxHashSet<&str> = standing.injected.iter().map(|skill| skill.uri.as_str()).collect();
        let found = search(library, index, query, |_| true);
        let skills: Vec<_> = found.into_iter().map(|skill| entry(library, skill, &every_message)).collect();
        let summary = summary(library, query, skills.len(), standing);
        let servers = library.servers.iter().map(|server| server.entry()).collect();
        Self { skills, servers, problems: library.all_problems().collect(), suggestions, summary }
    }
}

/// The answer of the `list_skills` tool.
pub fn for_model(library: &Library, index: &Index, query: &str) -> Result<String, Refusal> {
    if !library.workspace.trusted {
        return Err(Refusal::untrusted());
    }
    let found = search(library, index, query, |skill| skill.state == State::Active && !skill.file.user_only);
    let lines = found.iter().take(MAX_SKILLS_FOR_MODEL).map(|skill| frame::listed(skill, &library.workspace));
    let ending = match found.len() {
        0 if query.trim().is_empty() => "There are no skills.".to_owned(),
        0 => "No skill matches. Try other words, or no query.".to_owned(),
        1..=MAX_SKILLS_FOR_MODEL => "Call load_skill with a URI to read a skill.".to_owned(),
        count => format!(
            "Not listed: {}. Give a more exact query, or call load_skill with a URI to read a skill.",
            counted(count - MAX_SKILLS_FOR_MODEL, "more skill")
        ),
    };
    Ok(lines.chain([ending]).collect())
}

/// The skill of exactly that name, then the best matches, then names that merely hold the query.
fn search<'a>(library: &'a Library, index: &Index, query: &str, wanted: impl Fn(&Skill) -> bool) -> Vec<&'a Skill> {
    let pool: Vec<&Skill> = library.skills.iter().filter(|skill| wanted(skill)).collect();
    let query = query.trim();
    if query.is_empty() {
        return pool;
    }
    let candidates: Vec<_> = pool.iter().map(|skill| skill.candidate()).collect();
    let ranked = index.search(query, &candidates).matches.into_iter().map(|found| found.position);
    let (query, names) =
        (query.to_lowercase(), pool.iter().map(|skill| skill.name().to_lowercase()).collect::<Vec<_>>());
    let exact = (0..pool.len()).filter(|&position| names[position] == query);
    let partial = (0..pool.len()).filter(|&position| names[position].contains(&query));
    let mut seen = FxHashSet::default();
    exact
        .chain(ranked)
        .chain(partial)
        .filter(|&position| seen.insert(position))
        .map(|position| pool[position])
        .collect()
}

fn summary(library: &Library, query: &str, found: usize, standing: &Prompt) -> String {
    let total = counted(library.skills.len(), "skill");
    if library.skills.is_empty() {
        return "No skills yet. To add one, create .claude/skills/NAME/SKILL.md in the workspace, or \
                ~/.claude/skills/NAME/SKILL.md for all your workspaces. It counts from the next message on."
            .to_owned();
    }
    if !query.trim().is_empty() {
        return match found {
            0 => format!("No match among {total}."),
            _ => format!("{} of {total} matched, best first.", thousands(found)),
        };
    }
    if !library.workspace.trusted {
        return format!("{total}. {}", Refusal::untrusted());
    }
    let (cost, budget) = (thousands(standing.tokens), thousands(standing.budget));
    match standing.injected.len() {
        0 => format!("{total}. Each message gets those that match it, within a budget of {budget} tokens."),
        sent if sent == library.skills.len() => {
            format!("{total}, sent with every message for {cost} tokens of a budget of {budget}.")
        }
        sent => format!(
            "{total}. Every message gets {} of them, for {cost} tokens of a budget of {budget}.",
            thousands(sent)
        ),
    }
}
