//! The library's part of `knowhow status`.

use knowhow_base::files::FileSystem;
use knowhow_base::problem::Problem;
use knowhow_sources::local::Suggestion;
use knowhow_sources::mcp::servers::ServerEntry;
use serde::Serialize;
use tsify::Tsify;

use crate::delivery::Delivery;
use crate::engine::Engine;
use crate::library::State;
use crate::message::Message;
use crate::prompt::Outcome;

/// A library in brief, with all that is wrong with it.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LibraryStatus {
    pub skills: usize,
    pub disabled: usize,
    pub shadowed: usize,
    /// How many skills there are, and what every message gets.
    pub summary: String,
    /// What the user set up and is not in force, in sentences.
    pub warnings: Vec<String>,
    pub problems: Vec<Problem>,
    /// Skills that are in the workspace but outside the library.
    pub suggestions: Vec<Suggestion>,
    /// As the cache has them. No server is asked.
    pub servers: Vec<ServerEntry>,
    /// The problems of the files that configure servers.
    pub server_problems: Vec<Problem>,
    pub records_usage: bool,
}

impl LibraryStatus {
    pub async fn new(engine: &Engine, fs: &impl FileSystem) -> Self {
        let library = &engine.library;
        let catalog = engine.catalog(fs, "", None).await;
        let answer = engine.answer(fs, &Message::default(), &Delivery::default()).await;
        let too_large = answer.chosen().filter(|chosen| matches!(chosen.outcome, Outcome::TooLarge { .. }));
        let over_budget = too_large.map(|chosen| {
            let name = chosen.skill.name();
            format!("The pinned skill {name} does not fit in the budget, so the model is only told to read it.")
        });
        Self {
            skills: library.skills.len(),
            disabled: library.skills.iter().filter(|skill| skill.state == State::Disabled).count(),
            shadowed: library.skills.iter().filter(|skill| matches!(skill.state, State::Shadowed(_))).count(),
            summary: catalog.summary,
            warnings: library.setup_warnings.iter().cloned().chain(over_budget).collect(),
            problems: library.problems.clone(),
            suggestions: catalog.suggestions,
            servers: catalog.servers,
            server_problems: engine.servers.problems.clone(),
            records_usage: library.records_usage,
        }
    }
}
