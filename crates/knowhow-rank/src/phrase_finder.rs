//! Finds trigger phrases in a request.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::lexicon::is_polite_opening;
use super::terms::{Term, TermCache};
use super::triggers::{MAX_PHRASE_BYTES, Phrase, Wording, read_words};

/// A longer phrase is found only by its terms.
const MAX_PHRASE_WORDS: usize = 16;

/// The runs of words in a request, in which trigger phrases are looked up.
#[derive(Default)]
pub struct PhraseFinder {
    /// Where each run first stands.
    runs: FxHashMap<Wording, Range<usize>>,
    /// The terms of each stretch that a phrase may lie in, with where they stand.
    stretches: Vec<Vec<(Term, Range<usize>)>>,
    /// Where the first word stands that is not part of "ok, can you".
    opening: Option<usize>,
    /// Where the last word ends.
    end: usize,
    /// The whole request and where its words stand, even those that it seems to rule out.
    whole: Option<(Wording, Range<usize>)>,
}

/// A place where a request holds a phrase.
pub struct Occurrence {
    pub place: Range<usize>,
    /// The share of the request's terms that the phrase makes up.
    pub share: f32,
    /// The phrase is one word in mid-sentence: "did I commit a key", and not "commit the staged files".
    pub is_stray_word: bool,
}

impl PhraseFinder {
    /// A finder for the normalized `request`, to which its stretches are then added.
    pub fn new(request: &str, cache: &mut TermCache) -> Self {
        let words = if request.len() <= MAX_PHRASE_BYTES { read_words(request, cache) } else { Vec::new() };
        let ends = words.first().zip(words.last());
        let whole = ends.map(|(first, last)| (Wording::of(&words), first.range.start..last.range.end));
        Self { whole, ..Self::default() }
    }

    /// The occurrence of a phrase that is the whole request. This finds "no tests found" too, which rules nothing out.
    pub fn find_whole(&self, phrase: &Phrase) -> Option<Occurrence> {
        let (_, place) = self.whole.as_ref().filter(|(wording, _)| *wording == phrase.wording)?;
        Some(Occurrence { place: place.clone(), share: 1.0, is_stray_word: false })
    }

    /// Adds a stretch of the normalized `text`. No phrase is found across two stretches.
    pub fn add(&mut self, text: &str, stretch: Range<usize>, cache: &mut TermCache) {
        let mut words = read_words(&text[stretch.clone()], cache);
        for word in &mut words {
            word.range = stretch.start + word.range.start..stretch.start + word.range.end;
        }
        for (start, first) in words.iter().enumerate() {
            let mut wording = Wording::default();
            for last in words[start..].iter().take(MAX_PHRASE_WORDS) {
                wording = wording.followed_by(last);
                self.runs.entry(wording).or_insert(first.range.start..last.range.end);
            }
            if self.opening.is_none() && !is_polite_opening(&text[first.range.clone()].to_lowercase()) {
                self.opening = Some(first.range.start);
            }
            self.end = first.range.end;
        }
        self.stretches.push(words.into_iter().filter_map(|word| Some((word.term?, word.range))).collect());
    }

    /// Whether no word but "ok, can you" stands before `offset`.
    pub fn is_opening(&self, offset: usize) -> bool {
        self.opening.is_none_or(|opening| offset <= opening)
    }

    /// Where the request holds `phrase`: word for word, or with other stop words between its terms.
    /// A phrase of stop words alone must be the whole request.
    pub fn find(&self, phrase: &Phrase) -> Option<Occurrence> {
        let place = self.runs.get(&phrase.wording).cloned().or_else(|| self.find_terms(phrase.terms))?;
        let opens_request = self.is_opening(place.start);
        if phrase.terms.is_empty() && !(opens_request && place.end == self.end) {
            return None;
        }
        let terms = self.stretches.iter().flatten();
        let said = terms.filter(|(_, word)| self.opening.is_some_and(|opening| word.start >= opening)).count();
        let share = phrase.terms.len().max(1) as f32 / said.max(1) as f32;
        let is_one_word = self.stretches.iter().flatten().any(|(_, word)| *word == place);
        Some(Occurrence { place, share, is_stray_word: is_one_word && !opens_request })
    }

    fn find_terms(&self, terms: &[Term]) -> Option<Range<usize>> {
        if terms.len() < 2 {
            return None;
        }
        let mut windows = self.stretches.iter().flat_map(|stretch| stretch.windows(terms.len()));
        let found = windows.find(|window| window.iter().map(|(term, _)| term).eq(terms))?;
        Some(found.first()?.1.start..found.last()?.1.end)
    }
}
