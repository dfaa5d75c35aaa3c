//! Gathers what the index holds about one message, for only the candidates. Each is known by its position.

use rustc_hash::FxHashMap;

use super::counts::{BODY, Counts, DESCRIPTION, NAME, PerField};
use super::document::Candidate;
use super::pair_filter;
use super::query::Query;
use super::segment::{MAX_LOAD, Member, Segment, View};
use super::triggers::{Phrase, Triggers};

/// The candidates of one search, and which of them hold each term and pair of the query.
pub struct Pool<'a> {
    pub candidates: &'a [Candidate<'a>],
    /// By position. `None` for a candidate that is not in the index.
    pub members: Vec<Option<&'a Member>>,
    /// For each term of the query, the candidates that hold it, in no particular order.
    pub terms: Vec<Vec<Holder>>,
    /// For each pair of the query, the candidates that hold it.
    pub pairs: Vec<Vec<Holder>>,
    /// By position: whether one of the candidate's triggers has a term of the query.
    pub has_trigger_term: Vec<bool>,
}

/// A candidate that holds a term or a pair, and how often.
#[derive(Clone, Copy)]
pub struct Holder {
    pub position: usize,
    pub in_fields: PerField<u8>,
    pub in_triggers: u8,
}

/// A member of a segment that is a candidate, with its position.
type Slot<'a> = Option<(usize, &'a Member)>;

/// A pair of the query: where its terms stand in the query, and its key in each field.
struct PairLookup {
    terms: [usize; 2],
    keys: PerField<u64>,
}

impl<'a> Pool<'a> {
    pub fn new(segments: &'a [Segment], candidates: &'a [Candidate<'a>], query: &Query) -> Self {
        let positions: FxHashMap<_, usize> = candidates.iter().map(|candidate| candidate.document).zip(0..).collect();
        let lookups = query.pairs.keys().map(|&pair| PairLookup {
            terms: pair.terms().map(|term| query.terms.get_index_of(&term).expect("a pair's terms are in the query")),
            keys: [NAME, DESCRIPTION, BODY].map(|field| pair_filter::key(field, pair)),
        });
        let lookups: Vec<PairLookup> = lookups.collect();
        let mut pool = Self {
            candidates,
            members: vec![None; candidates.len()],
            terms: vec![Vec::new(); query.terms.len()],
            pairs: vec![Vec::new(); query.pairs.len()],
            has_trigger_term: vec![false; candidates.len()],
        };
        for segment in segments {
            let slots = segment.members().iter().map(|member| {
                let member = member.as_ref()?;
                Some((*positions.get(&member.id)?, member))
            });
            let slots: Vec<Slot> = slots.collect();
            for &(position, member) in slots.iter().flatten() {
                pool.members[position] = Some(member);
            }
            if slots.iter().any(Option::is_some) {
                pool.gather_postings(&segment.view(), &slots, query, &lookups);
            }
        }
        pool.gather_triggers(query);
        pool
    }

    /// The number of stems in each field of a candidate.
    pub fn lengths(&self, position: usize) -> PerField<u16> {
        self.members[position].map_or([0; 3], |member| member.lengths)
    }

    /// A candidate's trigger phrases: its document's own, and those that the caller added.
    pub fn triggers(&self, position: usize) -> impl Iterator<Item = Phrase<'a>> + use<'a> {
        self.trigger_lists(position).flat_map(Triggers::phrases)
    }

    fn trigger_lists(&self, position: usize) -> impl Iterator<Item = &'a Triggers> + use<'a> {
        let own = self.members[position].map(|member| &member.triggers);
        own.into_iter().chain(self.candidates[position].triggers.iter().map(AsRef::as_ref))
    }

    /// The phrases that a candidate's description quotes.
    pub fn quotations(&self, position: usize) -> impl Iterator<Item = Phrase<'a>> + use<'a> {
        self.members[position].into_iter().flat_map(|member| member.quotations.phrases())
    }

    /// Whether two candidates are described in nearly the same words.
    pub fn are_twins(&self, one: usize, other: usize) -> bool {
        match (self.members[one], self.members[other]) {
            (Some(one), Some(other)) => one.fingerprint.is_near(other.fingerprint),
            _ => false,
        }
    }

    fn gather_postings(&mut self, view: &View, slots: &[Slot], query: &Query, lookups: &[PairLookup]) {
        let candidate_at = |slot: u8| slots.get(usize::from(slot)).copied().flatten();
        let postings: Vec<_> = query.terms.keys().map(|&term| view.postings(term)).collect();
        let mut counts_by_slot = vec![[Counts::NONE; MAX_LOAD]; postings.len()];
        for ((holders, postings), by_slot) in self.terms.iter_mut().zip(&postings).zip(&mut counts_by_slot) {
            for (slot, counts) in postings.clone() {
                if let Some((position, _)) = candidate_at(slot) {
                    holders.push(Holder { position, in_fields: counts.unpack(), in_triggers: 0 });
                }
                by_slot[usize::from(slot)] = counts;
            }
        }
        for (holders, &PairLookup { terms: [one, other], keys }) in self.pairs.iter_mut().zip(lookups) {
            let is_in_order = postings[one].len() <= postings[other].len();
            let (rarer, commoner) = if is_in_order { (one, other) } else { (other, one) };
            for (slot, counts) in postings[rarer].clone() {
                let others = counts_by_slot[commoner][usize::from(slot)];
                let Some((position, member)) = candidate_at(slot).filter(|_| others != Counts::NONE) else { continue };
                let filter = view.filter_of(member);
                let holds =
                    |field| counts.has(field) && others.has(field) && pair_filter::contains(filter, keys[field]);
                let in_fields = [NAME, DESCRIPTION, BODY].map(|field| u8::from(holds(field)));
                if in_fields != [0; 3] {
                    holders.push(Holder { position, in_fields, in_triggers: 0 });
                }
            }
        }
    }

    /// Triggers are few words, so they are read through instead of being looked up.
    fn gather_triggers(&mut self, query: &Query) {
        let mut positions_by_term = vec![Vec::new(); query.terms.len()];
        for position in 0..self.candidates.len() {
            for list in self.trigger_lists(position) {
                for &term in list.terms() {
                    if let Some(at) = query.place_of(term) {
                        positions_by_term[at].push(position);
                        self.has_trigger_term[position] = true;
                    }
                }
            }
        }
        for (holders, positions) in self.terms.iter_mut().zip(positions_by_term) {
            if positions.is_empty() {
                continue;
            }
            let places: FxHashMap<usize, usize> = holders.iter().map(|holder| holder.position).zip(0..).collect();
            for repeats in positions.chunk_by(|one, other| one == other) {
                let in_triggers = u8::try_from(repeats.len()).unwrap_or(u8::MAX);
                match places.get(&repeats[0]) {
                    Some(&place) => holders[place].in_triggers = in_triggers,
                    None => holders.push(Holder { position: repeats[0], in_fields: [0; 3], in_triggers }),
                }
            }
        }
    }
}
