//! What a caller gives the index: documents to hold, and candidates to rank.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::triggers::Triggers;

/// The text that a skill is ranked on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Document<'a> {
    pub name: &'a str,
    /// Includes `when_to_use`.
    pub description: &'a str,
    /// `None` for a remote skill, which is ranked on its listing alone.
    pub body: Option<&'a str>,
    /// The trigger phrases in the skill's own file.
    pub triggers: &'a [String],
}

/// The identifier of one inserted document. It survives a snapshot, and is not given out again after a removal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DocumentId(pub(crate) u32);

/// A document that competes in one search. A pool holds each document at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidate<'a> {
    pub document: DocumentId,
    /// Its `paths` or package hold a file in play, which is an advantage.
    pub favoured: bool,
    pub recency: Recency,
    /// Trigger phrases that it has besides its document's own.
    pub triggers: &'a [Rc<Triggers>],
}

/// The part that a candidate played in the turns before. It raises a score a little, which breaks ties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Recency {
    #[default]
    Unseen,
    /// It was on the last shortlist.
    Listed,
    /// It is the skill of the conversation's topic, or of an earlier one.
    Topic,
}

impl Candidate<'_> {
    /// A candidate with no advantage.
    pub fn new(document: DocumentId) -> Self {
        Self { document, favoured: false, recency: Recency::Unseen, triggers: &[] }
    }
}
