//! The distinct terms of a message.

use indexmap::IndexMap;

use super::terms::Term;
use super::words::{for_each_part, for_each_word, head, normalize};

const MAX_MESSAGE_BYTES: usize = 8 * 1024;

pub struct Query {
    /// Each with its weight, and the word that it came from unless it is a pair.
    pub terms: IndexMap<Term, (f32, Option<String>), rustc_hash::FxBuildHasher>,
}

impl Query {
    pub fn new(message: &str) -> Self {
        let text = normalize(head(message, MAX_MESSAGE_BYTES));
        let mut terms = IndexMap::default();
        let mut previous: Option<Term> = None;
        for_each_word(&text, |word| {
            let weight = if word.is_bigram { 0.7 } else { 1.0 };
            let word = &text[word.range];
            if let Some(whole) = Term::of(word) {
                terms.entry(whole).or_insert((weight, Some(word.to_owned())));
            }
            for_each_part(word, |part| {
                let Some(term) = Term::of(part) else { return };
                terms.entry(term).or_insert((weight / 2.0, Some(part.to_owned())));
                if let Some(previous) = previous.replace(term) {
                    terms.entry(previous.followed_by(term)).or_insert((weight / 2.0, None));
                }
            });
        });
        Self { terms }
    }
}
