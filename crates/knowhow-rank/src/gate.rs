//! Decides which matches are clear enough to send unasked. None is better than a wrong one.

use super::score::Scorer;
use super::{GateRejection, Ranking};

/// A match is clear when its score, less this share of its rival's, reaches the margin.
const RIVAL_SHARE: f32 = 0.8;
const MARGIN: f32 = 0.34;
/// A small pool may offer no real rival, which is no reason to trust a weak match.
const WEAKEST_RIVAL: f32 = 0.22;

/// Two matches are clear when the second beats the third by this margin, mostly on words that the first lacks.
const SECOND_MARGIN: f32 = 0.4;
const MAX_OVERLAP: f32 = 0.3;

pub fn judge(scorer: &Scorer) -> Ranking {
    let matches = scorer.matches();
    let Some(&first) = matches.first() else { return Ranking::default() };
    let score_at = |rank: usize| matches.get(rank).map_or(0.0, |found| found.score);
    // The boost makes a listing compete fairly with bodies, but adds no evidence, so the margin grows with it.
    let needed = |position: usize, rival: f32, margin: f32| {
        RIVAL_SHARE * rival.max(WEAKEST_RIVAL) + margin * scorer.bodiless_factor(position)
    };
    let is_second_clear = matches.get(1).is_some_and(|second| {
        second.score >= needed(second.position, score_at(2), SECOND_MARGIN)
            && first.score >= needed(first.position, score_at(2), MARGIN)
            && scorer.overlap(first.position, second.position) <= MAX_OVERLAP
    });
    let [alone, against_second] = [0.0, score_at(1)].map(|rival| needed(first.position, rival, MARGIN));
    let (confident, rejection) = if is_second_clear {
        (2, None)
    } else if first.score >= against_second {
        (1, None)
    } else if first.score >= alone {
        (0, Some(GateRejection::TooClose { score: first.score, needed: against_second }))
    } else {
        (0, Some(GateRejection::TooWeak { score: first.score, needed: alone }))
    };
    Ranking { matches, confident, rejection }
}
