//! What a conversation's context holds of each skill, for a host that keeps Knowhow's text from message to message.
//!
//! A history is stored between messages, so it holds none of their words. Skills are given by URI.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::library::{Library, Skill, State};
use crate::message::Kept;

/// A body of up to so many tokens is cheap enough to send again on a mere doubt.
pub(crate) const MAX_SMALL_TOKENS: usize = 600;

/// The record of what the model was given in earlier messages.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// How many messages have been answered.
    pub turn: u32,
    skills: BTreeMap<String, Given>,
    /// The skills whose description has been in a shortlist.
    described: BTreeSet<String>,
}

/// What the model was last given of one skill.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Given {
    pub form: Form,
    /// The `turn` of the history just after it was given.
    pub turn: u32,
    /// The size of the skill's body.
    pub tokens: usize,
    /// The digest of the skill's file at the time.
    digest: u64,
}

/// How much of a skill the model has.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
    /// Its body, which Knowhow sent or the model loaded.
    Body,
    /// A line that says to read it.
    Pointer,
    /// It was given, but may have left the context since.
    Doubtful,
}

impl Given {
    pub fn is_large(&self) -> bool {
        self.tokens > MAX_SMALL_TOKENS
    }
}

impl History {
    /// Records that the model has a skill's body without Knowhow having sent it, as after a `load_skill`.
    pub fn record_loaded(&mut self, library: &Library, skill: &Skill) {
        self.record(library, skill, Form::Body);
    }

    /// Marks the skills that may have left the context, so that they are sent again when they next apply.
    pub fn doubt(&mut self, mut may_be_gone: impl FnMut(&Given) -> bool) {
        for given in self.skills.values_mut() {
            if may_be_gone(given) {
                given.form = Form::Doubtful;
            }
        }
    }

    /// Makes the next shortlist describe each skill again.
    pub fn forget_descriptions(&mut self) {
        self.described.clear();
    }

    /// Forgets all that was given, as after a compaction.
    pub fn clear(&mut self) {
        self.retain(|_| false);
    }

    /// Forgets every description, and each skill that is not `kept`.
    pub fn retain(&mut self, mut kept: impl FnMut(&Given) -> bool) {
        self.skills.retain(|_, given| kept(given));
        self.forget_descriptions();
    }

    /// What was given of each skill.
    pub fn given(&self) -> impl Iterator<Item = &Given> {
        self.skills.values()
    }

    /// What the model has of the skill as it is today. `None` if it has only an earlier version, or nothing.
    pub fn form_of(&self, library: &Library, skill: &Skill) -> Option<Form> {
        let given = self.skills.get(&skill.uri(&library.workspace))?;
        (given.digest == skill.file.digest).then_some(given.form)
    }

    pub(crate) fn describes(&self, uri: &str) -> bool {
        self.described.contains(uri)
    }

    pub(crate) fn record(&mut self, library: &Library, skill: &Skill, form: Form) {
        let given = Given { form, turn: self.turn, tokens: skill.file.body_tokens, digest: skill.file.digest };
        self.skills.insert(skill.uri(&library.workspace), given);
    }

    pub(crate) fn record_description(&mut self, uri: String) {
        self.described.insert(uri);
    }

    pub(crate) fn forget(&mut self, uri: &str) {
        self.skills.remove(uri);
    }

    /// The skills whose text in the context no longer holds: edited, removed, disabled, revoked or `stopped`.
    pub fn outdated(&self, library: &Library, kept: &[Kept], stopped: &[String]) -> Vec<String> {
        let holds = |uri: &String, given: &Given| {
            let Ok((id, _)) = library.resolve(uri) else { return false };
            let skill = &library[id];
            let grant = kept.iter().find(|kept| kept.uri == *uri).cloned().unwrap_or_default();
            let is_approved = skill.remote().is_none_or(|remote| remote.may_load(&grant.requester()));
            is_approved && skill.state != State::Disabled && skill.file.digest == given.digest && !stopped.contains(uri)
        };
        self.skills.iter().filter(|(uri, given)| !holds(uri, given)).map(|(uri, _)| uri.clone()).collect()
    }
}
