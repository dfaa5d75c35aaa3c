//! What a client's model is told unasked: the standing skills, and anything in the user's set-up that is not in force.
//!
//! An MCP server cannot add text to a message as a hook does, so it asks the model to load the standing skills.

use knowhow_base::files::FileSystem;
use knowhow_base::wording::{counted, escape_tags};
use knowhow_core::delivery::Delivery;
use knowhow_core::engine::Engine;
use knowhow_core::message::{Message, Reason};
use serde::Serialize;
use tsify::Tsify;

const MAX_STANDING_NAMED: usize = 100;
const MAX_WARNINGS: usize = 5;
const MAX_WARNING_CHARS: usize = 500;

/// The paragraphs that go in the server's instructions and before each answer of `list_skills`.
#[derive(Debug, Serialize, Tsify)]
pub struct Briefing {
    pub paragraphs: Vec<String>,
    /// The warnings among them, for the server's log.
    pub warnings: Vec<String>,
}

impl Briefing {
    pub async fn new(fs: &impl FileSystem, engine: &Engine) -> Self {
        let warnings = engine.library.setup_warnings.clone();
        let mut paragraphs = Vec::new();
        for warning in warnings.iter().take(MAX_WARNINGS) {
            paragraphs.push(format!("Tell the user: {}", escape_tags(warning, MAX_WARNING_CHARS)));
        }
        let mut uris = standing(fs, engine).await;
        if uris.len() > MAX_STANDING_NAMED {
            let unnamed = uris.split_off(MAX_STANDING_NAMED);
            uris.push(format!("and {}", counted(unnamed.len(), "more skill")));
        }
        if !uris.is_empty() {
            paragraphs.push(format!(
                "These standing skills are for every task here. Before you start, call load_skill for each that is not \
                 in your context: {}",
                uris.join(", ")
            ));
        }
        Self { paragraphs, warnings }
    }
}

/// The URIs of the skills that a hook would send with every message, the pinned ones first.
pub async fn standing(fs: &impl FileSystem, engine: &Engine) -> Vec<String> {
    let answer = engine.answer(fs, &Message::default(), &Delivery::default()).await;
    let standing = answer.chosen().filter(|chosen| matches!(chosen.reason, Reason::Pinned | Reason::All));
    let local = standing.filter(|chosen| chosen.skill.local().is_some());
    local.map(|chosen| chosen.skill.uri(&engine.library.workspace)).collect()
}
