//! Scores a pool against a message: BM25F over terms and pairs, and bonuses for saying a skill's name or trigger.

use super::counts::{BODY, DESCRIPTION, NAME, PerField};
use super::document::Recency;
use super::evidence::{Earning, Evidence, TermEvidence};
use super::pool::{Holder, Pool};
use super::query::{Mention, Query};
use super::ranking::Match;
use super::terms::Term;

/// BM25's `k1`: the weighted count at which a term earns half of what it can.
const SATURATION: f32 = 5.0;
const NAME_WEIGHT: f32 = 6.0;
const DESCRIPTION_WEIGHT: f32 = 4.0;
const TRIGGER_WEIGHT: f32 = 4.0;
/// BM25's `b`: how far a count is discounted in a field that is longer than the pool's mean.
const DESCRIPTION_DISCOUNT: f32 = 0.3;
const BODY_DISCOUNT: f32 = 0.5;
/// The filter does not count pairs, so one that is in the body is taken to be there this often.
const BODY_PAIR_COUNT: u8 = 2;

/// For a request that holds every word of the name. It falls with the cube of the share that is held.
const NAME_BONUS: f32 = 0.45;
/// For a request that holds every word of a trigger phrase. It falls in the same way.
const TRIGGER_BONUS: f32 = 0.45;
/// A request of more terms than this holds a trigger by chance more often, so that bonus shrinks with its length.
const TRIGGER_BONUS_TERMS: f32 = 6.0;

/// A small pool cannot tell common words from rare ones, so it is padded with this many imagined, usual skills.
const IMAGINED_SKILLS: f32 = 30.0;

/// Makes up for the evidence that a body would have given.
const BODILESS_BOOST: f32 = 0.9;
/// A body of this many stems gets half of that boost, so that there is no step between no body and a slight one.
const SLIGHT_BODY_STEMS: f32 = 10.0;

const FAVOURED_FACTOR: f32 = 1.25;
const TOPIC_FACTOR: f32 = 1.2;
const LISTED_FACTOR: f32 = 1.05;

/// A shorter message is scaled as if it had this many terms, or one stray word would be a strong match.
const MIN_MESSAGE_TERMS: f32 = 4.0;
const LENGTH_EXPONENT: f32 = 0.333;

/// The candidates that match, best first, and what each term of the message earned for them.
pub fn score(pool: &Pool, query: &Query) -> (Vec<Match>, Evidence) {
    let scorer = Scorer::new(pool);
    let evidence = scorer.evidence(query);
    // Terms and pairs are added in the message's order, so a sum is rounded the same way in any index.
    let mut totals = vec![0.0; pool.candidates.len()];
    for earning in evidence.terms.iter().flat_map(|term| &term.earnings) {
        totals[earning.position] += earning.amount;
    }
    for ((pair, weight), holders) in query.pairs.iter().zip(&pool.pairs) {
        let weight = weight * scorer.rarity(holders.len(), pair.terms().map(Term::usual_share).iter().product());
        for holder in holders {
            let [name, description, body] = holder.in_fields;
            let holder = Holder { in_fields: [name, description, body * BODY_PAIR_COUNT], ..*holder };
            totals[holder.position] += weight * scorer.strength(&holder);
        }
    }

    let name_shares = name_shares(pool, query);
    let scale = evidence.length.max(MIN_MESSAGE_TERMS).powf(LENGTH_EXPONENT);
    let trigger_bonus = TRIGGER_BONUS * TRIGGER_BONUS_TERMS / evidence.length.max(TRIGGER_BONUS_TERMS);
    let mut matches = Vec::new();
    for (position, total) in totals.into_iter().enumerate().filter(|(_, total)| *total > 0.0) {
        let bonus =
            NAME_BONUS * name_shares[position].powi(3) + trigger_bonus * trigger_share(pool, query, position).powi(3);
        let favour = if pool.candidates[position].favoured { FAVOURED_FACTOR } else { 1.0 };
        let factor = favour * bodiless_factor(pool, position) * recency_factor(pool, position);
        matches.push(Match { position, score: (total + bonus) * factor / scale });
    }
    // The sort is stable, so ties stay in the order of the pool.
    matches.sort_by(|one, other| other.score.total_cmp(&one.score));
    (matches, evidence)
}

/// What a score is multiplied by for lack of a body: close to 1 for a skill of ordinary length.
pub fn bodiless_factor(pool: &Pool, position: usize) -> f32 {
    1.0 + BODILESS_BOOST * SLIGHT_BODY_STEMS / (SLIGHT_BODY_STEMS + f32::from(pool.lengths(position)[BODY]))
}

/// What a score is multiplied by for the candidate's part in earlier turns.
fn recency_factor(pool: &Pool, position: usize) -> f32 {
    match pool.candidates[position].recency {
        Recency::Unseen => 1.0,
        Recency::Listed => LISTED_FACTOR,
        Recency::Topic => TOPIC_FACTOR,
    }
}

/// Whether a term is a word of the request. A bigram that no skill holds may be no word at all.
fn is_asked(mention: &Mention, holders: &[Holder]) -> bool {
    let is_word = !mention.is_bigram || !holders.is_empty();
    is_word && !mention.is_pasted
}

/// How much the request says, in terms of full weight.
fn request_length(pool: &Pool, query: &Query) -> f32 {
    let terms = query.terms.values().zip(&pool.terms);
    let counted = terms.filter(|(mention, holders)| is_asked(mention, holders));
    counted.map(|(mention, _)| mention.weight).sum()
}

/// For each candidate, the share of its name's words that the request holds.
fn name_shares(pool: &Pool, query: &Query) -> Vec<f32> {
    let mut shares = vec![0.0_f32; pool.candidates.len()];
    for (_, holders) in query.terms.values().zip(&pool.terms).filter(|(mention, _)| !mention.is_pasted) {
        for holder in holders.iter().filter(|holder| holder.in_fields[NAME] > 0) {
            let share = &mut shares[holder.position];
            *share = (*share + 1.0 / f32::from(pool.lengths(holder.position)[NAME].max(1))).min(1.0);
        }
    }
    shares
}

/// The largest share of one trigger's terms that the request holds. A phrase of one term counts as half held.
fn trigger_share(pool: &Pool, query: &Query, position: usize) -> f32 {
    if !pool.has_trigger_term[position] {
        return 0.0;
    }
    let is_held = |term: &&Term| query.place_of(**term).is_some_and(|place| !query.terms[place].is_pasted);
    let share = |terms: &[Term]| terms.iter().filter(is_held).count() as f32 / terms.len().max(2) as f32;
    pool.triggers(position).map(|phrase| share(phrase.terms)).fold(0.0, f32::max)
}

/// The statistics of one pool, from which BM25F weighs a term.
struct Scorer<'a> {
    pool: &'a Pool<'a>,
    /// What one occurrence is worth in each field, by position.
    field_weights: Vec<PerField<f32>>,
}

impl<'a> Scorer<'a> {
    fn new(pool: &'a Pool) -> Self {
        let lengths: Vec<_> = (0..pool.candidates.len()).map(|position| pool.lengths(position)).collect();
        let [mean_description, mean_body] = [DESCRIPTION, BODY].map(|field| mean_length(&lengths, field));
        let discounted = |discount: f32, length: u16, mean: f32| 1.0 - discount + discount * f32::from(length) / mean;
        let weigh = |lengths: &PerField<u16>| {
            [
                NAME_WEIGHT,
                DESCRIPTION_WEIGHT / discounted(DESCRIPTION_DISCOUNT, lengths[DESCRIPTION], mean_description),
                1.0 / discounted(BODY_DISCOUNT, lengths[BODY], mean_body),
            ]
        };
        Self { pool, field_weights: lengths.iter().map(weigh).collect() }
    }

    fn evidence(&self, query: &Query) -> Evidence {
        let terms = query.terms.iter().zip(&self.pool.terms).map(|((&term, mention), holders)| {
            let weight = mention.weight * self.rarity(holders.len(), term.usual_share());
            let earnings = holders.iter().map(|holder| Earning {
                position: holder.position,
                amount: weight * self.strength(holder),
                is_in_name: holder.in_fields[NAME] > 0,
                is_in_description: holder.in_fields[DESCRIPTION] > 0,
            });
            let mut earnings: Vec<Earning> = earnings.collect();
            earnings.sort_by_key(|earning| earning.position);
            let demand = if is_asked(mention, holders) { weight } else { 0.0 };
            TermEvidence { word: mention.word.clone(), demand, earnings }
        });
        Evidence { text: query.text.clone(), terms: terms.collect(), length: request_length(self.pool, query) }
    }

    /// From 0 to 1: how much a candidate is about something that it holds so many times.
    fn strength(&self, holder: &Holder) -> f32 {
        let weights = self.field_weights[holder.position];
        let in_fields: f32 =
            holder.in_fields.iter().zip(weights).map(|(&count, weight)| f32::from(count) * weight).sum();
        let count = in_fields + f32::from(holder.in_triggers) * TRIGGER_WEIGHT;
        count / (count + SATURATION)
    }

    /// Inverse document frequency, scaled to 1 for a term that only one skill holds, whatever the pool's size.
    fn rarity(&self, holders: usize, usual_share: f32) -> f32 {
        let skills = self.pool.candidates.len() as f32 + IMAGINED_SKILLS + 1.0;
        (skills / (holders as f32 + IMAGINED_SKILLS * usual_share + 0.5)).ln() / (skills / 1.5).ln()
    }
}

/// Among the candidates that have the field, so that remote skills do not make every body look long.
fn mean_length(lengths: &[PerField<u16>], field: usize) -> f32 {
    let present = lengths.iter().map(|lengths| u64::from(lengths[field])).filter(|&length| length > 0);
    let (count, total) = present.fold((0u64, 0), |(count, total), length| (count + 1, total + length));
    total.max(1) as f32 / count.max(1) as f32
}
