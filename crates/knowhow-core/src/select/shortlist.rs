//! The shortlist: the few skills that may fit a message, among which the model is asked to decide.

use knowhow_rank::ParsedMessage;

use super::choices::Choices;
use super::matches::{Matches, resolve_all};
use super::pool::Pool;
use crate::delivery::Loader;
use crate::library::{Library, SkillId};
use crate::message::{Message, Reason};

const MAX_LINES: usize = 8;
/// Beside a clear match, only so many others are offered, in case it is the wrong one.
const MAX_RUNNERS_UP: usize = 3;
/// So many lines of the last shortlist go before a follow-up's own matches.
const LINES_CARRIED_OVER: usize = 5;
/// In a pool this small, a skill that shares no word with the message is still a fair guess.
const MAX_POOL_TO_FILL_FROM: usize = 32;
/// A server writes its own descriptions, so it gets no more than this while others want a place.
const MAX_LINES_FOR_A_SERVER: usize = MAX_LINES / 2;

/// All that the shortlist depends on.
pub struct Shortlist<'a> {
    pub library: &'a Library,
    pub message: &'a Message,
    pub parsed: &'a ParsedMessage<'a>,
    pub pool: &'a Pool,
    pub matches: &'a Matches,
    pub choices: &'a Choices,
    pub loader: Loader,
}

impl Shortlist<'_> {
    /// The skills to offer, best first.
    pub fn skills(&self) -> Vec<SkillId> {
        let has_reason = |reason| self.choices.list.iter().any(|choice| choice.reason == reason);
        let has_clear_match = self.matches.confident.iter().any(|&skill| self.choices.contains(skill));
        if has_reason(Reason::Named) || self.parsed.is_notice() {
            return Vec::new();
        }
        if has_clear_match {
            return self.first(MAX_RUNNERS_UP, self.matches.skills.iter());
        }

        let mut earlier = resolve_all(self.library, self.message.recent.offered.iter());
        earlier.retain(|skill| self.pool.skills.contains(skill));
        if self.parsed.is_small_talk() {
            let goes_on_without_skill = self.parsed.asks_to_continue() && !has_reason(Reason::Kept);
            return if goes_on_without_skill { self.first(MAX_LINES, earlier.iter()) } else { Vec::new() };
        }
        if self.parsed.is_follow_up() && has_reason(Reason::Kept) {
            return self.first(MAX_RUNNERS_UP, self.matches.skills.iter());
        }
        if !self.parsed.is_follow_up() {
            earlier.clear();
        }
        let is_small = self.pool.skills.len() <= MAX_POOL_TO_FILL_FROM && !has_reason(Reason::All);
        let guesses = self.pool.skills.iter().filter(|&&skill| is_small && self.is_fair_guess(skill));
        let carried_over = earlier.iter().take(LINES_CARRIED_OVER);
        self.first(MAX_LINES, carried_over.chain(&self.matches.skills).chain(&earlier).chain(guesses))
    }

    /// Without a word in common, nothing speaks for a note or for a skill whose files are not in play.
    fn is_fair_guess(&self, skill: SkillId) -> bool {
        !self.library[skill].is_note() && self.library[skill].file.paths.is_empty()
    }

    /// The first `count` candidates that the model lacks and can load, with no server taking more than its share.
    fn first<'b>(&self, count: usize, candidates: impl Iterator<Item = &'b SkillId>) -> Vec<SkillId> {
        let server_of = |skill: SkillId| self.library[skill].remote().map(|remote| &remote.server.key);
        let (mut listed, mut over_share) = (Vec::new(), Vec::new());
        for &skill in candidates {
            if listed.len() == count {
                break;
            }
            let is_listed = listed.contains(&skill) || over_share.contains(&skill);
            if is_listed || self.choices.contains(skill) || !self.loader.can_load(&self.library[skill]) {
                continue;
            }
            let from_same_server = listed.iter().filter(|&&other| server_of(other) == server_of(skill)).count();
            if server_of(skill).is_none() || from_same_server < MAX_LINES_FOR_A_SERVER {
                listed.push(skill);
            } else if over_share.len() < count {
                over_share.push(skill);
            }
        }
        listed.into_iter().chain(over_share).take(count).collect()
    }
}
