//! The terms of a short text as the ranker reads them, for comparing one skill with another.

use super::message::without_exclusions;
use super::terms::{Term, TermCache};
use super::tokenize::for_each_token;
use super::words::{head, normalize};

const MAX_TEXT_BYTES: usize = 4 * 1024;

/// Reads the terms of many texts, and remembers their words so that each is stemmed once.
#[derive(Default)]
pub struct Vocabulary(TermCache);

impl Vocabulary {
    /// The distinct terms of a text, sorted. What the text says that it is not for is left out.
    pub fn terms(&mut self, text: &str) -> Vec<Term> {
        let mut terms = Vec::new();
        let text = without_exclusions(head(text, MAX_TEXT_BYTES));
        for_each_token(&normalize(&text), &mut self.0, |token| terms.push(token.term));
        terms.sort_unstable();
        terms.dedup();
        terms
    }
}
