//! Splits text into words, and identifiers into their parts.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

/// Longer runs are hashes or encoded data, which nobody types.
const MAX_WORD_BYTES: usize = 96;

/// A word or a whole identifier; or, in a script that is written without spaces, two adjacent characters.
pub struct Word {
    pub range: Range<usize>,
    pub is_bigram: bool,
}

/// Gives one spelling to text that looks the same: composed accents, and ordinary forms for full-width letters.
pub fn normalize(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfkc_quick(text.chars()) == IsNormalized::Yes {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfkc().collect())
    }
}

/// The start of `text`, cut on a character boundary.
pub fn head(text: &str, max_bytes: usize) -> &str {
    let end = (0..=max_bytes.min(text.len())).rfind(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

/// Visits the words of normalized text in order.
pub fn for_each_word(text: &str, mut visit: impl FnMut(Word)) {
    let mut run_start = 0;
    let mut run_class = Class::Separator;
    for (at, character) in text.char_indices().chain([(text.len(), ' ')]) {
        let class = Class::of(character);
        if class == run_class {
            continue;
        }
        match run_class {
            Class::Spaced if at - run_start <= MAX_WORD_BYTES => visit(Word { range: run_start..at, is_bigram: false }),
            Class::Unspaced => for_each_bigram(text, run_start..at, &mut visit),
            Class::Spaced | Class::Separator => {}
        }
        (run_start, run_class) = (at, class);
    }
}

/// Visits the parts of `camelCase`, `HTTPServer` or `snake_case`. A plain word is its own only part.
pub fn for_each_part<'a>(word: &'a str, mut visit: impl FnMut(&'a str)) {
    for piece in word.split('_').filter(|piece| !piece.is_empty()) {
        let mut start = 0;
        let mut previous = ' ';
        for (at, character) in piece.char_indices() {
            if at > 0 && character.is_uppercase() {
                let rest = &piece[at + character.len_utf8()..];
                // Two small letters must follow an acronym, so that `APIs` and `IPv6` stay whole.
                let opens_word = rest.chars().take(2).filter(|next| next.is_lowercase()).count() == 2;
                if previous.is_lowercase() || opens_word {
                    visit(&piece[start..at]);
                    start = at;
                }
            }
            previous = character;
        }
        visit(&piece[start..]);
    }
}

fn for_each_bigram(text: &str, run: Range<usize>, visit: &mut impl FnMut(Word)) {
    let mut characters = text[run.clone()].char_indices();
    let mut start = run.start;
    if characters.nth(1).is_none() {
        return visit(Word { range: run, is_bigram: true });
    }
    for (at, character) in text[run.clone()].char_indices().skip(1) {
        visit(Word { range: start..run.start + at + character.len_utf8(), is_bigram: true });
        start = run.start + at;
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Separator,
    Spaced,
    /// Without a dictionary there is no telling where such words end, so overlapping bigrams stand for them.
    Unspaced,
}

impl Class {
    fn of(character: char) -> Self {
        match character {
            'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => Self::Spaced,
            // Variation selectors count as marks, but belong to the emoji before them.
            '\0'..='\x7f' | '・' | '\u{fe00}'..='\u{fe0f}' => Self::Separator,
            '\u{0e01}'..='\u{0edf}' // Thai and Lao
            | '々'
            | '\u{3041}'..='\u{30ff}' // Kana
            | '\u{3400}'..='\u{9fff}' // Han
            | '\u{ac00}'..='\u{d7a3}' // Hangul, which has spaces but attaches its particles
            | '\u{20000}'..='\u{323af}' => Self::Unspaced,
            _ if character.is_alphanumeric() || is_combining_mark(character) => Self::Spaced,
            _ => Self::Separator,
        }
    }
}
