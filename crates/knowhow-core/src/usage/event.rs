//! What one message or one load adds to the usage record.

use std::ops::AddAssign;

use knowhow_skill::address::Part;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::answer::Answer;
use crate::library::{Library, Skill, SkillId};
use crate::message::{Message, Occasion};
use crate::prompt::{Injected, Listed, Outcome, Referral};
use crate::snapshot;

/// How often each thing happened to a skill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct UsageCounts {
    /// Its body was sent.
    #[serde(skip_serializing_if = "is_zero")]
    pub sent: u32,
    /// What sending it has cost.
    #[serde(skip_serializing_if = "is_zero")]
    pub tokens: u32,
    /// It applied, and the model still had its body from an earlier message.
    #[serde(skip_serializing_if = "is_zero")]
    pub held: u32,
    /// It applied but was not sent, so the model was told to read or start it.
    #[serde(skip_serializing_if = "is_zero")]
    pub pointed_to: u32,
    /// The user named it, and the agent added its text without Knowhow.
    #[serde(skip_serializing_if = "is_zero")]
    pub invoked: u32,
    /// It was named in a shortlist.
    #[serde(skip_serializing_if = "is_zero")]
    pub offered: u32,
    /// The model loaded it.
    #[serde(skip_serializing_if = "is_zero")]
    pub loaded: u32,
    /// The model loaded it after a message for which Knowhow had not chosen it.
    #[serde(skip_serializing_if = "is_zero")]
    pub missed: u32,
}

/// One line of a log.
#[derive(Debug, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct UsageEvent {
    /// Milliseconds since 1970.
    pub at: f64,
    pub agent: String,
    /// The user sent a message. Otherwise this happened in the middle of a task.
    pub is_message: bool,
    /// By URI.
    pub skills: Vec<(String, UsageCounts)>,
}

/// An event for the host to append, once it has added the time and the agent.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Recording {
    /// The name of the workspace's record.
    pub workspace: String,
    pub is_message: bool,
    pub skills: Vec<(String, UsageCounts)>,
}

/// What to record when a hook delivers an answer. `None` if there is nothing, or if the record is switched off.
///
/// `expanded` are the skills that the agent itself adds to the message, because the user named them.
pub fn of_delivery(library: &Library, message: &Message, answer: &Answer, expanded: &[SkillId]) -> Option<Recording> {
    let is_message = message.occasion == Occasion::Prompt && !message.from_subagent;
    let mut skills = counts_of(&answer.prompt.injected, &answer.prompt.listed);
    for chosen in answer.chosen().filter(|chosen| *chosen.outcome == Outcome::Referred(Referral::MustStart)) {
        skills.push((chosen.skill.uri(&library.workspace), UsageCounts { pointed_to: 1, ..UsageCounts::default() }));
    }
    for &skill in expanded {
        let uri = library[skill].uri(&library.workspace);
        skills.retain(|(other, _)| *other != uri);
        skills.push((uri, UsageCounts { invoked: 1, ..UsageCounts::default() }));
    }
    if !is_message {
        // A task touches many files, and a skill that is already there does nothing new for each of them.
        skills.retain(|(_, counts)| counts.held == 0);
    }
    recording(library, is_message, skills)
}

/// What to record for a user's message, given the `injected` and `listed` of its prompt.
pub fn of_message(library: &Library, injected: &[Injected], listed: &[Listed]) -> Option<Recording> {
    recording(library, true, counts_of(injected, listed))
}

/// What to record when the model loads a skill by itself.
pub fn of_load(library: &Library, skill: &Skill) -> Option<Recording> {
    recording(
        library,
        false,
        vec![(skill.uri(&library.workspace), UsageCounts { loaded: 1, ..UsageCounts::default() })],
    )
}

/// What to record when `load_skill` has answered for `target`. A supporting file does not count as a load.
pub fn of_tool_call(library: &Library, target: &str) -> Option<Recording> {
    match library.resolve(target.trim()) {
        Ok((skill, Part::Body | Part::SkillFile)) => of_load(library, &library[skill]),
        _ => None,
    }
}

fn recording(library: &Library, is_message: bool, skills: Vec<(String, UsageCounts)>) -> Option<Recording> {
    if !library.records_usage || !library.workspace.trusted || (skills.is_empty() && !is_message) {
        return None;
    }
    Some(Recording { workspace: snapshot::file_name(&library.workspace.folders), is_message, skills })
}

fn counts_of(injected: &[Injected], listed: &[Listed]) -> Vec<(String, UsageCounts)> {
    let mut skills = Vec::new();
    for skill in injected {
        let (sent, held) = if skill.held { (0, 1) } else { (1, 0) };
        skills.push((
            skill.uri.clone(),
            UsageCounts { sent, held, tokens: skill.tokens as u32, ..UsageCounts::default() },
        ));
    }
    for skill in listed {
        let (pointed_to, offered) = if skill.read_first { (1, 0) } else { (0, 1) };
        skills.push((skill.uri.clone(), UsageCounts { pointed_to, offered, ..UsageCounts::default() }));
    }
    skills
}

impl UsageCounts {
    /// Whether Knowhow or the user chose the skill, which is more than offering it.
    pub(super) fn was_chosen(&self) -> bool {
        self.sent > 0 || self.held > 0 || self.pointed_to > 0 || self.invoked > 0
    }
}

impl AddAssign for UsageCounts {
    fn add_assign(&mut self, other: Self) {
        self.sent = self.sent.saturating_add(other.sent);
        self.tokens = self.tokens.saturating_add(other.tokens);
        self.held = self.held.saturating_add(other.held);
        self.pointed_to = self.pointed_to.saturating_add(other.pointed_to);
        self.invoked = self.invoked.saturating_add(other.invoked);
        self.offered = self.offered.saturating_add(other.offered);
        self.loaded = self.loaded.saturating_add(other.loaded);
        self.missed = self.missed.saturating_add(other.missed);
    }
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}
