//! The values of teaching: phrases for a skill, and what became of each.

use knowhow_core::library::{Library, Skill, SkillId, State};
use knowhow_rank::{MAX_PHRASE_BYTES, MAX_TRIGGERS};
use serde::{Deserialize, Serialize};
use thiserror::Error;
use tsify::Tsify;

/// Phrases for one skill.
#[derive(Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Lesson {
    /// Its name or URI.
    pub skill: String,
    pub phrases: Vec<String>,
}

/// One phrase of a lesson, and what became of it.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct PhraseReport {
    pub name: String,
    /// Empty if the lesson names no skill that can be taught.
    pub uri: String,
    /// As it is saved.
    pub phrase: String,
    pub status: PhraseStatus,
    /// Why it does not work, or what to know about one that does.
    #[tsify(optional)]
    pub note: Option<String>,
    /// The file that a new phrase goes in, as users know it.
    #[tsify(optional)]
    pub path: Option<String>,
}

/// What became of a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum PhraseStatus {
    New,
    /// The skill has it already.
    Known,
    /// It is not saved.
    Refused,
    /// It is saved, and yet does not select the skill.
    Ineffective,
}

/// Why a skill cannot be taught, or a phrase would not work.
#[derive(Debug, Error)]
pub(super) enum Objection {
    #[error("{0}")]
    NoSuchSkill(String),
    #[error("The skill {name} is {restriction}, so no phrase would send it.")]
    Restricted { name: String, restriction: String },
    #[error("The skill {name} is shadowed by {holder}, so no phrase would send it.")]
    Shadowed { name: String, holder: String },
    #[error("It has no words.")]
    Empty,
    #[error("It is longer than {MAX_PHRASE_BYTES} bytes. Keep the few words that say what is wanted.")]
    TooLong,
    #[error("It is too general: requests of every kind hold it. Add a word that says what it is about.")]
    TooGeneral,
    #[error("It is a trigger of {0} too, and a phrase that two skills have sends neither.")]
    Shared(String),
    #[error("The skill has {MAX_TRIGGERS} triggers already, which is the most that are read.")]
    TooMany,
    #[error("It would not be read as a request. Give it in plain words.")]
    NoRequest,
    #[error("As a message it gets {0} instead.")]
    Outranked(String),
    #[error("As a message it does not get the skill. For the cause, run: knowhow why PHRASE NAME")]
    NotSelected,
}

impl PhraseReport {
    pub(super) fn refuse(&mut self, cause: &impl ToString) {
        (self.status, self.note, self.path) = (PhraseStatus::Refused, Some(cause.to_string()), None);
    }
}

/// Whether a message can get the skill without naming it.
pub(super) fn is_teachable(skill: &Skill) -> bool {
    skill.state == State::Active && !skill.file.user_only
}

/// The URIs of the skills that can be taught.
pub fn teachable_uris(library: &Library) -> Vec<String> {
    library.skills.iter().filter(|skill| is_teachable(skill)).map(|skill| skill.uri(&library.workspace)).collect()
}

/// The skill of that name or URI, if it can be taught.
pub(super) fn teachable(library: &Library, target: &str) -> Result<SkillId, Objection> {
    let (id, _) =
        library.resolve(target).map_err(|_| Objection::NoSuchSkill(library.missing(target, |_| true).to_string()))?;
    let skill = &library[id];
    let name = skill.name().to_owned();
    match skill.state {
        _ if is_teachable(skill) => Ok(id),
        State::Shadowed(holder) => Err(Objection::Shadowed { name, holder: library[holder].label(&library.workspace) }),
        _ => Err(Objection::Restricted { name, restriction: skill.restriction_summary() }),
    }
}
