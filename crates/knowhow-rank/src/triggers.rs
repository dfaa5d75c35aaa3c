//! Trigger phrases: what people type when they want a skill. They are analysed once, and compared with each message.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::lexicon::is_filler;
use super::terms::{Term, TermCache};
use super::words::{Script, for_each_word, normalize};

/// Only so many phrases of one list are read.
pub const MAX_TRIGGERS: usize = 64;
/// A longer phrase is skipped.
pub const MAX_PHRASE_BYTES: usize = 256;

const QUOTATION_MARKS: [(char, char); 5] = [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’'), ('「', '」')];

/// A list of trigger phrases, in the form in which it is searched.
///
/// All phrases share three allocations, so that a library's triggers load quickly from a cache.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Triggers {
    /// The phrases as written, one on each line.
    text: String,
    /// The terms of one phrase after another.
    terms: Vec<Term>,
    outlines: Vec<Outline>,
}

/// Equal for two phrases that a message cannot tell apart, such as "rotate the keys" and "Rotating keys".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PhraseKey(u64);

/// What is kept of one phrase besides its text and its terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Outline {
    /// A hash of all of the phrase's words, stop words included.
    wording: Wording,
    term_count: u8,
}

/// One phrase of a list of [`Triggers`].
pub(crate) struct Phrase<'a> {
    list: &'a Triggers,
    number: usize,
    pub wording: Wording,
    pub terms: &'a [Term],
}

impl Triggers {
    /// Analyses a list of phrases. Those that are too long or have no word are left out.
    pub fn new(phrases: &[impl AsRef<str>]) -> Self {
        Self::with_cache(phrases, &mut TermCache::default())
    }

    pub(crate) fn with_cache(phrases: &[impl AsRef<str>], cache: &mut TermCache) -> Self {
        let mut triggers = Self::default();
        let phrases = phrases.iter().map(AsRef::as_ref).filter(|phrase| phrase.len() <= MAX_PHRASE_BYTES);
        for phrase in phrases.take(MAX_TRIGGERS) {
            let words = read_words(&normalize(phrase), cache);
            if words.is_empty() {
                continue;
            }
            let known_terms = triggers.terms.len();
            triggers.terms.extend(words.iter().filter_map(|word| word.term).take(usize::from(u8::MAX)));
            triggers
                .outlines
                .push(Outline { wording: Wording::of(&words), term_count: (triggers.terms.len() - known_terms) as u8 });
            triggers.text.push_str(&phrase.trim().trim_end_matches([',', '.']).replace(['\n', '\r'], " "));
            triggers.text.push('\n');
        }
        triggers
    }

    /// The phrases that a description quotes, as in: Use when the user says "ship it".
    pub(crate) fn quoted_in(description: &str, cache: &mut TermCache) -> Self {
        Self::with_cache(&quotations(description), cache)
    }

    /// The phrases as they were written.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.text.lines()
    }

    /// The key of each phrase.
    pub fn keys(&self) -> impl Iterator<Item = PhraseKey> {
        // A message holds a phrase of two terms or more whatever stop words stand between them.
        self.phrases().map(|phrase| match phrase.terms {
            [] | [_] => PhraseKey(phrase.wording.0),
            terms => PhraseKey(terms.iter().fold(0, |hash, term| xxh3_64_with_seed(&term.0.to_le_bytes(), hash))),
        })
    }

    /// The terms of all the phrases.
    pub(crate) fn terms(&self) -> &[Term] {
        &self.terms
    }

    pub(crate) fn phrases(&self) -> impl Iterator<Item = Phrase<'_>> {
        let mut rest = self.terms.as_slice();
        self.outlines.iter().enumerate().map_while(move |(number, outline)| {
            let (terms, later) = rest.split_at_checked(usize::from(outline.term_count))?;
            rest = later;
            Some(Phrase { list: self, number, wording: outline.wording, terms })
        })
    }
}

impl<'a> Phrase<'a> {
    pub fn text(&self) -> Option<&'a str> {
        self.list.texts().nth(self.number)
    }
}

fn quotations(text: &str) -> Vec<&str> {
    let mut quotations = Vec::new();
    let mut end = 0;
    // An apostrophe touches a letter on its outer side. A quotation mark does not.
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    for (at, character) in text.char_indices() {
        let Some(&(_, closing)) = QUOTATION_MARKS.iter().find(|(opening, _)| *opening == character) else { continue };
        if at < end || text[..at].ends_with(is_letter) {
            continue;
        }
        let start = at + character.len_utf8();
        let mut closings = text[start..].match_indices(closing).map(|(length, _)| start + length);
        if let Some(close) = closings.find(|close| !text[close + closing.len_utf8()..].starts_with(is_letter)) {
            quotations.push(&text[start..close]);
            end = close + closing.len_utf8();
        }
    }
    quotations
}

/// A hash of a run of words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Wording(u64);

impl Wording {
    pub fn of(words: &[PhraseWord]) -> Self {
        words.iter().fold(Self::default(), Self::followed_by)
    }

    pub fn followed_by(self, word: &PhraseWord) -> Self {
        Self(xxh3_64_with_seed(&word.spelling.0.to_le_bytes(), self.0))
    }
}

/// A word of a phrase, or of a request in which phrases are looked for.
pub(crate) struct PhraseWord {
    pub range: Range<usize>,
    /// The same as `term`, but stop words have one too.
    spelling: Term,
    pub term: Option<Term>,
}

/// The words of normalized text, without those such as "the" and "please" that change no phrase.
pub(crate) fn read_words(text: &str, cache: &mut TermCache) -> Vec<PhraseWord> {
    let mut words = Vec::new();
    for_each_word(text, |word| {
        let written = &text[word.range.clone()];
        let (spelling, term) = match cache.term_of(written) {
            Some(term) => (term, Some(term).filter(|_| word.script != Script::Hiragana)),
            None if is_filler(&written.to_lowercase()) => return,
            None => (Term::of_stem(&written.to_lowercase()), None),
        };
        words.push(PhraseWord { range: word.range, spelling, term });
    });
    words
}
