//! Ranks skills against a chat message, and says which of them are certain enough to send unasked.
//!
//! [`Index`] holds the skills, and [`Index::search`] gives a [`Ranking`]. A search reads the message (`message`,
//! `query`), gathers what the candidates hold of it (`pool`), scores them (`score`) and judges the best (`gate`).
//!
//! A result depends only on the message and on the candidates: not on what else the index holds, the order in which it
//! was filled, or a trip through a snapshot. `docs/ranking.md` gives the method and the figures.

mod analysis;
mod breadth;
mod counts;
mod document;
mod evidence;
mod fingerprint;
mod gate;
mod index;
mod lexicon;
mod message;
mod pair_filter;
mod phrase_finder;
mod pool;
mod query;
mod ranking;
mod score;
mod segment;
mod terms;
mod tokenize;
mod trigger_hits;
mod triggers;
mod vocabulary;
mod words;

pub use breadth::{Breadth, breadth};
pub use document::{Candidate, Document, DocumentId, Recency};
pub use index::Index;
pub use message::{ParsedMessage, Stance, without_joining_words};
pub use ranking::{GateRejection, Match, Ranking};
pub use terms::Term;
pub use triggers::{MAX_PHRASE_BYTES, MAX_TRIGGERS, PhraseKey, Triggers};
pub use vocabulary::Vocabulary;

#[cfg(test)]
mod tests;
pub use words::head;
