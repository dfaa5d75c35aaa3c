//! What one model's context has been sent. It is stored between events, so it holds no word of any message.

use std::collections::BTreeSet;

use knowhow_core::history::History;
use knowhow_core::message::{Kept, Recent};
use serde::{Deserialize, Serialize};

use super::retention::Retention;
use super::transcript::Loss;
use super::watch::Watch;

/// The state of one conversation, or of one subagent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Conversation {
    pub kept: Vec<Kept>,
    pub recent: Recent,
    pub history: History,
    pub retention: Retention,
    /// The model may lack its standing skills, so the next event that can add text sends them.
    pub lacks_standing_skills: bool,
    /// `None` until the library has answered, and after a loss.
    pub watch: Option<Watch>,
    /// The digests of the warnings that the user has been shown.
    pub warnings_shown: BTreeSet<u32>,
}

impl Conversation {
    /// The start of a subagent's conversation, which has the topic but none of the text.
    pub fn for_subagent(&self) -> Self {
        let recent = Recent { stopped: self.recent.stopped.clone(), ..Recent::default() };
        Self { kept: self.kept.clone(), recent, lacks_standing_skills: true, ..Self::default() }
    }

    pub fn lose(&mut self, loss: Loss) {
        self.retention.lose(&mut self.history, loss);
        self.note_loss();
    }

    pub fn compact(&mut self, is_manual: bool, spares_last_message: bool) {
        self.retention.compact(&mut self.history, is_manual, spares_last_message);
        self.note_loss();
    }

    pub fn doubt_if_grown(&mut self) {
        if self.retention.doubt_if_grown(&mut self.history) {
            self.note_loss();
        }
    }

    fn note_loss(&mut self) {
        self.lacks_standing_skills = true;
        self.watch = None;
    }
}
