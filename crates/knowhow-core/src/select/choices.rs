//! The skills chosen for a message so far.

use rustc_hash::FxHashSet;

use crate::library::{Library, SkillId};
use crate::message::{Reason, Requester};

/// A skill that a message should get.
pub struct Choice {
    pub skill: SkillId,
    pub reason: Reason,
    pub arguments: String,
    pub requester: Requester,
    /// It was an order for an earlier message, which must not be given twice. The model gets only a line about it.
    pub is_past_order: bool,
}

impl Choice {
    /// A choice that Knowhow makes by itself.
    pub fn automatic(skill: SkillId, reason: Reason) -> Self {
        Self { skill, reason, arguments: String::new(), requester: Requester::Automatic, is_past_order: false }
    }

    /// Whether the user asked for it, now or earlier in the topic. Such a skill may exceed the budget.
    pub fn is_asked_for(&self) -> bool {
        self.requester != Requester::Automatic
    }
}

/// The choices for one message, with each skill at most once.
#[derive(Default)]
pub struct Choices {
    /// In the order in which they get the budget.
    pub list: Vec<Choice>,
    chosen: FxHashSet<SkillId>,
    /// Servers' skills that would have been chosen if they were approved.
    pub unapproved: Vec<SkillId>,
}

impl Choices {
    pub fn contains(&self, skill: SkillId) -> bool {
        self.chosen.contains(&skill)
    }

    /// Adds a choice, unless its skill is chosen already or lacks approval. Every choice passes through here.
    pub fn add(&mut self, library: &Library, choice: Choice) {
        if self.contains(choice.skill) {
            return;
        }
        self.unapproved.retain(|&skill| skill != choice.skill);
        if library[choice.skill].remote().is_some_and(|remote| !remote.may_load(&choice.requester)) {
            self.unapproved.push(choice.skill);
            return;
        }
        self.chosen.insert(choice.skill);
        self.list.push(choice);
    }

    pub fn retain(&mut self, wanted: impl Fn(&Choice) -> bool) {
        self.list.retain(wanted);
        self.chosen = self.list.iter().map(|choice| choice.skill).collect();
    }

    /// Whether the user's words in this message have picked a skill, by name or by a clear match.
    pub fn has_own_skill(&self) -> bool {
        self.list.iter().any(|choice| matches!(choice.reason, Reason::Named | Reason::Ranked))
    }
}
