//! Splits prose into sentences, clauses and plain words, for the rules that read a message's grammar.

use std::ops::Range;

/// Words that start a new clause even without a comma.
const CONJUNCTIONS: WordList = WordList("but so then because though although however aber sondern mais pero");
pub const CHINESE_NEGATIONS: WordList = WordList("不要 不用 不需 不必 别用 別用 别再 先别 别运行 别执行 勿 无需 停止");
/// Japanese and Korean put the verb, and its negation, after the name.
pub const CLOSING_NEGATIONS: WordList = WordList("ないで ずに は不要 やめ 말고 마세요 지마 하지");
/// Words that may stand before an order without changing it.
pub const LEAD_INS: WordList =
    WordList("and then also now please pls just first next finally lastly so ok okay yes lets go ahead plus but bitte");

/// A short list of words in lower case and without apostrophes, separated by spaces.
#[derive(Clone, Copy)]
pub struct WordList(pub &'static str);

impl WordList {
    pub fn words(self) -> impl Iterator<Item = &'static str> {
        self.0.split_ascii_whitespace()
    }

    pub fn has(self, word: &str) -> bool {
        self.words().any(|listed| listed == word)
    }

    pub fn has_any(self, words: &[String]) -> bool {
        words.iter().any(|word| self.has(word))
    }

    /// Whether one of the words stands anywhere in `text`. This is for scripts that have no spaces.
    pub fn occurs_in(self, text: &str) -> bool {
        self.find_in(text).is_some()
    }

    /// Where in `text`, in a script that has no spaces, the first of the words stands.
    pub fn find_in(self, text: &str) -> Option<usize> {
        if text.is_ascii() { None } else { self.words().filter_map(|listed| text.find(listed)).min() }
    }

    /// Whether `text`, in a script that has no spaces, ends with one of the words.
    pub fn ends(self, text: &str) -> bool {
        self.words().any(|listed| text.trim_end().ends_with(listed))
    }
}

/// The words of `text` in the form that a [`WordList`] holds: "Don't" is `dont`.
pub fn plain_words(text: &str) -> Vec<String> {
    placed_words(text).map(|(_, word)| word).collect()
}

/// The words of `text` as [`plain_words`] gives them, each with the offset at which it starts.
pub fn placed_words(text: &str) -> impl Iterator<Item = (usize, String)> {
    let is_separator = |c: char| !c.is_alphanumeric() && !matches!(c, '\'' | '’' | '-' | '_');
    let mut offset = 0;
    text.split_inclusive(is_separator).filter_map(move |piece| {
        let start = offset;
        offset += piece.len();
        let word = piece.trim_matches(|c: char| !c.is_alphanumeric()).replace(['\'', '’'], "");
        (!word.is_empty()).then(|| (start, word.to_lowercase()))
    })
}

/// The sentences of `text`, each with its closing mark. A line break ends a sentence too.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let ends = text.char_indices().filter(|&(at, _)| ends_sentence(text, at)).map(|(at, mark)| at + mark.len_utf8());
    split_at_offsets(text, ends)
}

/// The clauses of `text`. Each ends after a mark such as a comma, or before a conjunction such as "but".
pub fn clauses(text: &str) -> Vec<Range<usize>> {
    let marks = text.char_indices().filter(|&(at, _)| ends_sentence(text, at) || ends_clause(text, at));
    let mut ends: Vec<usize> = marks.map(|(at, mark)| at + mark.len_utf8()).collect();
    ends.extend(placed_words(text).filter(|(_, word)| CONJUNCTIONS.has(word)).map(|(at, _)| at));
    ends.sort_unstable();
    split_at_offsets(text, ends.into_iter())
}

fn split_at_offsets(text: &str, ends: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for end in ends.chain([text.len()]) {
        if end > start {
            pieces.push(start..end);
            start = end;
        }
    }
    pieces
}

fn ends_sentence(text: &str, at: usize) -> bool {
    let (before, rest) = text.split_at(at);
    if rest.starts_with(['.', '!', '?']) {
        let is_abbreviation = ["e.g", "i.e", " vs"].iter().any(|short| before.ends_with(short));
        return is_at_gap(&rest[1..]) && !is_abbreviation;
    }
    rest.starts_with(['\n', '\r', '。', '！', '？'])
}

fn ends_clause(text: &str, at: usize) -> bool {
    let (before, rest) = text.split_at(at);
    if rest.starts_with([',', ';', ':', ')']) {
        return is_at_gap(&rest[1..]);
    }
    let is_dash = before.ends_with(' ') && (rest.starts_with("- ") || rest.starts_with("-- "));
    is_dash || rest.starts_with(['，', '、', '；', '：', '—', '–'])
}

/// Whether a mark before `rest` is punctuation, and not part of `v1.2` or `a::b`.
fn is_at_gap(rest: &str) -> bool {
    rest.chars().next().is_none_or(char::is_whitespace)
}
