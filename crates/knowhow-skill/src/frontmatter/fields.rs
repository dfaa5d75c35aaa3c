//! The line scanner: top-level keys with their values as typed, whether or not the whole is valid YAML.

use std::ops::Range;

use gray_matter::Pod;
use knowhow_base::lines::{Line, lines, trimmed};

use super::key::{Key, known_key, split_key};
use super::yaml;

const MAX_KEY_WORDS: usize = 2;

/// Ranges are bytes in the whole file.
#[derive(Clone, Debug)]
pub struct Field<'a> {
    pub key: &'a str,
    /// Where the key's line starts.
    pub start: usize,
    /// From just after the colon to the end of the value's last line.
    pub value: Range<usize>,
}

impl Field<'_> {
    /// What YAML makes of its value when it stands alone; `None` if YAML refuses it.
    pub fn strict_value(&self, text: &str) -> Option<Pod> {
        yaml::parse(&text[self.start..self.value.end]).ok()?.as_hashmap().ok()?.remove(self.key)
    }

    pub fn key_range(&self, text: &str) -> Range<usize> {
        let start = self.start + text[self.start..].find(self.key).unwrap_or(0);
        start..start + self.key.len()
    }

    /// The value without the space around it, or the key if there is no value.
    pub fn value_range(&self, text: &str) -> Range<usize> {
        Some(trimmed(text, self.value.clone())).filter(|value| !value.is_empty()).unwrap_or(self.key_range(text))
    }
}

/// `is_yaml` says that a strict reader accepts the block, so that a line means what it does to that reader.
pub fn scan(text: &str, block: Range<usize>, is_yaml: bool) -> Vec<Field<'_>> {
    let all: Vec<Line> = lines(&text[..block.end], block.start).filter(|line| !line.is_blank()).collect();
    let Some(indent) = all.iter().find(|line| split_key(line.text).is_some()).map(Line::indent) else {
        return Vec::new();
    };
    let aligned: Vec<Key> =
        all.iter().filter(|line| line.indent() <= indent).filter_map(|line| known_key(line.text)).collect();

    let mut fields: Vec<Field> = Vec::new();
    let mut quoted_until = 0;
    for (position, line) in all.iter().enumerate() {
        let above = fields.last().map(|field| (Key::recognize(field.key), &text[field.value.clone()]));
        let key = match above {
            _ if position < quoted_until => None,
            _ if line.indent() <= indent && line.text.trim_start().starts_with('#') => continue,
            _ if line.indent() <= indent => split_key(line.text).or_else(|| unusual_key(line.text, above?, is_yaml)),
            Some(above) if !is_yaml => misaligned_key(line.text, above, &aligned),
            _ => None,
        };
        match (key, fields.last_mut()) {
            (Some((key, rest)), _) => {
                fields.push(Field { key, start: line.start, value: line.end() - rest.len()..line.end() });
                quoted_until = position + 1 + quoted_lines(rest.trim(), &all[position + 1..]);
            }
            (None, Some(field)) => field.value.end = line.end(),
            (None, None) => {}
        }
    }
    fields
}

/// The value, as typed, of one key of a mapping that is itself the value `typed`. Empty if missing.
pub(super) fn nested(typed: &str, key: &str) -> String {
    let value = if typed.trim_start().starts_with('{') {
        yaml::parse(typed.trim()).ok().and_then(|mapping| yaml::as_json(mapping.as_hashmap().ok()?.get(key)?))
    } else {
        let field = scan(typed, 0..typed.len(), true).into_iter().rfind(|field| field.key.eq_ignore_ascii_case(key));
        field.map(|field| typed[field.value].to_owned())
    };
    value.unwrap_or_default()
}

/// The field above a line: its key if that is known, and its value so far.
type Above<'a> = (Option<Key>, &'a str);

/// A line such as `Last reviewed: 2024`, as opposed to the rest of a sentence that was wrapped without an indent.
fn unusual_key<'a>(line: &'a str, (key_above, value_above): Above, is_yaml: bool) -> Option<(&'a str, &'a str)> {
    let line = line.trim_start();
    if line.starts_with("- ") || value_above.trim_start().starts_with(['[', '{']) && !is_complete_flow(value_above) {
        return None;
    }
    let colon = line.find(": ").or_else(|| line.strip_suffix(':').map(str::len));
    match colon.map(|colon| (&line[..colon], &line[colon + 1..])) {
        Some((key, rest)) if is_yaml || key.split_whitespace().count() <= MAX_KEY_WORDS => Some((key, rest)),
        // A name or a flag never runs on.
        _ if key_above.is_some_and(|key| !key.is_prose()) && is_complete(value_above) => {
            Some(line.split_once(':').unwrap_or((line, "")))
        }
        _ => None,
    }
}

/// A stray space before a key must not turn it into the tail of the value above, nor a wrapped sentence into a key.
fn misaligned_key<'a>(line: &'a str, (key_above, value_above): Above, aligned: &[Key]) -> Option<(&'a str, &'a str)> {
    let (key, rest) = split_key(line)?;
    let is_missing = Key::recognize(key).is_some_and(|key| !aligned.contains(&key));
    let may_run_on = key_above.is_some_and(Key::is_prose)
        && value_above.trim_end().ends_with(char::is_alphanumeric)
        && rest.split_whitespace().count() > 1;
    (is_missing && is_complete(value_above) && !may_run_on).then_some((key, rest))
}

/// How many of the `later` lines a quote that `value` leaves open runs over. None, if it is never closed.
fn quoted_lines(value: &str, later: &[Line]) -> usize {
    let Some(quote) = value.chars().next().filter(|_| is_open_quote(value)) else { return 0 };
    let quotes = |line: &Line| line.text.matches(quote).count() - line.text.matches(&format!("\\{quote}")).count();
    let closing = later.iter().position(|line| quotes(line) % 2 == 1);
    closing.filter(|&last| later[last].text.trim_end().ends_with(quote)).map_or(0, |last| last + 1)
}

fn is_complete_flow(value: &str) -> bool {
    value.matches(['[', '{']).count() <= value.matches([']', '}']).count()
}

/// Whether a value is all on its key's line, so that nothing can be nested under it.
fn is_complete(value: &str) -> bool {
    let trimmed = value.trim();
    !trimmed.is_empty()
        && !trimmed.starts_with(['|', '>', '#', '&', '{'])
        && !value.contains(['\n', '\r'])
        && !is_open_quote(trimmed)
}

fn is_open_quote(value: &str) -> bool {
    ['"', '\''].into_iter().any(|quote| value.strip_prefix(quote).is_some_and(|rest| !rest.contains(quote)))
}
