//! Judges whether a phrase says enough to be a skill's trigger.

use super::message::has_no_subject;
use super::terms::{Term, TermCache};
use super::triggers::read_words;
use super::words::normalize;

/// The least shares of all skills that hold a frequent term, such as "commit", and an everyday one, such as "fix".
const FREQUENT_SHARE: f32 = 0.25;
const EVERYDAY_SHARE: f32 = 0.5;

/// How many requests that have nothing to do with a skill would hold a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breadth {
    /// Hardly any: "blameless retro".
    Specific,
    /// Some, because all its words are everyday ones: "fix the error".
    Broad,
    /// Very many: "fix this", "help me", "thanks".
    TooGeneral,
}

/// The breadth of `phrase` as a trigger for the skill of this name and description.
pub fn breadth(phrase: &str, name: &str, description: &str) -> Breadth {
    let cache = &mut TermCache::default();
    let mut terms_of = |text: &str| -> Vec<Term> {
        read_words(&normalize(text), cache).into_iter().filter_map(|word| word.term).collect()
    };
    let terms = terms_of(phrase);
    if terms.is_empty() || has_no_subject(phrase) {
        return Breadth::TooGeneral;
    }
    if terms_of(name).iter().any(|term| terms.contains(term)) {
        return Breadth::Specific;
    }
    let is_everyday = terms.iter().all(|term| term.usual_share() >= EVERYDAY_SHARE);
    match terms[..] {
        [_] if is_everyday => Breadth::TooGeneral,
        [term] if term.usual_share() >= FREQUENT_SHARE && !terms_of(description).contains(&term) => Breadth::TooGeneral,
        _ if is_everyday => Breadth::Broad,
        _ => Breadth::Specific,
    }
}
