//! Ranks skills against a message, and says whether the best one is clear enough to send unasked.
//!
//! A result depends only on the message and on the texts in the pool: not on what else the index holds, the order in
//! which it was filled, or a trip through a snapshot. `docs/ranking.md` gives the method and the figures.

mod analysis;
mod counts;
mod gate;
mod index;
mod lexicon;
mod message;
mod pair_filter;
mod pool;
mod query;
mod score;
mod segment;
mod terms;
mod tokenize;
mod words;

use serde::{Deserialize, Serialize};

pub use index::Index;
pub use message::{ParsedMessage, Passage, Source, Stance, without_joining_words};

/// The text that a skill is ranked on.
#[derive(Clone, Copy, Debug)]
pub struct Document<'a> {
    pub name: &'a str,
    /// Includes `when_to_use`.
    pub description: &'a str,
    /// `None` for a remote skill, which is ranked on its listing alone.
    pub body: Option<&'a str>,
}

/// Stands for one inserted document. It survives a snapshot, and is not given out again after a removal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DocumentId(u32);

/// A document that competes in one search. A pool holds each document at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub document: DocumentId,
    /// Its `paths` or package hold a file in play, which is an advantage.
    pub favoured: bool,
}

/// The outcome of one search.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranking {
    /// Every candidate that shares a word with the message: best first, ties by position in the pool.
    pub matches: Vec<Match>,
    /// How many leading matches (0, 1 or 2) clearly match and should be injected.
    pub confident: usize,
    /// Why the top match is not clear. `None` when it is, or when nothing matches.
    pub rejection: Option<GateRejection>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    /// Where the candidate stands in the pool.
    pub position: usize,
    /// Above zero, and scaled so that it can be compared between messages.
    pub score: f32,
}

/// What keeps the top match from being injected.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum GateRejection {
    /// Its score is below `needed`, whatever the other candidates score.
    TooWeak { score: f32, needed: f32 },
    /// Its score would do alone, but with the second match so near it would take `needed`.
    TooClose { score: f32, needed: f32 },
}

#[cfg(test)]
mod tests;
