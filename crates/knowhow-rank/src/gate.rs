//! Decides which matches are certain enough to send unasked. None is better than a wrong one.

use super::counts::NAME;
use super::evidence::Evidence;
use super::pool::Pool;
use super::query::Query;
use super::ranking::{GateRejection, Match, Ranking};
use super::score::bodiless_factor;
use super::trigger_hits::deciding_triggers;

/// At most so many skills are sent for one message.
const MAX_CONFIDENT: usize = 2;

/// The least score of a confident match, in a pool of up to [`SMALL_POOL`] skills.
const MIN_SCORE: f32 = 0.14;
const SMALL_POOL: f32 = 10.0;
/// A larger pool holds better chance matches, so the least score rises by this much for each tenfold.
const TENFOLD_PENALTY: f32 = 0.1;
/// In a very large pool, some skill scores this much for each tenfold on almost any words.
const CHANCE_SCORE_PER_TENFOLD: f32 = 0.21;
/// The least score rises by up to this much for a match on words that the skill's name and description lack.
const UNDESCRIBED_PENALTY: f32 = 0.3;
/// The least score rises by up to this much for words that no skill holds, which suggest that none is wanted.
const UNKNOWN_PENALTY: f32 = 0.2;
/// The least score rises by up to this much if only one word of the request is in the skill's name or description.
const LONE_WORD_PENALTY: f32 = 0.1;
/// The least score rises by up to this much if a name of one word may be meant in another sense.
const HOMONYM_PENALTY: f32 = 0.7;

/// A confident match leads its rival by this margin.
const MARGIN: f32 = 0.1;
/// Scores spread out as a request gets longer, so the margin grows by this much between these lengths, in terms.
const LONG_MARGIN: f32 = 0.13;
const SHORT_REQUEST: f32 = 6.0;
const LONG_REQUEST: f32 = 12.0;
/// A near-identical skill is no rival, but only so many are passed over.
const MAX_TWINS: usize = 3;

/// Two matches are confident when each passes with this much to spare, mostly on words that the other lacks.
const SECOND_MARGIN: f32 = 0.15;
const MAX_OVERLAP: f32 = 0.3;

/// Makes a ranking of the scored `matches`: which are confident, by their score or by a trigger, and why not.
pub fn judge(pool: &Pool, query: &Query, mut matches: Vec<Match>, evidence: Evidence) -> Ranking {
    let gate = Gate { pool, query, evidence: &evidence };
    let verdict = if query.is_small_talk { Ok(0) } else { gate.by_score(&matches) };
    let hits = deciding_triggers(pool, query, &matches, &evidence);
    let Some(first_hit) = hits.first() else {
        return Ranking {
            matches,
            confident: verdict.unwrap_or(0),
            rejection: verdict.err(),
            triggers: vec![],
            evidence,
        };
    };

    // A confident match on other words than the trigger's is a second request.
    let by_score = matches[..verdict.unwrap_or(0)].iter().map(|found| found.position);
    let others: Vec<usize> =
        by_score.filter(|&other| evidence.overlap(first_hit.position, other) <= MAX_OVERLAP).collect();
    for hit in &hits {
        // A phrase of stop words alone earns no score.
        if matches.iter().all(|found| found.position != hit.position) {
            matches.push(Match { position: hit.position, score: f32::MIN_POSITIVE });
        }
    }
    let is_sent =
        |found: &Match| others.contains(&found.position) || hits.iter().any(|hit| hit.position == found.position);
    matches.sort_by_key(|found| !is_sent(found));
    let confident = matches.iter().take_while(|found| is_sent(found)).count().min(MAX_CONFIDENT);
    let triggers = hits.iter().map(|hit| (hit.position, hit.text.to_owned())).collect();
    Ranking { matches, confident, rejection: None, triggers, evidence }
}

/// The tests that a match must pass to be confident by its score.
struct Gate<'a> {
    pool: &'a Pool<'a>,
    query: &'a Query,
    evidence: &'a Evidence,
}

impl Gate<'_> {
    /// How many leading matches are strong enough, and far enough ahead of their rivals.
    fn by_score(&self, matches: &[Match]) -> Result<usize, GateRejection> {
        let Some(first) = matches.first() else { return Ok(0) };
        if self.is_double_request(matches) {
            return Ok(2);
        }
        let least = self.least_score(first.position);
        // Pasted material may support a word of the request, but not stand in for it.
        if first.score < least || self.evidence.unexplained(first.position) >= 1.0 {
            return Err(GateRejection::TooWeak { score: first.score, needed: least });
        }
        let is_twin = |other: &&Match| self.pool.are_twins(first.position, other.position);
        let twins = matches[1..].iter().take(MAX_TWINS).take_while(is_twin).count();
        let needed = self.score_to_lead(first.position, matches.get(1 + twins));
        if first.score < needed {
            return Err(GateRejection::TooClose { score: first.score, needed });
        }
        Ok(1)
    }

    /// Whether the first two matches each answer a different part of the request, and stand well clear of the third.
    fn is_double_request(&self, matches: &[Match]) -> bool {
        let [first, second, rest @ ..] = matches else { return false };
        let stands_clear = |found: &Match| {
            let needed = self.least_score(found.position).max(self.score_to_lead(found.position, rest.first()));
            found.score >= needed + SECOND_MARGIN
        };
        stands_clear(first)
            && stands_clear(second)
            && self.evidence.overlap(first.position, second.position) <= MAX_OVERLAP
    }

    /// What a match must score whatever its rivals do.
    fn least_score(&self, position: usize) -> f32 {
        let tenfolds = (self.pool.candidates.len() as f32 / SMALL_POOL).max(1.0).log10();
        let rests_on_one_word = self.evidence.described_words(position) <= 1;
        let lone_word_risk = if rests_on_one_word { self.evidence.unexplained(position) } else { 0.0 };
        let least = MIN_SCORE
            + TENFOLD_PENALTY * tenfolds
            + UNDESCRIBED_PENALTY * self.evidence.undescribed(position)
            + UNKNOWN_PENALTY * self.evidence.unknown()
            + LONE_WORD_PENALTY * lone_word_risk
            + HOMONYM_PENALTY * self.homonym_risk(position);
        // The boost for no body makes a listing compete fairly, but adds no evidence.
        least.max(CHANCE_SCORE_PER_TENFOLD * tenfolds) * bodiless_factor(self.pool, position)
    }

    /// From 0 to 1: the doubt that a name of one word is meant, as for a tracker named Linear in "my linear regression".
    /// A request that opens with the name likely uses it as its verb, which halves the doubt.
    fn homonym_risk(&self, position: usize) -> f32 {
        let is_one_word = self.pool.lengths(position)[NAME] == 1;
        let Some(offset) = self.evidence.name_offset(position).filter(|_| is_one_word) else { return 0.0 };
        let doubt = self.evidence.unexplained(position);
        if self.query.phrases.is_opening(offset) { doubt / 2.0 } else { doubt }
    }

    fn score_to_lead(&self, position: usize, rival: Option<&Match>) -> f32 {
        let length = ((self.evidence.length - SHORT_REQUEST) / (LONG_REQUEST - SHORT_REQUEST)).clamp(0.0, 1.0);
        let margin = (MARGIN + LONG_MARGIN * length) * bodiless_factor(self.pool, position);
        rival.map_or(0.0, |rival| rival.score) + margin
    }
}
