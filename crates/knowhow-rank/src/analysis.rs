//! Reduces a document to what the index records about it.

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::counts::{BODY, Counts, DESCRIPTION, NAME, PerField};
use super::document::Document;
use super::fingerprint::Fingerprint;
use super::message::without_exclusions;
use super::pair_filter;
use super::terms::{Pair, Term, TermCache};
use super::tokenize::{Role, for_each_token};
use super::triggers::Triggers;
use super::words::{Script, head, normalize};

/// Only this much of the name, the description and the body is indexed.
const MAX_FIELD_BYTES: PerField<usize> = [256, 4 * 1024, 64 * 1024];

/// A guess for sizing tables, so that they seldom grow.
const BYTES_PER_DISTINCT_TOKEN: usize = 12;

/// The terms, pairs and phrases of one document.
pub struct Analysis {
    /// The number of stems in each field.
    pub lengths: PerField<u16>,
    pub terms: Vec<(Term, Counts)>,
    pub pair_filter: Vec<u8>,
    pub fingerprint: Fingerprint,
    pub triggers: Triggers,
    pub quotations: Triggers,
}

pub fn analyze(document: Document, cache: &mut TermCache) -> Analysis {
    let description = without_exclusions(head(document.description, MAX_FIELD_BYTES[DESCRIPTION]));
    let fields = [document.name, &description, document.body.unwrap_or("")];
    let mut fingerprint = Fingerprint::default();
    let expected_tokens = fields[BODY].len().min(MAX_FIELD_BYTES[BODY]) / BYTES_PER_DISTINCT_TOKEN;
    let mut counts = FxHashMap::<Term, PerField<u8>>::with_capacity_and_hasher(expected_tokens, FxBuildHasher);
    let mut pairs = FxHashSet::with_capacity_and_hasher(expected_tokens, FxBuildHasher);
    let mut lengths = [0u16; 3];
    for (field, text) in fields.into_iter().enumerate() {
        let mut count = |term| {
            let count = &mut counts.entry(term).or_default()[field];
            *count = count.saturating_add(1);
        };
        // Line by line, so that one odd character does not send the whole text down the slow path of `normalize`.
        let text: String = head(text, MAX_FIELD_BYTES[field]).split_inclusive('\n').map(normalize).collect();
        // Pairs in code blocks are many, and seldom what a message says.
        for (passage, is_code) in text.split("```").zip([false, true].into_iter().cycle()) {
            for_each_token(passage, cache, |token| {
                count(token.term);
                if field == DESCRIPTION {
                    fingerprint.add(token.term);
                }
                if !is_code && let Some(previous) = token.previous {
                    pairs.insert(pair_filter::key(field, Pair::of(previous, token.term)));
                }
                if token.role != Role::Whole {
                    lengths[field] = lengths[field].saturating_add(1);
                }
                // A message may hold a word of one character, which no bigram would match.
                if field != NAME && token.word.script == Script::Han && token.text.chars().count() > 1 {
                    token.text.matches(|_| true).map(Term::of_stem).for_each(&mut count);
                }
            });
        }
    }
    Analysis {
        lengths,
        terms: counts.into_iter().map(|(term, counts)| (term, Counts::pack(counts))).collect(),
        pair_filter: pair_filter::build(pairs.into_iter()),
        fingerprint,
        triggers: Triggers::with_cache(document.triggers, cache),
        quotations: Triggers::quoted_in(&description, cache),
    }
}
