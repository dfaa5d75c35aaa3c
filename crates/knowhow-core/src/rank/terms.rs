//! Turns a word into the term under which all its spellings are indexed.

use frostem::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

const MAX_CACHED_WORDS: usize = 14_000;

const STOP_WORDS: &str = "a about also am an and any are as at be been but by can could d did do does for from had has \
    have he her here his how i if in into is it its just ll m me my no not of on or our please re s she should so some \
    t than that the their them then there these they this those to us ve was we were what when where which who why \
    will with would you your";

/// The hash of a stem, or of two adjacent stems. The index keeps no text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub u32);

impl Term {
    /// `None` for a stop word.
    pub fn of(word: &str) -> Option<Self> {
        let folded = fold(word);
        if folded.is_empty() || STOP_WORDS.split(' ').any(|stop| stop == folded) {
            return None;
        }
        Some(Self(xxh3_64(Stemmer::new(Algorithm::English).stem(&folded).as_bytes()) as u32))
    }

    pub fn followed_by(self, next: Self) -> Self {
        Self(xxh3_64(&(u64::from(self.0) << 32 | u64::from(next.0)).to_le_bytes()) as u32)
    }
}

/// Remembers recent words, since stemming costs far more than a look-up.
#[derive(Default)]
pub struct TermCache(FxHashMap<u64, Option<Term>>);

impl TermCache {
    pub fn term_of(&mut self, word: &str) -> Option<Term> {
        if self.0.len() >= MAX_CACHED_WORDS {
            self.0.clear();
        }
        *self.0.entry(xxh3_64(word.as_bytes())).or_insert_with(|| Term::of(word))
    }
}

/// Drops case, accents and underscores.
fn fold(word: &str) -> String {
    let is_kept = |character: &char| !matches!(character, '_' | '\u{300}'..='\u{36f}');
    word.nfd().flat_map(char::to_lowercase).filter(is_kept).collect()
}
