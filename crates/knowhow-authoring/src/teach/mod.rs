//! Teaching: gives skills the phrases that people type when they want them. docs/triggers.md has the rules.
//!
//! [`plan`] judges the phrases and says how the files must change. Once the host has written them, [`verify`] checks
//! that each phrase selects its skill. [`requests`] asks a model for phrases, and [`read_answer`] reads what it wrote.

mod frontmatter;
mod judge;
mod lesson;
mod save;
mod suggest;

use knowhow_base::files::FileSystem;
use knowhow_base::problem::Refusal;
use knowhow_core::delivery::Delivery;
use knowhow_core::engine::Engine;
use knowhow_core::message::Message;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use self::lesson::Objection;
pub use self::lesson::{Lesson, PhraseReport, PhraseStatus, teachable_uris};
pub use self::suggest::{SuggestRequest, read_answer, requests};
use crate::rewrite::Rewrite;

/// Each check ranks the whole library, so a large batch is sampled. All its phrases were judged by [`plan`].
const MAX_VERIFIED_PHRASES: usize = 100;

/// What to teach, and where to keep it.
#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Teaching {
    pub lessons: Vec<Lesson>,
    /// Put every phrase in `knowhow.json`, and leave the skills' own files alone.
    #[serde(default)]
    pub in_config: bool,
}

/// What becomes of each phrase, and the changes to files that keep the new ones.
#[derive(Debug, Serialize, Tsify)]
pub struct TeachingPlan {
    pub phrases: Vec<PhraseReport>,
    pub rewrites: Vec<Rewrite>,
}

/// Plans a teaching. A phrase that would not work is refused by itself, and does not stop the others.
pub async fn plan(fs: &impl FileSystem, engine: &Engine, teaching: &Teaching) -> Result<TeachingPlan, Refusal> {
    if !engine.library.workspace.trusted {
        return Err(Refusal::untrusted());
    }
    let mut phrases = judge::judge(engine, &teaching.lessons);
    let rewrites = save::rewrites(fs, engine, &mut phrases, teaching.in_config).await;
    Ok(TeachingPlan { phrases, rewrites })
}

/// Sends each saved phrase through the engine as a message, and marks those that do not get their skill.
pub async fn verify(fs: &impl FileSystem, engine: &Engine, mut phrases: Vec<PhraseReport>) -> Vec<PhraseReport> {
    let step = phrases.len().div_ceil(MAX_VERIFIED_PHRASES).max(1);
    for report in phrases.iter_mut().filter(|report| report.status != PhraseStatus::Refused).step_by(step) {
        let message = Message { text: report.phrase.clone(), ..Message::default() };
        let answer = engine.answer(fs, &message, &Delivery::default()).await;
        let workspace = &engine.library.workspace;
        if answer.clear_matches().all(|skill| skill.uri(workspace) != report.uri) {
            let winner = answer.clear_matches().next().map(|skill| skill.name().to_owned());
            report.status = PhraseStatus::Ineffective;
            report.note = Some(winner.map_or(Objection::NotSelected, Objection::Outranked).to_string());
        }
    }
    phrases
}
