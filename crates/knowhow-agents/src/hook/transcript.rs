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
    /// In such a transcript, how many of the messages that the hook has answered are yet to appear.
    pub awaited_messages: u8,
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

impl TranscriptState {
    /// Notes a new message. Returns whether an earlier one never entered the tree, and so was stopped or blocked.
    pub fn start_message(&mut self) -> bool {
        let has_lost_message = self.awaited_messages > 0 && !self.leaves.is_empty();
        self.awaited_messages = if has_lost_message { 1 } else { self.awaited_messages.saturating_add(1) };
        has_lost_message
    }
}

impl TranscriptTail {
    /// Whether the new lines hold `marker`, or may hold it in the part that was left out.
    pub fn may_hold(&self, marker: &str) -> bool {
        self.text.len() < self.bytes || self.text.contains(marker)
    }
}
