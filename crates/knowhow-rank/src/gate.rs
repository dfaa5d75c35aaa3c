//! Decides which matches are certain enough to send unasked. None is better than a wrong one.

use super::evidence::Evidence;
use super::pool::Pool;
use super::query::Query;
use super::ranking::{GateRejection, Match, Ranking};
use super::score::{bodiless_factor, recency_factor};
use super::trigger_hits::deciding_triggers;

/// At most so many skills are sent for one message.
const MAX_CONFIDENT: usize = 2;

/// A match is confident when its score, less this share of its rival's, reaches the margin.
const RIVAL_SHARE: f32 = 0.8;
const MARGIN: f32 = 0.2;
/// The margin grows by up to this much with the share of the request that the skill does not account for.
const UNEXPLAINED_MARGIN: f32 = 0.2;
/// A small pool may offer no real rival, which is no reason to trust a weak match.
const WEAKEST_RIVAL: f32 = 0.22;
/// A near-identical skill is no rival, but only so many are passed over.
const MAX_TWINS: usize = 3;

/// Two matches are confident when the second beats the third by this margin, mostly on words that the first lacks.
const SECOND_MARGIN: f32 = 0.4;
const MAX_OVERLAP: f32 = 0.3;

/// Makes a ranking of the scored `matches`: which are confident, by their score or by a trigger, and why not.
pub fn judge(pool: &Pool, query: &Query, mut matches: Vec<Match>, evidence: Evidence) -> Ranking {
    let gate = Gate { pool, evidence: &evidence };
    let verdict = if query.is_small_talk { Ok(0) } else { gate.by_score(&matches) };
    let hits = deciding_triggers(pool, query, matches.first().map(|best| best.position));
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

struct Gate<'a> {
    pool: &'a Pool<'a>,
    evidence: &'a Evidence,
}

impl Gate<'_> {
    /// How many leading matches stand far enough above their rivals.
    fn by_score(&self, matches: &[Match]) -> Result<usize, GateRejection> {
        let Some(first) = matches.first() else { return Ok(0) };
        if let Some(second) = matches.get(1) {
            let third = matches.get(2).map_or(0.0, |third| third.score);
            if second.score >= self.needed(second, third, SECOND_MARGIN)
                && first.score >= self.needed(first, third, SECOND_MARGIN)
                && self.evidence.overlap(first.position, second.position) <= MAX_OVERLAP
            {
                return Ok(2);
            }
        }
        let twins =
            matches[1..].iter().take(MAX_TWINS).take_while(|other| self.pool.are_twins(first.position, other.position));
        let rival = matches.get(1 + twins.count()).map_or(0.0, |rival| rival.score);
        let margin = MARGIN + UNEXPLAINED_MARGIN * self.evidence.unexplained(first.position);
        // Earlier turns help against a rival, but are no evidence that this message wants the skill.
        let alone = self.needed(first, 0.0, margin) * recency_factor(self.pool, first.position);
        let against_rival = self.needed(first, rival, margin);
        if first.score < alone {
            return Err(GateRejection::TooWeak { score: first.score, needed: alone });
        }
        if first.score < against_rival {
            return Err(GateRejection::TooClose { score: first.score, needed: against_rival });
        }
        Ok(1)
    }

    /// The boost for no body makes a listing compete fairly, but adds no evidence, so the margin grows with it.
    fn needed(&self, found: &Match, rival: f32, margin: f32) -> f32 {
        RIVAL_SHARE * rival.max(WEAKEST_RIVAL) + margin * bodiless_factor(self.pool, found.position)
    }
}
