//! Splits text into words, and identifiers into their parts.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

use super::lexicon::is_indivisible;

/// Longer runs are hashes or encoded data, which nobody types.
const MAX_WORD_BYTES: usize = 96;

/// A word or a whole identifier; or, in a script that does not mark where words end, two adjacent characters.
pub struct Word {
    pub range: Range<usize>,
    pub script: Script,
}

/// The kind of writing that a word is in. A change of script ends a word.
#[derive(Clone, Copy, PartialEq)]
pub enum Script {
    /// Any whose words stand apart.
    Spaced,
    Han,
    Hiragana,
    /// Katakana, Thai, Lao, and Hangul, which has spaces but attaches its particles.
    OtherUnspaced,
}

/// Gives one spelling to text that looks the same: composed accents, and ordinary forms for full-width letters.
pub fn normalize(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    match is_nfkc_quick(text.chars()) {
        IsNormalized::Yes => Cow::Borrowed(text),
        _ => Cow::Owned(text.nfkc().collect()),
    }
}

/// The start of `text`, cut on a character boundary.
pub fn head(text: &str, max_bytes: usize) -> &str {
    let end = (0..=max_bytes.min(text.len())).rfind(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

/// The end of `text`, cut on a character boundary.
pub fn tail(text: &str, max_bytes: usize) -> &str {
    (text.len().saturating_sub(max_bytes)..).find_map(|start| text.get(start..)).unwrap_or_default()
}

/// Visits the words of normalized text in order.
pub fn for_each_word(text: &str, mut visit: impl FnMut(Word)) {
    let mut characters = text.char_indices();
    let mut start = 0;
    let mut current = None;
    while start < text.len() {
        let (end, next) = characters
            .by_ref()
            .map(|(at, character)| (at, script_of(character)))
            .find(|&(_, script)| script != current)
            .unwrap_or((text.len(), None));
        match current {
            Some(script @ Script::Spaced) if end - start <= MAX_WORD_BYTES => {
                visit(Word { range: with_own_punctuation(text, start..end), script });
            }
            Some(Script::Spaced) | None => {}
            Some(script) => for_each_bigram(text, start..end, |range| visit(Word { range, script })),
        }
        (start, current) = (end, next);
    }
}

/// Whether `word` may have several parts. Most words fail this quick test.
pub fn may_be_identifier(word: &str) -> bool {
    word.bytes().skip(1).any(|byte| !matches!(byte, b'a'..=b'z' | b'0'..=b'9')) && !is_indivisible(word)
}

/// Visits the parts of `camelCase`, `HTTPServer` or `snake_case`, if it has any.
pub fn for_each_part<'a>(word: &'a str, mut visit: impl FnMut(&'a str)) {
    let mut visit_part = |part: &'a str| {
        if !part.is_empty() && part.len() < word.len() {
            visit(part);
        }
    };
    for piece in word.split('_') {
        let mut start = 0;
        let mut previous = ' ';
        for (at, character) in piece.char_indices() {
            // Two small letters must follow an acronym, so that `APIs` and `IPv6` stay whole.
            let opens_word = || piece[at..].chars().skip(1).take(2).filter(|next| next.is_lowercase()).count() == 2;
            if character.is_uppercase() && (previous.is_lowercase() || opens_word()) {
                visit_part(&piece[start..at]);
                start = at;
            }
            previous = character;
        }
        visit_part(&piece[start..]);
    }
}

/// Widens `C` to `C#` or `C++`, `NET` to `.NET`, and `A` to `A/B`.
fn with_own_punctuation(text: &str, Range { start, end }: Range<usize>) -> Range<usize> {
    let bytes = text.as_bytes();
    match (&bytes[..start], &bytes[start..end], &bytes[end..]) {
        (_, b"C" | b"c" | b"F" | b"f", [b'#', ..]) => start..end + 1,
        (_, b"C" | b"c", [b'+', b'+', ..]) => start..end + 2,
        ([.., b'.'], b"NET", _) | ([b'.'] | [.., b' ', b'.'], b"net" | b"Net", _) => start - 1..end,
        (_, b"A" | b"a", [b'/', b'B' | b'b'] | [b'/', b'B' | b'b', b' ' | b'-', ..]) => start..end + 2,
        _ => start..end,
    }
}

/// Without a dictionary there is no telling where the words of `run` end, so overlapping bigrams stand for them.
fn for_each_bigram(text: &str, run: Range<usize>, mut visit: impl FnMut(Range<usize>)) {
    let mut start = run.start;
    for (at, character) in text[run.clone()].char_indices().skip(1) {
        visit(start..run.start + at + character.len_utf8());
        start = run.start + at;
    }
    let is_lone_character = start == run.start;
    if is_lone_character {
        visit(run);
    }
}

/// `None` for what separates words.
#[inline]
fn script_of(character: char) -> Option<Script> {
    if character.is_ascii() {
        return (character.is_ascii_alphanumeric() || character == '_').then_some(Script::Spaced);
    }
    match character {
        // Variation selectors count as marks, but belong to the emoji before them.
        '・' | '\u{fe00}'..='\u{fe0f}' => None,
        // These Chinese particles stand between words and are hardly ever part of one.
        '的' | '吗' | '嗎' | '呢' | '吧' | '啊' => None,
        '々' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}' => Some(Script::Han),
        '\u{3041}'..='\u{309f}' => Some(Script::Hiragana),
        '\u{0e01}'..='\u{0edf}' | '\u{30a1}'..='\u{30ff}' | '\u{ac00}'..='\u{d7a3}' => Some(Script::OtherUnspaced),
        _ => (character.is_alphanumeric() || is_combining_mark(character)).then_some(Script::Spaced),
    }
}
