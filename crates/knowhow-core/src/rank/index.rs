//! Keeps documents in segments, merges them as they come and go, and saves them as a snapshot.

use std::ops::Range;
use std::sync::Arc;

use super::analysis::analyze;
use super::query::Query;
use super::score::Scorer;
use super::segment::{Header, MAX_LOAD, Segment};
use super::terms::TermCache;
use super::{Candidate, Document, DocumentId, Ranking, gate};

/// Segments whose load is in one range are merged once they add up to its end. A posting is thus copied about twice.
const TIERS: [(Range<usize>, usize); 2] = [(0..16, 16), (16..MAX_LOAD / 2, MAX_LOAD)];

/// A search index that is updated one document at a time.
#[derive(Default)]
pub struct Index {
    /// In no particular order.
    segments: Vec<Segment>,
    next_id: u32,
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

    /// Appends a snapshot to `out`.
    pub fn write(&self, out: &mut Vec<u8>) {
        let headers: Vec<&Header> = self.segments.iter().map(Segment::header).collect();
        // Plain data always serializes; were it not to, `from_bytes` would refuse the result.
        let preamble = postcard::to_allocvec(&(self.next_id, headers)).unwrap_or_default();
        // WASM memory never shrinks, so the buffer must not grow by doubling.
        out.reserve_exact(preamble.len() + self.segments.iter().map(|segment| segment.bytes().len()).sum::<usize>());
        out.extend(preamble);
        for segment in &self.segments {
            out.extend_from_slice(segment.bytes());
        }
    }

    /// Takes over the snapshot in `bytes[start..]`, without copying or decoding its postings.
    ///
    /// Damage gives `None` or wrong rankings, never a panic; a checksum is the caller's job.
    pub fn from_bytes(bytes: &Arc<Vec<u8>>, start: usize) -> Option<Self> {
        let ((next_id, headers), rest): ((u32, Vec<Header>), _) =
            postcard::take_from_bytes(bytes.get(start..)?).ok()?;
        let mut at = bytes.len() - rest.len();
        let segments = headers.into_iter().map(|header| Segment::adopt(header, bytes, &mut at));
        let segments = segments.collect::<Option<_>>()?;
        (at == bytes.len()).then(|| Self { segments, next_id, cache: TermCache::default() })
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
