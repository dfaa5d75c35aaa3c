//! A list of phrases, such as a skill's triggers, in each of the forms in which people write one.

use knowhow_base::lines::lines;

use super::fields::nested;
use super::key::split_key;
use super::value;

const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('「', '」')];
const SEMICOLONS: [char; 3] = [';', '；', '|'];
const COMMAS: [char; 4] = [',', '，', '、', '\n'];

/// Reads a YAML list, or a string with a phrase on each line or with semicolons or commas between its phrases.
/// `typed` is all that follows the key's colon.
pub fn phrases(typed: &str) -> Vec<String> {
    let content: Vec<&str> = lines(typed, 0)
        .map(|line| line.text.trim())
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .collect();
    let Some(first) = content.first() else { return Vec::new() };
    let is_mapping = first.starts_with('{') || (typed.starts_with(['\n', '\r']) && split_key(first).is_some());
    let mut phrases = if first.starts_with("- ") {
        content.iter().filter_map(|line| line.strip_prefix("- ")).map(value::word).collect()
    } else if is_mapping {
        // Some authors group their triggers by kind. The other kinds are patterns for files.
        ["keywords", "phrases"].iter().flat_map(|kind| phrases(&nested(typed, kind))).collect()
    } else if first.starts_with('[') {
        in_string(&content.iter().map(|line| value::without_comment(line)).collect::<Vec<_>>().join(" "))
    } else {
        in_string(&value::text(typed))
    };
    phrases.retain(|phrase| !phrase.is_empty());
    phrases
}

fn in_string(text: &str) -> Vec<String> {
    let text = text.trim();
    if let Some(list) = text.strip_prefix('[') {
        return serde_json::from_str(text).unwrap_or_else(|_| split(list.trim_end_matches(']'), &[',']));
    }
    let is_one_a_line = text.contains('\n') && !text.lines().any(|line| line.trim_end().ends_with([',', ';']));
    if is_one_a_line {
        split(text, &['\n'])
    } else if text.contains(SEMICOLONS) {
        split(text, &SEMICOLONS)
    } else {
        split(text, &COMMAS)
    }
}

/// Splits at the separators, but not inside a phrase that is in quotes.
fn split(text: &str, separators: &[char]) -> Vec<String> {
    let mut phrases = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        rest = rest.strip_prefix("- ").unwrap_or(rest);
        let (phrase, after) = quoted(rest, separators).or_else(|| rest.split_once(separators)).unwrap_or((rest, ""));
        phrases.push(phrase.split_whitespace().collect::<Vec<_>>().join(" "));
        rest = after.trim_start();
    }
    phrases
}

/// The quoted phrase that `text` starts with, and what follows its separator. An apostrophe closes no quote.
fn quoted<'a>(text: &'a str, separators: &[char]) -> Option<(&'a str, &'a str)> {
    let (inner, close) = QUOTES.iter().find_map(|&(open, close)| Some((text.strip_prefix(open)?, close)))?;
    inner.match_indices(close).find_map(|(end, _)| {
        let after = inner[end + close.len_utf8()..].trim_start_matches(' ');
        let rest = after.strip_prefix(separators).or_else(|| after.strip_prefix(','));
        Some((&inner[..end], if after.is_empty() { after } else { rest? }))
    })
}
