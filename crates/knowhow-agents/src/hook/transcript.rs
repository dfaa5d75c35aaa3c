//! What an agent's transcript shows of text that has left the model's context.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// The lines that a transcript has gained since the conversation's last event.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TranscriptTail {
    /// Only the first and the last of them, if they are very many.
    pub text: String,
    /// The size of them all.
    pub bytes: usize,
    /// The file has become shorter.
    pub has_shrunk: bool,
}

/// What is carried from one reading of a transcript to the next.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TranscriptState {
    /// The ids of the entries that a new message may follow, in a transcript that is a tree.
    pub leaves: Vec<String>,
    /// The model has finished its answer to the last message.
    pub is_answered: bool,
}

/// Text that has left the context.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    /// What came with the last message.
    LastMessage,
    /// Any of it, since the conversation has gone back to an earlier point.
    Rewind,
    /// Any of it, since a summary has taken its place.
    Compaction,
}

impl TranscriptTail {
    /// Whether the new lines hold `marker`, or may hold it in the part that was left out.
    pub fn may_hold(&self, marker: &str) -> bool {
        self.text.len() < self.bytes || self.text.contains(marker)
    }
}
