//! Scores a pool against a message: BM25F over terms and pairs, and a bonus for saying a skill's name.

use std::collections::BinaryHeap;

use super::counts::{BODY, DESCRIPTION, NAME, PerField};
use super::lexicon::usual_share;
use super::pool::{Column, PairColumn, Pool};
use super::query::Query;
use super::segment::Segment;
use super::{Candidate, Match};

/// BM25's `k1`: the weighted count at which a term earns half of what it can.
const SATURATION: f32 = 5.0;
const NAME_WEIGHT: f32 = 6.0;
const DESCRIPTION_WEIGHT: f32 = 4.0;
/// BM25's `b`: how far a count is discounted in a field that is longer than the pool's mean.
const DESCRIPTION_DISCOUNT: f32 = 0.3;
const BODY_DISCOUNT: f32 = 0.6;
/// The filter does not count pairs, so one that is in the body is taken to be there this often.
const BODY_PAIR_COUNT: u8 = 2;

/// For a message that holds every word of the name. It falls with the cube of the share that is held.
const NAME_BONUS: f32 = 0.45;

/// A small pool cannot tell common words from rare ones, so it is padded with this many imagined, usual skills.
const IMAGINED_SKILLS: f32 = 30.0;

/// Makes up for the evidence that a body would have given.
const BODILESS_BOOST: f32 = 0.9;
/// A body of this many stems gets half of that boost, so that there is no step between no body and a slight one.
const SLIGHT_BODY_STEMS: f32 = 10.0;

const FAVOURED_FACTOR: f32 = 1.25;

/// A shorter message is scaled as if it had this many terms, or one stray word would be a strong match.
const MIN_MESSAGE_TERMS: f32 = 4.0;

pub struct Scorer<'a> {
    candidates: &'a [Candidate],
    pool: Pool,
    query: Query,
    /// What one occurrence is worth in each field, by position.
    field_weights: Vec<PerField<f32>>,
}

impl<'a> Scorer<'a> {
    pub fn new(segments: &[Segment], candidates: &'a [Candidate], query: Query) -> Self {
        let pool = Pool::new(segments, candidates, &query);
        let [mean_description, mean_body] = [DESCRIPTION, BODY].map(|field| mean_length(&pool.lengths, field));
        let discounted = |discount: f32, length: u16, mean: f32| 1.0 - discount + discount * f32::from(length) / mean;
        let weigh = |lengths: &PerField<u16>| {
            [
                NAME_WEIGHT,
                DESCRIPTION_WEIGHT / discounted(DESCRIPTION_DISCOUNT, lengths[DESCRIPTION], mean_description),
                1.0 / discounted(BODY_DISCOUNT, lengths[BODY], mean_body),
            ]
        };
        Self { field_weights: pool.lengths.iter().map(weigh).collect(), candidates, pool, query }
    }

    pub fn matches(&self) -> Vec<Match> {
        // Terms and pairs are added in the message's order, so a sum is rounded the same way in any index.
        let mut totals = vec![(0.0, 0.0); self.candidates.len()];
        for (weight, column) in self.terms() {
            for &(position, counts) in column {
                let position = position as usize;
                let (score, name_words) = &mut totals[position];
                *score += weight * self.strength(position, counts.unpack());
                *name_words += f32::from(counts.has(NAME));
            }
        }
        for ((&pair, &weight), PairColumn { holders, .. }) in self.query.pairs.iter().zip(&self.pool.pairs) {
            let weight = weight * self.rarity(holders.len(), pair.terms().map(usual_share).iter().product());
            for &(position, [name, description, body]) in holders {
                let position = position as usize;
                let counts = [u8::from(name), u8::from(description), u8::from(body) * BODY_PAIR_COUNT];
                totals[position].0 += weight * self.strength(position, counts);
            }
        }

        let scale = self.query.length().max(MIN_MESSAGE_TERMS).cbrt();
        let scored = totals.into_iter().enumerate().filter(|(_, (score, _))| *score > 0.0);
        let keys: BinaryHeap<u64> = scored
            .map(|(position, (score, name_words))| {
                let share = (name_words / f32::from(self.pool.lengths[position][NAME].max(1))).min(1.0);
                let score = (score + NAME_BONUS * share * share * share) * self.factor(position) / scale;
                // Positive floats order as their bits do.
                u64::from(!score.to_bits()) << 32 | position as u64
            })
            .collect();
        // A new process would take longer to compile the standard sort than a heap takes to run.
        let found = |key: u64| Match { position: key as u32 as usize, score: f32::from_bits(!(key >> 32) as u32) };
        keys.into_sorted_vec().into_iter().map(found).collect()
    }

    /// The share of the second candidate's words, by weight, that the first has too.
    pub fn overlap(&self, first: usize, second: usize) -> f32 {
        let shared: f32 =
            self.term_scores(first).zip(self.term_scores(second)).map(|(one, other)| one.min(other)).sum();
        shared / self.term_scores(second).sum::<f32>()
    }

    pub fn matched_words(&self, position: usize) -> Vec<String> {
        let places = self.query.terms.values().map(|mention| mention.word.clone()).zip(self.term_scores(position));
        self.query.words_at(places.filter(|&(_, score)| score > 0.0).collect())
    }

    /// What a score is multiplied by for lack of a body: close to 1 for a skill of ordinary length.
    pub fn bodiless_factor(&self, position: usize) -> f32 {
        1.0 + BODILESS_BOOST * SLIGHT_BODY_STEMS / (SLIGHT_BODY_STEMS + f32::from(self.pool.lengths[position][BODY]))
    }

    /// Each term of the message, with its weight and its holders.
    fn terms(&self) -> impl Iterator<Item = (f32, &Column)> {
        self.query
            .terms
            .iter()
            .zip(&self.pool.columns)
            .map(|((&term, mention), column)| (mention.weight * self.rarity(column.len(), usual_share(term)), column))
    }

    /// What each term of the message earns for one candidate.
    fn term_scores(&self, position: usize) -> impl Iterator<Item = f32> {
        self.terms().map(move |(weight, column)| {
            let found = column.iter().find(|&&(holder, _)| holder as usize == position);
            found.map_or(0.0, |(_, counts)| weight * self.strength(position, counts.unpack()))
        })
    }

    /// From 0 to 1: how much a candidate is about something that its fields hold so many times.
    fn strength(&self, position: usize, [name, description, body]: PerField<u8>) -> f32 {
        let weights = &self.field_weights[position];
        let count = f32::from(name) * weights[NAME]
            + f32::from(description) * weights[DESCRIPTION]
            + f32::from(body) * weights[BODY];
        count / (count + SATURATION)
    }

    /// Inverse document frequency, scaled to 1 for a term that only one skill holds, whatever the pool's size.
    fn rarity(&self, holders: usize, usual_share: f32) -> f32 {
        let skills = self.candidates.len() as f32 + IMAGINED_SKILLS + 1.0;
        (skills / (holders as f32 + IMAGINED_SKILLS * usual_share + 0.5)).ln() / (skills / 1.5).ln()
    }

    fn factor(&self, position: usize) -> f32 {
        self.bodiless_factor(position) * if self.candidates[position].favoured { FAVOURED_FACTOR } else { 1.0 }
    }
}

/// Among the candidates that have the field, so that remote skills do not make every body look long.
fn mean_length(lengths: &[PerField<u16>], field: usize) -> f32 {
    let present = lengths.iter().map(|lengths| u64::from(lengths[field])).filter(|&length| length > 0);
    let (count, total) = present.fold((0u64, 0), |(count, total), length| (count + 1, total + length));
    total.max(1) as f32 / count.max(1) as f32
}
