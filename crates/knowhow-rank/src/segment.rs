//! An immutable inverted index of up to 256 documents, searched in the form in which it is stored.
//!
//! Its bytes are a dictionary sorted by term, the postings, and each document's pair filter. A dictionary entry is a
//! term and the number of postings up to the end of its own, both as little-endian `u32`. A posting is a document's
//! slot and its [`Counts`].

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::analysis::Analysis;
use super::counts::{Counts, PerField};
use super::document::DocumentId;
use super::fingerprint::Fingerprint;
use super::terms::Term;
use super::triggers::Triggers;

/// A slot is one byte.
pub const MAX_LOAD: usize = 256;
/// A document weighs one unit of load for each so many terms, which bounds the time and memory of a merge.
const TERMS_PER_LOAD: usize = 2048;

type Entry = [u8; 8];
type Posting = [u8; 2];

/// A document in a segment, with what is known about it besides its terms.
#[derive(Clone, Serialize, Deserialize)]
pub struct Member {
    pub id: DocumentId,
    pub lengths: PerField<u16>,
    pub fingerprint: Fingerprint,
    pub triggers: Triggers,
    /// The phrases that its description quotes.
    pub quotations: Triggers,
    load: u8,
    /// Within the segment's filters.
    filter: Range<usize>,
}

/// The index of a group of documents.
#[derive(Serialize, Deserialize)]
pub struct Segment {
    /// By slot. A removed document leaves `None`, and its postings stay until the next merge.
    members: Vec<Option<Member>>,
    live_load: usize,
    dictionary_bytes: usize,
    postings_bytes: usize,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

/// A segment's bytes, split into their three parts.
pub struct View<'a> {
    entries: &'a [Entry],
    postings: &'a [Posting],
    filters: &'a [u8],
}

impl Segment {
    pub fn of_one(id: DocumentId, analysis: Analysis) -> Self {
        let load = (analysis.terms.len() / TERMS_PER_LOAD + 1) as u8;
        let rows = analysis.terms.iter().map(|&(term, counts)| row(term, [0, counts.0])).collect();
        let Analysis { lengths, fingerprint, triggers, quotations, pair_filter, .. } = analysis;
        let member = Member { id, lengths, fingerprint, triggers, quotations, load, filter: 0..pair_filter.len() };
        Self::build(vec![Some(member)], rows, &pair_filter)
    }

    /// Joins segments whose live loads add up to [`MAX_LOAD`] at most, and drops their removed documents.
    pub fn merge(segments: Vec<Self>) -> Self {
        let mut members = Vec::new();
        let mut filters = Vec::new();
        let postings = segments.iter().map(|segment| segment.postings_bytes / size_of::<Posting>());
        let mut rows = Vec::with_capacity(postings.sum());
        for segment in segments {
            let view = segment.view();
            let mut new_slots = [None; MAX_LOAD];
            for (new_slot, member) in new_slots.iter_mut().zip(segment.members()) {
                let Some(member) = member else { continue };
                let filter_start = filters.len();
                filters.extend_from_slice(view.filter_of(member));
                *new_slot = Some(members.len() as u8);
                members.push(Some(Member { filter: filter_start..filters.len(), ..member.clone() }));
            }
            for (index, entry) in view.entries.iter().enumerate() {
                for &[slot, counts] in view.postings_at(index) {
                    rows.extend(new_slots[usize::from(slot)].map(|slot| row(entry_term(entry), [slot, counts])));
                }
            }
        }
        Self::build(members, rows, &filters)
    }

    pub fn view(&self) -> View<'_> {
        let (dictionary, rest) = self.bytes.split_at_checked(self.dictionary_bytes).unwrap_or_default();
        let (postings, filters) = rest.split_at_checked(self.postings_bytes).unwrap_or_default();
        View { entries: dictionary.as_chunks().0, postings: postings.as_chunks().0, filters }
    }

    pub fn members(&self) -> &[Option<Member>] {
        &self.members
    }

    pub fn live_load(&self) -> usize {
        self.live_load
    }

    pub fn is_mostly_removed(&self) -> bool {
        self.members().iter().flatten().count() * 2 < self.members().len()
    }

    /// Returns whether the document was here.
    pub fn remove(&mut self, id: DocumentId) -> bool {
        let removed = self.members.iter_mut().find_map(|slot| slot.take_if(|member| member.id == id));
        if removed.is_some() {
            self.live_load = live_load(self.members());
        }
        removed.is_some()
    }

    fn build(members: Vec<Option<Member>>, mut rows: Vec<u64>, filters: &[u8]) -> Self {
        rows.sort_unstable();
        let by_term = || rows.chunk_by(|left, right| left >> 32 == right >> 32);
        let dictionary_bytes = by_term().count() * size_of::<Entry>();
        let postings_bytes = rows.len() * size_of::<Posting>();
        let mut bytes = Vec::with_capacity(dictionary_bytes + postings_bytes + filters.len());
        let mut end = 0;
        for group in by_term() {
            end += group.len() as u64;
            bytes.extend((end << 32 | group[0] >> 32).to_le_bytes());
        }
        bytes.extend(rows.iter().flat_map(|&row| (row as u16).to_be_bytes()));
        bytes.extend_from_slice(filters);
        let live_load = live_load(&members);
        Self { members, live_load, dictionary_bytes, postings_bytes, bytes }
    }
}

impl<'a> View<'a> {
    /// The slots that hold `term`, removed documents included.
    pub fn postings(&self, term: Term) -> impl ExactSizeIterator<Item = (u8, Counts)> + Clone + use<'a> {
        let found = self.entries.binary_search_by_key(&term, entry_term);
        found.map_or(&[][..], |index| self.postings_at(index)).iter().map(|&[slot, counts]| (slot, Counts(counts)))
    }

    pub fn filter_of(&self, member: &Member) -> &'a [u8] {
        self.filters.get(member.filter.clone()).unwrap_or_default()
    }

    /// Empty where a damaged entry points outside the postings, or at more than a segment can hold.
    fn postings_at(&self, index: usize) -> &'a [Posting] {
        let start = index.checked_sub(1).map_or(0, |previous| entry_end(&self.entries[previous]));
        let postings = self.postings.get(start..entry_end(&self.entries[index]));
        postings.filter(|postings| postings.len() <= MAX_LOAD).unwrap_or_default()
    }
}

/// A posting with its term, as one number that sorts by term and then by slot.
fn row(term: Term, posting: Posting) -> u64 {
    u64::from(term.0) << 32 | u64::from(u16::from_be_bytes(posting))
}

fn entry_term(entry: &Entry) -> Term {
    Term(u64::from_le_bytes(*entry) as u32)
}

fn entry_end(entry: &Entry) -> usize {
    (u64::from_le_bytes(*entry) >> 32) as usize
}

fn live_load(members: &[Option<Member>]) -> usize {
    members.iter().flatten().map(|member| usize::from(member.load.max(1))).sum()
}
