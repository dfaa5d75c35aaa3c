//! Turns a word into the term under which all its spellings are indexed.

use std::sync::LazyLock;

use frostem::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use super::lexicon::{common_stems, is_stop_word, spelled_out};

/// Just under a size at which the table would double, which keeps it to about half a megabyte.
const MAX_CACHED_WORDS: usize = 28_000;

/// A stem this short, such as `aes`, keeps all of its letters.
const MAX_ACRONYM_BYTES: usize = 3;

/// The share of skills that are taken to hold a stem that is not listed as common.
const RARE_SHARE: f32 = 0.02;

static COMMON_TERMS: LazyLock<FxHashMap<Term, f32>> =
    LazyLock::new(|| common_stems().map(|(stem, share)| (Term::of_stem(&without_umlaut_e(stem)), share)).collect());

/// The hash of a stem. The index keeps no text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Term(pub u32);

impl Term {
    /// `None` for a stop word.
    pub fn of(word: &str) -> Option<Self> {
        let folded = fold(word);
        if folded.is_empty() || is_stop_word(&folded) {
            return None;
        }
        Some(Self::of_stem(&without_umlaut_e(&Stemmer::new(Algorithm::English).stem(spelled_out(&folded)))))
    }

    pub fn of_stem(stem: &str) -> Self {
        Self(xxh3_64(stem.as_bytes()) as u32)
    }

    /// The share of all skills, anywhere, that can be expected to hold this term.
    pub fn usual_share(self) -> f32 {
        COMMON_TERMS.get(&self).copied().unwrap_or(RARE_SHARE)
    }

    pub fn is_common(self) -> bool {
        COMMON_TERMS.contains_key(&self)
    }
}

/// Two terms that stand side by side, stop words aside. Their order is dropped: a test of login is a login test.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pair([Term; 2]);

impl Pair {
    pub fn of(one: Term, other: Term) -> Self {
        Self([one.min(other), one.max(other)])
    }

    pub fn terms(self) -> [Term; 2] {
        self.0
    }
}

/// A cache of the terms of recent words, since stemming costs far more than a look-up.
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

/// German `ü` is typed as `ue` or as `u`, so both become `u`, and likewise `ae` and `oe`. Few English stems merge by this.
fn without_umlaut_e(stem: &str) -> String {
    let mut plain = String::with_capacity(stem.len());
    for character in stem.chars() {
        let follows_umlaut =
            plain.strip_suffix(['a', 'o', 'u']).is_some_and(|before| !before.ends_with(['a', 'e', 'q']));
        if character != 'e' || !follows_umlaut || stem.len() <= MAX_ACRONYM_BYTES {
            plain.push(character);
        }
    }
    plain
}

/// Drops case, accents and underscores.
fn fold(word: &str) -> String {
    if !word.is_ascii() {
        return fold_accented(word);
    }
    let mut folded = word.to_ascii_lowercase();
    folded.retain(|character| character != '_');
    folded
}

fn fold_accented(word: &str) -> String {
    let mut folded = String::new();
    for character in word.nfd().flat_map(char::to_lowercase) {
        match character {
            '_' | '\u{300}'..='\u{36f}' => {}
            // Unicode does not take these letters apart, but people type them without their marks all the same.
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            other => folded.push(other),
        }
    }
    folded.nfc().collect()
}
