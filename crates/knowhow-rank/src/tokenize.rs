//! Reads terms from text, in the one way that documents and messages share.

use super::terms::{Term, TermCache};
use super::words::{Script, Word, for_each_part, for_each_word, may_be_identifier};

/// How a token stands to the word that it comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Plain,
    /// An identifier such as `getUser`, whose parts have just been given.
    Whole,
    Part,
}

/// One occurrence of a term in a text.
pub struct Token<'a> {
    pub term: Term,
    pub role: Role,
    /// The word or part, as written.
    pub text: &'a str,
    /// The word that it is, or is a part of.
    pub word: &'a Word,
    /// What it makes a pair with: the word before it or, inside an identifier, the part before it.
    pub previous: Option<Term>,
}

/// Visits the tokens of normalized text in order.
pub fn for_each_token(text: &str, cache: &mut TermCache, mut visit: impl FnMut(Token)) {
    let mut previous_word = None;
    for_each_word(text, |word| {
        let spelling = &text[word.range.clone()];
        let mut role = Role::Plain;
        if word.script == Script::Spaced && may_be_identifier(spelling) {
            let mut previous_part = None;
            for_each_part(spelling, |part| {
                let Some(term) = cache.term_of(part) else { return };
                role = Role::Whole;
                let previous = previous_part.replace(term);
                visit(Token { term, role: Role::Part, text: part, word: &word, previous });
            });
        }
        let Some(term) = cache.term_of(spelling) else { return };
        // Hiragana is mostly grammar, which pairs step over as they do over stop words.
        let previous = if word.script == Script::Hiragana { None } else { previous_word.replace(term) };
        visit(Token { term, role, text: spelling, word: &word, previous });
    });
}
