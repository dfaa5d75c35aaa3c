//! Reduces a message to weighted terms and pairs. The request counts in full, and pasted material counts little.

use std::mem;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::fingerprint::Fingerprint;
use super::message::{ParsedMessage, Source, ruled_out};
use super::phrase_finder::PhraseFinder;
use super::terms::{Pair, Term, TermCache};
use super::tokenize::{Role, for_each_token};
use super::words::{Script, head, normalize, tail};

/// Only this much of each end of the request is read, and half as much of the pasted material.
const MAX_END_BYTES: usize = 2 * 1024;
/// A long request says what it wants at its ends, so a word this far from both has half the weight.
const HALF_WEIGHT_BYTES: f32 = 400.0;
/// In a request of at least so many lines, those after the first are details, or prose that was pasted.
const MIN_LINES_WITH_DETAILS: usize = 4;
const DETAIL_WEIGHT: f32 = 0.3;
const PASTED_WEIGHT: f32 = 0.1;
/// Longer pasted material weighs as much as this many bytes of it would.
const FULL_PASTE_BYTES: f32 = 300.0;

const PART_WEIGHT: f32 = 0.5;
const PAIR_WEIGHT: f32 = 0.5;
/// For two words with one between them: "rotate the staging keys" also asks to "rotate keys".
const GAPPED_PAIR_WEIGHT: f32 = 0.3;
/// Hiragana mostly spells particles and endings.
const HIRAGANA_WEIGHT: f32 = 0.15;

/// A message in the form in which it is scored.
#[derive(Default)]
pub struct Query {
    /// The request and then the pasted material, normalized.
    pub text: String,
    /// In the order of `text`. Each counts once, however often it occurs.
    pub terms: IndexMap<Term, Mention, FxBuildHasher>,
    /// With their weights. Both terms of each are in `terms`.
    pub pairs: IndexMap<Pair, f32, FxBuildHasher>,
    pub phrases: PhraseFinder,
    pub is_small_talk: bool,
    /// Rules out most terms that are not in `terms`, at less cost than a look-up.
    sieve: Fingerprint,
}

/// How a message holds one term.
pub struct Mention {
    pub weight: f32,
    /// Where the word first stands. For a part, that is the whole identifier.
    pub word: Range<usize>,
    pub is_pasted: bool,
    /// It is two adjacent characters of a script without spaces, which may be no word at all.
    pub is_bigram: bool,
}

impl Query {
    pub fn new(message: &str) -> Self {
        let message = ParsedMessage::new(message);
        let mut request = message.joined(Source::Request);
        let mut pasted = message.joined(Source::Pasted);
        // A lone line is the request, even if it is an error message.
        if request.is_empty() && !pasted.contains('\n') {
            mem::swap(&mut request, &mut pasted);
        }
        let request = both_ends(&request, MAX_END_BYTES);
        let pasted = both_ends(&pasted, MAX_END_BYTES / 2);
        let text = format!("{request}\n{pasted}");
        let cache = &mut TermCache::default();
        let phrases = PhraseFinder::new(&request, cache);
        let mut query = Self { text, phrases, is_small_talk: message.is_small_talk(), ..Self::default() };

        let details = details(&request);
        let prominence = |word: &Range<usize>| {
            let distance = word.start.min(request.len() - word.end) as f32;
            let line_weight = if details.contains(&word.start) { DETAIL_WEIGHT } else { 1.0 };
            line_weight / (1.0 + 3.0 * distance / HALF_WEIGHT_BYTES).sqrt()
        };
        for stretch in gaps(0..request.len(), ruled_out(&request)) {
            query.add(stretch.clone(), false, prominence, cache);
            for stretch in gaps(stretch, vec![details.clone()]) {
                query.phrases.add(&query.text, stretch, cache);
            }
        }
        let pasted_weight = PASTED_WEIGHT * (FULL_PASTE_BYTES / pasted.len() as f32).min(1.0);
        query.add(request.len()..query.text.len(), true, |_| pasted_weight, cache);
        query
    }

    /// Where a term stands in `terms`. This is asked for every word of every trigger in the library.
    pub fn place_of(&self, term: Term) -> Option<usize> {
        if self.sieve.may_hold(term) { self.terms.get_index_of(&term) } else { None }
    }

    fn add(
        &mut self,
        stretch: Range<usize>,
        is_pasted: bool,
        prominence: impl Fn(&Range<usize>) -> f32,
        cache: &mut TermCache,
    ) {
        let mut word_before_last = None;
        for_each_token(&self.text[stretch.clone()], cache, |token| {
            let word = stretch.start + token.word.range.start..stretch.start + token.word.range.end;
            let script_weight = if token.word.script == Script::Hiragana { HIRAGANA_WEIGHT } else { 1.0 };
            let prominence = prominence(&word) * script_weight;
            let is_bigram = token.word.script != Script::Spaced;
            self.sieve.add(token.term);
            let mention = self.terms.entry(token.term).or_insert(Mention { weight: 0.0, word, is_pasted, is_bigram });
            mention.weight = mention.weight.max(prominence * if token.role == Role::Part { PART_WEIGHT } else { 1.0 });

            let mut pair_with = |other: Option<Term>, weight: f32| {
                if let Some(other) = other.filter(|&other| other != token.term) {
                    let kept: &mut f32 = self.pairs.entry(Pair::of(other, token.term)).or_default();
                    *kept = kept.max(prominence * weight);
                }
            };
            pair_with(token.previous, PAIR_WEIGHT);
            if token.role != Role::Part && token.previous.is_some() {
                pair_with(mem::replace(&mut word_before_last, token.previous), GAPPED_PAIR_WEIGHT);
            }
        });
    }
}

fn both_ends(text: &str, end_bytes: usize) -> String {
    if text.len() > 2 * end_bytes {
        [head(text, end_bytes), tail(text, end_bytes)].map(normalize).join("\n")
    } else {
        normalize(text).into_owned()
    }
}

/// The lines of a long request between its first and, if that is a paragraph or a question, its last.
fn details(request: &str) -> Range<usize> {
    let line_count = request.lines().filter(|line| !line.trim().is_empty()).count();
    let (Some(first_end), Some(last_start)) = (request.find('\n'), request.rfind('\n')) else { return 0..0 };
    if line_count < MIN_LINES_WITH_DETAILS {
        return 0..0;
    }
    let is_last_apart = request.ends_with('?') || request[..last_start].trim_end_matches('\r').ends_with('\n');
    first_end..if is_last_apart { last_start } else { request.len() }
}

/// What is left of `whole` without the `holes`, which are in order.
fn gaps(whole: Range<usize>, holes: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut gaps = Vec::new();
    let mut start = whole.start;
    for hole in holes.into_iter().filter(|hole| !hole.is_empty()) {
        gaps.push(start..hole.start.min(whole.end));
        start = start.max(hole.end);
    }
    gaps.push(start..whole.end);
    gaps.retain(|gap| !gap.is_empty());
    gaps
}
