//! What a conversation has been sent. It is stored between messages, so it holds none of their text.

use std::collections::BTreeMap;

use knowhow_core::history::History;
use knowhow_core::message::{Kept, Recent};
use serde::{Deserialize, Serialize};

use super::harness::Harness;

/// By harness: VS Code may run the hook for a session of the Copilot runtime too, and discard what it prints.
#[derive(Default, Serialize, Deserialize)]
pub struct ConversationLog(BTreeMap<Harness, Conversation>);

#[derive(Default, Serialize, Deserialize)]
pub struct Conversation {
    /// The last one that was answered.
    pub turn: Option<String>,
    pub kept: Vec<Kept>,
    pub recent: Recent,
    pub history: History,
}

impl ConversationLog {
    pub fn read(stored: &str) -> Self {
        serde_json::from_str(stored).unwrap_or_default()
    }

    pub fn write(&self) -> String {
        serde_json::to_string(self).expect("every key is a string")
    }

    pub fn conversation(&mut self, harness: Harness) -> &mut Conversation {
        self.0.entry(harness).or_default()
    }

    pub fn forget_history(&mut self) {
        for conversation in self.0.values_mut() {
            conversation.turn = None;
            conversation.history.clear();
        }
    }
}
