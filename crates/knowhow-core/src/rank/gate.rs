//! Decides which matches are clear enough to send unasked. None is better than a wrong one.

use super::{Doubt, Match, Ranking};

const MIN_SCORE: f32 = 0.44;
const MIN_LEAD: f32 = 1.1;

pub fn judge(matches: Vec<Match>) -> Ranking {
    let Some(&Match { score, .. }) = matches.first() else { return Ranking::default() };
    let needed = matches.get(1).map_or(0.0, |second| second.score * MIN_LEAD);
    let doubt = if score < MIN_SCORE {
        Some(Doubt::TooWeak { score, needed: MIN_SCORE })
    } else {
        (score < needed).then_some(Doubt::TooClose { score, needed })
    };
    Ranking { matches, clear: usize::from(doubt.is_none()), doubt }
}
