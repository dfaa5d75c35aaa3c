//! Keeps documents in segments, and merges those as documents come and go.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::analysis::analyze;
use super::query::Query;
use super::score::Scorer;
use super::segment::{MAX_LOAD, Segment};
use super::terms::TermCache;
use super::{Candidate, Document, DocumentId, Ranking, gate};

/// Segments whose load is in one range are merged once they add up to its end. A posting is thus copied about twice.
const TIERS: [(Range<usize>, usize); 2] = [(0..16, 16), (16..MAX_LOAD / 2, MAX_LOAD)];

/// A search index that is updated one document at a time.
#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    /// In no particular order.
    segments: Vec<Segment>,
    next_id: u32,
    #[serde(skip)]
    cache: TermCache,
}

impl Index {
    pub fn insert(&mut self, document: Document) -> DocumentId {
        let id = DocumentId(self.next_id);
        self.next_id = self.next_id.wrapping_add(1);
        self.segments.push(Segment::of_one(id, analyze(document, &mut self.cache)));
        self.merge_full_tiers();
        id
    }

    /// Does nothing for a document that is not in the index.
    pub fn remove(&mut self, document: DocumentId) {
        let Some(holder) = self.segments.iter_mut().position(|segment| segment.remove(document)) else { return };
        if self.segments[holder].is_mostly_removed() {
            let segment = self.segments.swap_remove(holder);
            if segment.live_load() > 0 {
                self.segments.push(Segment::merge(vec![segment]));
            }
        }
    }

    /// Ranks the pool. Documents outside it have no effect on the result.
    pub fn search(&self, message: &str, pool: &[Candidate]) -> Ranking {
        gate::judge(&Scorer::new(&self.segments, pool, Query::new(message)))
    }

    /// The message's own words that the candidate at `position` matched, weightiest first.
    pub fn matched_words(&self, message: &str, pool: &[Candidate], position: usize) -> Vec<String> {
        Scorer::new(&self.segments, pool, Query::new(message)).matched_words(position)
    }

    fn merge_full_tiers(&mut self) {
        for (loads, merge_at) in TIERS {
            let tier_load: usize =
                self.segments.iter().map(Segment::live_load).filter(|load| loads.contains(load)).sum();
            if tier_load < merge_at {
                continue;
            }
            let mut room = MAX_LOAD;
            let chosen = self.segments.extract_if(.., |segment| {
                let load = segment.live_load();
                let is_chosen = loads.contains(&load) && load <= room;
                if is_chosen {
                    room -= load;
                }
                is_chosen
            });
            let merged = Segment::merge(chosen.collect());
            self.segments.push(merged);
        }
    }
}
