//! What the index records about one document: its terms, and how often each field holds them.

use rustc_hash::FxHashMap;

use super::Document;
use super::terms::{Term, TermCache};
use super::words::{for_each_part, for_each_word, head, normalize};

/// Only this much of the name, the description and the body is indexed.
const MAX_FIELD_BYTES: [usize; FIELD_COUNT] = [256, 4 * 1024, 64 * 1024];

pub const FIELD_COUNT: usize = 3;
pub const NAME: usize = 0;
pub const DESCRIPTION: usize = 1;
pub const BODY: usize = 2;

/// The body counts that five bits stand for. Scores saturate, so large counts need not be exact.
const BODY_COUNTS: [u8; 32] = [
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 18, 20, 23, 26, 30, 35, 40, 47, 55, 65, 80, 100, 130,
    180, 255,
];

/// How often a term occurs in each field of a document, packed in a byte.
#[derive(Clone, Copy)]
pub struct Counts(pub u8);

impl Counts {
    fn pack([name, description, body]: [u8; FIELD_COUNT]) -> Self {
        let body_step = BODY_COUNTS.partition_point(|&count| count <= body) as u8 - 1;
        Self(name.min(1) << 7 | description.min(3) << 5 | body_step)
    }

    pub fn unpack(self) -> [u8; FIELD_COUNT] {
        [self.0 >> 7, self.0 >> 5 & 3, BODY_COUNTS[usize::from(self.0 & 31)]]
    }
}

pub struct Analysis {
    /// The number of stems in each field.
    pub lengths: [u16; FIELD_COUNT],
    pub terms: Vec<(Term, Counts)>,
}

pub fn analyze(document: Document, cache: &mut TermCache) -> Analysis {
    let mut counts = FxHashMap::<Term, [u8; FIELD_COUNT]>::default();
    let mut lengths = [0u16; FIELD_COUNT];
    for (field, text) in [document.name, document.description, document.body.unwrap_or("")].into_iter().enumerate() {
        let mut count = |term| {
            let count = &mut counts.entry(term).or_default()[field];
            *count = count.saturating_add(1);
        };
        let text = normalize(head(text, MAX_FIELD_BYTES[field]));
        let mut previous: Option<Term> = None;
        for_each_word(&text, |word| {
            let word = &text[word.range];
            let mut parts = 0;
            for_each_part(word, |part| {
                parts += 1;
                let Some(term) = cache.term_of(part) else { return };
                count(term);
                lengths[field] = lengths[field].saturating_add(1);
                if let Some(previous) = previous.replace(term).filter(|_| field != BODY) {
                    count(previous.followed_by(term));
                }
            });
            if let Some(whole) = (parts > 1).then(|| cache.term_of(word)).flatten() {
                count(whole);
            }
        });
    }
    Analysis { lengths, terms: counts.into_iter().map(|(term, counts)| (term, Counts::pack(counts))).collect() }
}
