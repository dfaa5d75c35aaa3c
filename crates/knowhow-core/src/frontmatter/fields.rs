//! The line scanner: top-level keys with their values as typed, whether or not the whole is valid YAML.

use std::ops::Range;

use super::key::{Key, known_key, split_key};
use super::yaml;
use crate::text::{Line, lines, trimmed};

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
    /// Whether YAML accepts it when it stands alone.
    pub fn is_valid_yaml(&self, text: &str) -> bool {
        yaml::is_mapping(&text[self.start..self.value.end])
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

pub fn scan(text: &str, block: Range<usize>) -> Vec<Field<'_>> {
    let all: Vec<Line> = lines(&text[..block.end], block.start).collect();
    let Some(indent) = all.iter().find(|line| split_key(line.text).is_some()).map(Line::indent) else {
        return Vec::new();
    };
    let aligned: Vec<Key> =
        all.iter().filter(|line| line.indent() <= indent).filter_map(|line| known_key(line.text)).collect();

    let mut fields: Vec<Field> = Vec::new();
    for line in all.iter().filter(|line| !line.is_blank()) {
        let so_far = fields.last().map_or("", |field| text[field.value.clone()].trim());
        let is_top = line.indent() <= indent;
        // A stray space before a key must not turn it into the tail of the value above.
        let is_misaligned_key = || {
            known_key(line.text).is_some_and(|key| !aligned.contains(&key))
                && fields.last().is_some_and(|field| is_complete(&text[field.value.clone()]))
        };
        match split_key(line.text) {
            Some((key, rest)) if is_top || is_misaligned_key() => {
                fields.push(Field { key, start: line.start, value: line.end() - rest.len()..line.end() });
            }
            _ if is_top && line.text.trim_start().starts_with('#') && !is_open_quote(so_far) => {}
            _ => {
                if let Some(field) = fields.last_mut() {
                    field.value.end = line.end();
                }
            }
        }
    }
    fields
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
