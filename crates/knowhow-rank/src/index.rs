//! Keeps documents in segments, and merges those as documents come and go.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::analysis::analyze;
use super::document::{Candidate, Document, DocumentId};
use super::gate::judge;
use super::pool::Pool;
use super::query::Query;
use super::ranking::Ranking;
use super::score::score;
use super::segment::{MAX_LOAD, Segment};
use super::terms::TermCache;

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

    /// Ranks the candidates. Other documents have no effect on the result.
    pub fn search(&self, message: &str, candidates: &[Candidate]) -> Ranking {
        let query = Query::new(message);
        let pool = Pool::new(&self.segments, candidates, &query);
        let (matches, evidence) = score(&pool, &query);
        judge(&pool, &query, matches, evidence)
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
