//! Decides which skills a request calls for by holding one of their trigger phrases.

use std::ops::Range;

use super::evidence::Evidence;
use super::phrase_finder::Occurrence;
use super::pool::Pool;
use super::query::Query;
use super::ranking::Match;
use super::triggers::Phrase;

/// A phrase that makes up this much of the request is the request, whatever else matches.
const MAIN_SHARE: f32 = 0.5;
/// A phrase that a description quotes counts from this share on, if that skill has the best score anyway.
const MIN_SHARE_FOR_BEST: f32 = 0.2;
/// A trigger of one word within a longer request counts if its skill scores this share of what the best match does.
const MIN_SCORE_SHARE_FOR_WORD: f32 = 0.8;
/// Several words are less likely to be there by chance.
const MIN_SCORE_SHARE_FOR_PHRASE: f32 = 0.5;

/// A candidate's trigger phrase that the request holds.
pub struct TriggerHit<'a> {
    pub position: usize,
    pub text: &'a str,
    place: Range<usize>,
    /// The description quotes the phrase, which nobody gave as a trigger.
    is_quotation: bool,
    /// The phrase would send the skill, were it not for others that have it too.
    is_enough: bool,
}

/// The phrases that the request holds and that point to one skill only. `matches` are in order of score.
pub fn deciding_triggers<'a>(
    pool: &Pool<'a>,
    query: &Query,
    matches: &[Match],
    evidence: &Evidence,
) -> Vec<TriggerHit<'a>> {
    let finder = HitFinder { pool, query, matches, evidence };
    let hits: Vec<TriggerHit> = (0..pool.candidates.len()).filter_map(|position| finder.best_hit(position)).collect();
    // The longer phrase is the more exact. For the same phrase, a trigger beats a quotation, and a twin its later twin.
    let contests = |other: &TriggerHit, hit: &TriggerHit| {
        let covers = other.place.start <= hit.place.start && hit.place.end <= other.place.end;
        let yields = match (hit.is_quotation, other.is_quotation) {
            (false, true) => true,
            (true, false) => false,
            _ => other.position > hit.position && pool.are_twins(hit.position, other.position),
        };
        other.position != hit.position && covers && !(other.place == hit.place && yields)
    };
    let decides: Vec<bool> =
        hits.iter().map(|hit| hit.is_enough && !hits.iter().any(|other| contests(other, hit))).collect();
    hits.into_iter().zip(decides).filter(|(_, decides)| *decides).map(|(hit, _)| hit).collect()
}

/// Looks for each candidate's phrases in one request.
struct HitFinder<'a, 'b> {
    pool: &'b Pool<'a>,
    query: &'b Query,
    matches: &'b [Match],
    evidence: &'b Evidence,
}

impl<'a> HitFinder<'a, '_> {
    /// The longest of a candidate's phrases that the request holds.
    fn best_hit(&self, position: usize) -> Option<TriggerHit<'a>> {
        let triggers = self.pool.triggers(position).filter_map(|phrase| self.hit(position, &phrase, false));
        let quotations = self.pool.quotations(position).filter_map(|phrase| self.hit(position, &phrase, true));
        triggers.chain(quotations).max_by_key(|hit| (hit.is_enough, hit.place.len(), !hit.is_quotation))
    }

    fn hit(&self, position: usize, phrase: &Phrase<'a>, is_quotation: bool) -> Option<TriggerHit<'a>> {
        let Self { query, matches, .. } = self;
        let Occurrence { place, share, is_stray_word } = match query.phrases.find_whole(phrase) {
            Some(whole) => whole,
            // "Go ahead" does not hold the trigger "Go".
            None if query.is_small_talk => return None,
            None if phrase.terms.iter().all(|&term| query.place_of(term).is_some()) => query.phrases.find(phrase)?,
            None => return None,
        };
        let is_best = matches.first().is_some_and(|best| best.position == position);
        let is_enough = if is_quotation {
            // Descriptions also quote phrases such as "walk me through" and "yes", which open requests of every kind.
            let needed = if is_best { MIN_SHARE_FOR_BEST } else { MAIN_SHARE };
            share >= needed && !is_stray_word && !query.is_small_talk
        } else if is_stray_word && !is_best && phrase.terms.iter().all(|term| term.is_common()) {
            false
        } else {
            share >= MAIN_SHARE || !self.is_incidental(position, phrase)
        };
        Some(TriggerHit { position, text: phrase.text()?, place, is_quotation, is_enough })
    }

    /// Whether a trigger within a longer request says little about what is wanted. Many authors list a skill's topics
    /// as its triggers, such as ".NET" or "password", and requests for other skills mention those too.
    fn is_incidental(&self, position: usize, phrase: &Phrase) -> bool {
        let Some(own) = self.matches.iter().find(|found| found.position == position) else { return false };
        let needed = if phrase.terms.len() > 1 { MIN_SCORE_SHARE_FOR_PHRASE } else { MIN_SCORE_SHARE_FOR_WORD };
        if own.score < needed * self.matches[0].score {
            return true;
        }
        let places: Vec<usize> = phrase.terms.iter().filter_map(|&term| self.query.place_of(term)).collect();
        let is_about_phrase =
            |other: &Match| places.iter().all(|&place| self.evidence.terms[place].describes(other.position));
        self.matches.iter().filter(|other| other.position != position).any(is_about_phrase)
    }
}
