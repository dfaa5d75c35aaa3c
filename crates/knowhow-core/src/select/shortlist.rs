//! The shortlist: the few skills that may fit a message, among which the model is asked to decide.

use knowhow_rank::ParsedMessage;

use super::choices::Choices;
use super::matches::{Matches, resolve_all};
use super::pool::Pool;
use crate::delivery::Loader;
use crate::library::{Library, SkillId};
use crate::message::{Message, Reason};

const MAX_LINES: usize = 8;
/// Beside the topic's skill, only so many others are offered, in case it is the wrong one.
const MAX_RUNNERS_UP: usize = 3;
/// A runner-up scores at least this share of what the clear match does.
const MIN_RUNNER_UP_SHARE: f32 = 0.5;
/// So many earlier skills go before the matches of a follow-up that has no subject of its own.
const LINES_CARRIED_OVER: usize = 5;
/// So many earlier skills take turns with the matches of a message that may or may not be a follow-up.
const LINES_SHARED: usize = 3;
/// In a pool this small, a skill that shares no word with the message is still a fair guess.
const MAX_POOL_TO_FILL_FROM: usize = 32;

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
        if self.has_chosen(Reason::Named) || self.parsed.is_notice() {
            return Vec::new();
        }
        if self.matches.confident.iter().any(|&skill| self.choices.contains(skill)) {
            return self.first(MAX_RUNNERS_UP, self.matches.close_to_best(MIN_RUNNER_UP_SHARE).iter());
        }

        let earlier = self.earlier();
        if self.parsed.is_small_talk() {
            let goes_on_without_skill = self.parsed.asks_to_continue() && !self.has_chosen(Reason::Kept);
            return if goes_on_without_skill { self.first(MAX_LINES, earlier.iter()) } else { Vec::new() };
        }
        let is_follow_up = self.parsed.is_follow_up();
        let leading = match (is_follow_up, self.matches.has_strong_match()) {
            (true, false) => earlier.iter().take(LINES_CARRIED_OVER).copied().collect(),
            (false, true) => Vec::new(),
            _ => self.in_turns_with_matches(&earlier),
        };
        let candidates = leading.iter().chain(&self.matches.skills);
        if is_follow_up && self.has_chosen(Reason::Kept) {
            return self.first(MAX_RUNNERS_UP, candidates);
        }
        let is_small = self.pool.skills.len() <= MAX_POOL_TO_FILL_FROM && !self.has_chosen(Reason::All);
        let guesses = self.pool.skills.iter().filter(|&&skill| is_small && self.is_fair_guess(skill));
        self.first(MAX_LINES, candidates.chain(earlier.iter().filter(|_| is_follow_up)).chain(guesses))
    }

    fn has_chosen(&self, reason: Reason) -> bool {
        self.choices.list.iter().any(|choice| choice.reason == reason)
    }

    /// What the conversation was about: a topic's skill that this message has dropped, and then the last shortlist.
    fn earlier(&self) -> Vec<SkillId> {
        let topic = self.message.kept.iter().filter(|kept| kept.unrelated_requests == 0).map(|kept| &kept.uri);
        let mut earlier = resolve_all(self.library, topic.chain(&self.message.recent.offered));
        earlier.retain(|&skill| !self.choices.contains(skill) && self.pool.skills.contains(&skill));
        earlier
    }

    /// The best match, the first earlier skill, the second match, and so on.
    fn in_turns_with_matches(&self, earlier: &[SkillId]) -> Vec<SkillId> {
        let pair = |place: usize| self.matches.skills.get(place).into_iter().chain(earlier.get(place));
        (0..LINES_SHARED).flat_map(pair).copied().collect()
    }

    /// Without a word in common, nothing speaks for a note or for a skill whose files are not in play.
    fn is_fair_guess(&self, skill: SkillId) -> bool {
        !self.library[skill].is_note() && self.library[skill].file.paths.is_empty()
    }

    /// The first `count` candidates that the model lacks and can load.
    ///
    /// A server writes its own descriptions, so it gets no more than half of the lines while others want a place.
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
            if server_of(skill).is_none() || from_same_server < count.div_ceil(2) {
                listed.push(skill);
            } else if over_share.len() < count {
                over_share.push(skill);
            }
        }
        listed.into_iter().chain(over_share).take(count).collect()
    }
}
