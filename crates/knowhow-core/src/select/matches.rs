//! Ranks the pool against the message.

use knowhow_rank::{Candidate, GateRejection, Index, Ranking, Recency};
use rustc_hash::FxHashSet;

use super::choices::Choices;
use crate::library::{Library, SkillId};
use crate::message::Message;

/// The skills that share a word with the message.
#[derive(Default)]
pub struct Matches {
    /// Best first.
    pub skills: Vec<SkillId>,
    /// The matches that are clear enough to send unasked.
    pub confident: Vec<SkillId>,
    ranking: Ranking,
}

impl Matches {
    /// Skills that are already chosen compete too: if one of them is the best match, no runner-up is wanted.
    pub fn new(
        library: &Library,
        index: &Index,
        message: &Message,
        pool: &[SkillId],
        favoured: &[SkillId],
        choices: &Choices,
    ) -> Self {
        let favoured: FxHashSet<SkillId> = favoured.iter().copied().collect();
        let topic = resolve_all(library, message.kept.iter().map(|kept| &kept.uri).chain(&message.recent.past));
        let offered = resolve_all(library, message.recent.offered.iter());
        let candidate = |skill: &SkillId| {
            let recency = match (topic.contains(skill), offered.contains(skill)) {
                (true, _) => Recency::Topic,
                (false, true) => Recency::Listed,
                (false, false) => Recency::Unseen,
            };
            Candidate { favoured: favoured.contains(skill), recency, ..library[*skill].candidate() }
        };
        let rank = |pool: &[SkillId]| {
            let ranking = index.search(&message.text, &pool.iter().map(candidate).collect::<Vec<_>>());
            let skills: Vec<SkillId> = ranking.matches.iter().map(|found| pool[found.position]).collect();
            Self { confident: skills[..ranking.confident].to_vec(), skills, ranking }
        };
        let mut matches = rank(pool);

        // A server writes the descriptions that it is ranked on, so a skill that is not approved may be suggested,
        // but must take no other skill's place.
        let is_sendable = |skill: &SkillId| !library[*skill].needs_approval() || choices.contains(*skill);
        if !pool.iter().all(is_sendable) {
            let sendable: Vec<SkillId> = pool.iter().copied().filter(is_sendable).collect();
            let suggested = matches.confident.iter().copied().filter(|skill| !is_sendable(skill));
            matches.confident = rank(&sendable).confident.into_iter().chain(suggested).collect();
        }
        matches
    }

    /// Where a skill ranked, counted from 0.
    pub fn place(&self, skill: SkillId) -> Option<usize> {
        self.skills.iter().position(|&found| found == skill)
    }

    /// The message's words that the skill at `place` matched, weightiest first.
    pub fn words_at(&self, place: usize) -> Vec<String> {
        self.ranking.matched_words(self.ranking.matches[place].position)
    }

    /// The trigger phrase that decided for the skill at `place`, if one did.
    pub fn trigger_at(&self, place: usize) -> Option<&str> {
        self.ranking.trigger(self.ranking.matches[place].position)
    }

    /// Whether some skill matches strongly enough to be the message's subject, be it the clear winner or not.
    pub fn has_strong_match(&self) -> bool {
        !self.confident.is_empty() || matches!(self.ranking.rejection, Some(GateRejection::TooClose { .. }))
    }

    /// The leading matches that score at least `share` of what the first does.
    pub fn close_to_best(&self, share: f32) -> &[SkillId] {
        let least = self.ranking.matches.first().map_or(0.0, |best| best.score * share);
        &self.skills[..self.ranking.matches.iter().take_while(|found| found.score >= least).count()]
    }

    /// Why the best match is not confident.
    pub fn rejection(&self) -> Option<GateRejection> {
        self.ranking.rejection
    }
}

/// The skills that the library still has of these URIs, in their order.
pub fn resolve_all<'a>(library: &Library, uris: impl Iterator<Item = &'a String>) -> Vec<SkillId> {
    uris.filter_map(|uri| library.resolve(uri).ok()).map(|(skill, _)| skill).collect()
}
