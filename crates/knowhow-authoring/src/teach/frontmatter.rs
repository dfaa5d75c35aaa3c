//! Adds triggers to a skill's frontmatter, and leaves every other byte of the file as it is.

use std::ops::Range;

use knowhow_base::lines::{Line, lines};
use knowhow_skill::frontmatter::{Frontmatter, phrases};
use serde_json::Value;

use crate::yaml::{quoted, scalar};

/// The text with the `new` triggers. `None` if its frontmatter is missing, is not valid YAML, or has an unusual form.
///
/// They join a list that the author began. Otherwise they go in a string under `metadata`, which the Agent Skills
/// standard leaves free for such data.
pub fn with_triggers(text: &str, new: &[&str]) -> Option<String> {
    let before = Frontmatter::find(text).ok()??;
    let (range, replacement) = edit(&before, new)?;
    let edited = [&text[..range.start], &replacement.replace('\n', before.line_end()), &text[range.end..]].concat();

    // Reading it back guards against every form of YAML that `edit` mistakes.
    let after = Frontmatter::find(&edited).ok()??;
    let (old_triggers, triggers) = (before.triggers(), after.triggers());
    let mut wanted = old_triggers.iter().map(String::as_str).chain(new.iter().copied());
    let has_all = wanted.all(|phrase| triggers.iter().any(|trigger| trigger == phrase));
    (has_all && other_values(&before)? == other_values(&after)?).then_some(edited)
}

/// The bytes to replace, and the text to put there.
fn edit(frontmatter: &Frontmatter, new: &[&str]) -> Option<(Range<usize>, String)> {
    let field = |key: &str| frontmatter.fields.iter().find(|field| field.key == key);
    let lines_of = |range: Range<usize>| -> Vec<Line> {
        lines(&frontmatter.text[..range.end], range.start).filter(|line| !line.is_blank()).collect()
    };
    if let Some(appended) = field("triggers").and_then(|field| append_to_list(&lines_of(field.value.clone()), new)) {
        return Some(appended);
    }

    let entry = |phrases: &[&str]| format!("triggers: {}", quoted(&phrases.join("; ")));
    let Some(metadata) = field("metadata") else {
        let end = frontmatter.fence.block.end;
        return Some((end..end, format!("metadata:\n  {}\n", entry(new))));
    };
    let entries = lines_of(metadata.value.clone());
    let indent = entries.iter().find(|line| line.start > metadata.value.start).map_or("  ", |line| indent_of(line));
    let is_entry = |line: &&Line| indent_of(line) == indent && !is_item(line);
    let Some(at) = entries.iter().position(|line| is_entry(&line) && line.text.trim_start().starts_with("triggers:"))
    else {
        let end = metadata.value.end;
        return Some((end..end, format!("\n{indent}{}", entry(new))));
    };

    let line = entries[at];
    let continuation = entries[at + 1..].iter().take_while(|line| !is_entry(line)).count();
    if continuation > 0 {
        return append_to_list(&entries[at + 1..=at + continuation], new);
    }
    // A comment would be lost with the old value.
    let (_, value) = line.text.split_once(':').filter(|(_, value)| !value.contains(" #"))?;
    let old = phrases(value);
    let all: Vec<&str> = old.iter().map(String::as_str).chain(new.iter().copied()).collect();
    Some((line.content(), entry(&all)))
}

/// The edit that adds items to a list, if these are the lines of one.
fn append_to_list(lines: &[Line], new: &[&str]) -> Option<(Range<usize>, String)> {
    let last = lines.last().filter(|_| lines.iter().all(is_item))?;
    let items = new.iter().map(|phrase| format!("\n{}- {}", indent_of(last), scalar(phrase)));
    Some((last.end()..last.end(), items.collect()))
}

fn is_item(line: &Line) -> bool {
    line.text.trim_start().starts_with("- ")
}

fn indent_of<'a>(line: &Line<'a>) -> &'a str {
    &line.text[..line.indent()]
}

/// What a strict reader gets from the frontmatter, apart from the triggers. `None` if it refuses the frontmatter.
fn other_values(frontmatter: &Frontmatter) -> Option<(Value, Value)> {
    let mut values: Value = frontmatter.strict.as_ref().ok()?.deserialize().ok()?;
    let keys = values.as_object_mut().filter(|_| frontmatter.fence.is_closed)?;
    keys.remove("triggers");
    let mut metadata = keys.remove("metadata").filter(|value| !value.is_null()).unwrap_or(serde_json::json!({}));
    metadata.as_object_mut()?.remove("triggers");
    Some((values, metadata))
}
