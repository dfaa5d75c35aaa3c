//! What the index holds about one message, for only the candidates, each known by its position.

use rustc_hash::FxHashMap;

use super::counts::{BODY, Counts, DESCRIPTION, NAME, PerField};
use super::query::Query;
use super::segment::{MAX_LOAD, Member, Segment, View};
use super::{Candidate, pair_filter};

pub struct Pool {
    /// By position. Zero for a candidate that is not in the index.
    pub lengths: Vec<PerField<u16>>,
    /// One for each term of the query.
    pub columns: Vec<Column>,
    /// One for each pair of the query.
    pub pairs: Vec<PairColumn>,
}

/// The candidates that hold one term, and how often, in no particular order.
pub type Column = Vec<(u32, Counts)>;

pub struct PairColumn {
    /// Where its terms stand in the query.
    terms: [usize; 2],
    keys: PerField<u64>,
    /// The candidates that hold it, and in which fields, in no particular order.
    pub holders: Vec<(u32, PerField<bool>)>,
}

/// A member of a segment that is a candidate, with its position.
type Slot<'a> = Option<(u32, &'a Member)>;

impl Pool {
    pub fn new(segments: &[Segment], candidates: &[Candidate], query: &Query) -> Self {
        let positions: FxHashMap<_, u32> = candidates.iter().map(|candidate| candidate.document).zip(0..).collect();
        let pairs = query.pairs.keys().map(|&pair| PairColumn {
            terms: pair.terms().map(|term| query.terms.get_index_of(&term).unwrap_or_default()),
            keys: [NAME, DESCRIPTION, BODY].map(|field| pair_filter::key(field, pair)),
            holders: Vec::new(),
        });
        let mut pool = Self {
            lengths: vec![[0; 3]; candidates.len()],
            columns: vec![Column::new(); query.terms.len()],
            pairs: pairs.collect(),
        };
        for segment in segments {
            let slots = segment.members().iter().map(|member| {
                let member = member.as_ref()?;
                let position = *positions.get(&member.id)?;
                pool.lengths[position as usize] = member.lengths;
                Some((position, member))
            });
            let slots: Vec<Slot> = slots.collect();
            if !query.terms.is_empty() && slots.iter().any(Option::is_some) {
                pool.gather(&segment.view(), &slots, query);
            }
        }
        pool
    }

    fn gather(&mut self, view: &View, slots: &[Slot], query: &Query) {
        let candidate_at = |slot: u8| slots.get(usize::from(slot)).copied().flatten();
        let postings: Vec<_> = query.terms.keys().map(|&term| view.postings(term)).collect();
        let mut counts_by_slot = vec![[Counts::NONE; MAX_LOAD]; postings.len()];
        for ((column, postings), by_slot) in self.columns.iter_mut().zip(&postings).zip(&mut counts_by_slot) {
            for (slot, counts) in postings.clone() {
                column.extend(candidate_at(slot).map(|(position, _)| (position, counts)));
                by_slot[usize::from(slot)] = counts;
            }
        }
        for PairColumn { terms: [one, other], keys, holders } in &mut self.pairs {
            let is_in_order = postings[*one].len() <= postings[*other].len();
            let (rarer, commoner) = if is_in_order { (*one, *other) } else { (*other, *one) };
            for (slot, counts) in postings[rarer].clone() {
                let others = counts_by_slot[commoner][usize::from(slot)];
                let Some((position, member)) = candidate_at(slot).filter(|_| others != Counts::NONE) else { continue };
                let filter = view.filter_of(member);
                let holds =
                    |field| counts.has(field) && others.has(field) && pair_filter::contains(filter, keys[field]);
                let fields = [holds(NAME), holds(DESCRIPTION), holds(BODY)];
                if fields != [false; 3] {
                    holders.push((position, fields));
                }
            }
        }
    }
}
