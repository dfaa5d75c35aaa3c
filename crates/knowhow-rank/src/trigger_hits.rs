//! Decides which skills a request calls for by holding one of their trigger phrases.

use std::ops::Range;

use super::phrase_finder::Occurrence;
use super::pool::Pool;
use super::query::Query;
use super::triggers::Phrase;

/// A phrase that a description quotes must make up this much of the request,
const MIN_QUOTATION_SHARE: f32 = 0.5;
/// or this much of it if that skill has the best score anyway.
const MIN_SHARE_FOR_BEST: f32 = 0.2;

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

/// The phrases that the request holds and that point to one skill only. `best` is the candidate with the top score.
pub fn deciding_triggers<'a>(pool: &Pool<'a>, query: &Query, best: Option<usize>) -> Vec<TriggerHit<'a>> {
    let hits: Vec<TriggerHit> =
        (0..pool.candidates.len()).filter_map(|position| best_hit(pool, query, position, best)).collect();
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

/// The longest of a candidate's phrases that the request holds.
fn best_hit<'a>(pool: &Pool<'a>, query: &Query, position: usize, best: Option<usize>) -> Option<TriggerHit<'a>> {
    let hit = |phrase: Phrase<'a>, is_quotation: bool| {
        let Occurrence { place, share, is_stray_word } = match query.phrases.find_whole(&phrase) {
            Some(whole) => whole,
            None if phrase.terms.iter().all(|&term| query.place_of(term).is_some()) => query.phrases.find(&phrase)?,
            None => return None,
        };
        let is_best = best == Some(position);
        let is_enough = if is_quotation {
            // Descriptions also quote phrases such as "walk me through" and "yes", which open requests of every kind.
            let needed = if is_best { MIN_SHARE_FOR_BEST } else { MIN_QUOTATION_SHARE };
            share >= needed && !is_stray_word && !query.is_small_talk
        } else {
            is_best || !is_stray_word || !phrase.terms.iter().all(|term| term.is_common())
        };
        Some(TriggerHit { position, text: phrase.text()?, place, is_quotation, is_enough })
    };
    let triggers = pool.triggers(position).filter_map(|phrase| hit(phrase, false));
    let quotations = pool.quotations(position).filter_map(|phrase| hit(phrase, true));
    triggers.chain(quotations).max_by_key(|hit| (hit.is_enough, hit.place.len(), !hit.is_quotation))
}
