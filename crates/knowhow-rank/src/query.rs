//! Reduces a message to weighted terms and pairs.

use std::mem;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::terms::{Pair, Term, TermCache};
use super::tokenize::{Role, Token, for_each_token};
use super::words::{Script, head, normalize, tail};

/// Only this much of each end of a message is read. What lies between is pasted material, not the request.
const MAX_END_BYTES: usize = 2 * 1024;
/// For the same reason, a word this far from both ends has half the weight.
const HALF_WEIGHT_BYTES: f32 = 400.0;

const PART_WEIGHT: f32 = 0.5;
const PAIR_WEIGHT: f32 = 0.5;
/// For two words with one between them: "rotate the staging keys" also asks to "rotate keys".
const GAPPED_PAIR_WEIGHT: f32 = 0.3;
/// Hiragana mostly spells particles and endings.
const HIRAGANA_WEIGHT: f32 = 0.15;

pub struct Query {
    text: String,
    /// In the order of the message. Each counts once, however often it occurs.
    pub terms: IndexMap<Term, Mention, FxBuildHasher>,
    /// With their weights. Both terms of each are in `terms`.
    pub pairs: IndexMap<Pair, f32, FxBuildHasher>,
}

pub struct Mention {
    pub weight: f32,
    /// Where the word first stands. For a part, that is the whole identifier.
    pub word: Range<usize>,
}

impl Query {
    pub fn new(message: &str) -> Self {
        let text = if message.len() > 2 * MAX_END_BYTES {
            [head(message, MAX_END_BYTES), tail(message, MAX_END_BYTES)].map(normalize).join("\n")
        } else {
            normalize(message).into_owned()
        };
        let mut terms = IndexMap::default();
        let mut pairs = IndexMap::default();
        let mut word_before_last = None;
        for_each_token(&text, &mut TermCache::default(), |token| {
            let prominence = prominence(&token, text.len());
            let mention = terms.entry(token.term).or_insert(Mention { weight: 0.0, word: token.word.range.clone() });
            mention.weight = mention.weight.max(prominence * if token.role == Role::Part { PART_WEIGHT } else { 1.0 });

            let mut pair_with = |other: Option<Term>, weight: f32| {
                if let Some(other) = other.filter(|&other| other != token.term) {
                    let kept: &mut f32 = pairs.entry(Pair::of(other, token.term)).or_default();
                    *kept = kept.max(prominence * weight);
                }
            };
            pair_with(token.previous, PAIR_WEIGHT);
            if token.role != Role::Part && token.previous.is_some() {
                pair_with(mem::replace(&mut word_before_last, token.previous), GAPPED_PAIR_WEIGHT);
            }
        });
        Self { text, terms, pairs }
    }

    /// How much the message says, in terms of full weight.
    pub fn length(&self) -> f32 {
        self.terms.values().map(|mention| mention.weight).sum()
    }

    /// The words at the given places, weightiest first. Parts of an identifier and overlapping bigrams are joined.
    pub fn words_at(&self, mut places: Vec<(Range<usize>, f32)>) -> Vec<String> {
        places.sort_by_key(|(range, _)| range.start);
        places.dedup_by(|(range, weight), (kept, kept_weight)| {
            let overlaps = range.start < kept.end;
            if overlaps {
                kept.end = kept.end.max(range.end);
                *kept_weight += *weight;
            }
            overlaps
        });
        places.sort_by(|(_, left), (_, right)| right.total_cmp(left));
        places.into_iter().map(|(range, _)| self.text[range].to_owned()).collect()
    }
}

fn prominence(token: &Token, text_bytes: usize) -> f32 {
    let distance = token.word.range.start.min(text_bytes - token.word.range.end) as f32;
    let script_weight = if token.word.script == Script::Hiragana { HIRAGANA_WEIGHT } else { 1.0 };
    script_weight / (1.0 + 3.0 * distance / HALF_WEIGHT_BYTES).sqrt()
}
