//! What a search gives back.

use serde::{Deserialize, Serialize};

use super::evidence::Evidence;

/// The outcome of one search.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranking {
    /// Every candidate that shares a word with the message. The confident ones come first. Otherwise they are in
    /// order of score, and then of position in the pool.
    pub matches: Vec<Match>,
    /// How many leading matches (0, 1 or 2) are certain enough to send unasked.
    pub confident: usize,
    /// Why the top match is not confident. `None` when it is, when nothing matches, and for small talk.
    pub rejection: Option<GateRejection>,
    pub(crate) triggers: Vec<(usize, String)>,
    pub(crate) evidence: Evidence,
}

/// A candidate that matches the message, and how well.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    /// Where the candidate stands in the pool.
    pub position: usize,
    /// Above zero, and scaled so that it can be compared between messages.
    pub score: f32,
}

/// The reason why the top match is not sent unasked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum GateRejection {
    /// Its score is below `needed`, whatever the other candidates score.
    TooWeak { score: f32, needed: f32 },
    /// Its score would do alone, but with the second match so near it would take `needed`.
    TooClose { score: f32, needed: f32 },
}

impl Ranking {
    /// The message's own words that the candidate at `position` in the pool matched, weightiest first.
    pub fn matched_words(&self, position: usize) -> Vec<String> {
        self.evidence.matched_words(position)
    }

    /// The trigger or quoted phrase that the message holds, and that only the candidate at `position` has.
    pub fn trigger(&self, position: usize) -> Option<&str> {
        self.triggers.iter().find(|(holder, _)| *holder == position).map(|(_, phrase)| phrase.as_str())
    }
}
