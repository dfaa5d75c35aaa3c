//! The index as one search sees it: only the candidates, each known by its position.

use rustc_hash::FxHashMap;

use super::counts::{BODY, Counts, DESCRIPTION, NAME, PerField};
use super::segment::Segment;
use super::terms::{Pair, Term};
use super::{Candidate, pair_filter};

pub struct Pool<'a> {
    /// Each segment that holds a candidate, with the position of each of its slots.
    segments: Vec<(&'a Segment, Vec<Option<u32>>)>,
    /// By position. Zero for a candidate that is not in the index.
    pub lengths: Vec<PerField<u16>>,
    pair_filters: Vec<&'a [u8]>,
}

/// Where one term occurs in the pool.
#[derive(Default)]
pub struct Column {
    /// In no particular order.
    positions: Vec<u32>,
    /// By position; or empty, if the term is nowhere.
    counts: Vec<Counts>,
}

impl<'a> Pool<'a> {
    pub fn new(all_segments: &'a [Segment], candidates: &[Candidate]) -> Self {
        let positions: FxHashMap<_, u32> = candidates.iter().map(|candidate| candidate.document).zip(0..).collect();
        let mut lengths = vec![[0; 3]; candidates.len()];
        let mut pair_filters = vec![&[][..]; candidates.len()];
        let mut segments = Vec::new();
        for segment in all_segments {
            let slots = segment.members().iter().map(|member| {
                let member = member.as_ref()?;
                let position = *positions.get(&member.id)?;
                lengths[position as usize] = member.lengths;
                pair_filters[position as usize] = segment.filter_of(member);
                Some(position)
            });
            let slots: Vec<_> = slots.collect();
            if slots.iter().any(Option::is_some) {
                segments.push((segment, slots));
            }
        }
        Self { segments, lengths, pair_filters }
    }

    pub fn column(&self, term: Term) -> Column {
        let mut column = Column { positions: Vec::new(), counts: vec![Counts::NONE; self.lengths.len()] };
        for (segment, positions) in &self.segments {
            for (slot, counts) in segment.postings(term) {
                if let Some(&Some(position)) = positions.get(usize::from(slot)) {
                    column.positions.push(position);
                    column.counts[position as usize] = counts;
                }
            }
        }
        if column.positions.is_empty() { Column::default() } else { column }
    }

    /// The candidates that hold `pair`, and in which fields, given the columns of its two terms.
    pub fn pair_holders(&self, pair: Pair, mut columns: [&Column; 2]) -> Vec<(usize, PerField<bool>)> {
        columns.sort_by_key(|column| column.positions.len());
        let [rarer, commoner] = columns;
        let keys = [NAME, DESCRIPTION, BODY].map(|field| pair_filter::key(field, pair));
        let mut holders = Vec::new();
        for (position, counts) in rarer.holders() {
            let other = commoner.counts[position];
            if other == Counts::NONE {
                continue;
            }
            let filter = self.pair_filters[position];
            let holds = |field| counts.has(field) && other.has(field) && pair_filter::contains(filter, keys[field]);
            let fields = [holds(NAME), holds(DESCRIPTION), holds(BODY)];
            if fields != [false; 3] {
                holders.push((position, fields));
            }
        }
        holders
    }
}

impl Column {
    pub fn holders(&self) -> impl ExactSizeIterator<Item = (usize, Counts)> {
        self.positions.iter().map(|&position| (position as usize, self.counts[position as usize]))
    }
}
