//! Splits a message into what its user typed, what they pasted, and what an agent added.

use std::ops::Range;

use super::line::{Shape, is_addressed, shape};
use super::notice;
use super::wording::{WordList, plain_words};

/// A line that ends with a colon and holds one of these announces pasted material, as "here is the log:" does.
const ANNOUNCEMENTS: WordList = WordList(
    "log logs output error errors trace traceback stacktrace diff code script snippet readme email transcript \
     says said wrote prints printed got",
);

/// Where a part of a message came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The user's own words.
    Request,
    /// A log, diff, stack trace, quotation or source code, in a fence or not.
    Pasted,
    /// Text that the agent added, such as a `<task-notification>`.
    Notice,
}

/// A stretch of a message that has one source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    /// In bytes.
    pub range: Range<usize>,
    pub source: Source,
}

struct Line<'a> {
    start: usize,
    text: &'a str,
    shape: Shape,
}

/// The passages of `text`, in order and without gaps.
pub fn split(text: &str) -> Vec<Passage> {
    let mut passages = Vec::new();
    let mut start = 0;
    let mut has_request = false;
    while start < text.len() {
        if !has_request && notice::is_whole_notice(&text[start..]) {
            push(&mut passages, start..text.len(), Source::Notice);
            break;
        }
        let block = next_marked_block(text, start);
        let end = block.as_ref().map_or(text.len(), |block| block.range.start);
        split_unmarked(text, start..end, &mut passages);
        has_request |= !text[start..end].trim().is_empty();
        let Some(block) = block else { break };
        start = block.range.end;
        push(&mut passages, block.range, block.source);
    }
    passages
}

fn push(passages: &mut Vec<Passage>, range: Range<usize>, source: Source) {
    match passages.last_mut() {
        Some(last) if last.source == source => last.range.end = range.end,
        _ => passages.push(Passage { range, source }),
    }
}

/// The first fenced block or agent's element from `start` on. A fence that is never closed runs to the end.
fn next_marked_block(text: &str, mut start: usize) -> Option<Passage> {
    let mut may_hold_elements = true;
    while start < text.len() {
        let rest = &text[start..];
        let line_bytes = rest.find(['\n', '\r', '`']).map_or(rest.len(), |at| at + 1);
        let line = &rest[..line_bytes];
        if may_hold_elements && let Some(tag) = notice::closing_tag(line) {
            match rest.find(&tag) {
                Some(at) => return Some(Passage { range: start..start + at + tag.len(), source: Source::Notice }),
                // Searching again from each later line would take quadratic time.
                None => may_hold_elements = false,
            }
        }
        let fence_at = if line.ends_with('`') { line_bytes - 1 } else { line.len() - line.trim_start().len() };
        if let Some(length) = fenced_bytes(&rest[fence_at..]) {
            return Some(Passage { range: start + fence_at..start + fence_at + length, source: Source::Pasted });
        }
        start += line_bytes;
    }
    None
}

/// The length of the fenced block that `text` starts with, if it starts with one.
fn fenced_bytes(text: &str) -> Option<usize> {
    let mark = ["```", "~~~"].into_iter().find(|fence| text.starts_with(fence))?.chars().next()?;
    let inside = text.trim_start_matches(mark);
    let fence = &text[..text.len() - inside.len()];
    // A fence in the middle of a later line belongs to the code, unless it ends that line.
    let first_line_bytes = inside.find(['\n', '\r']).unwrap_or(inside.len());
    let closes = |&(at, _): &(usize, &str)| {
        let before = inside[..at].trim_end_matches(' ');
        let after = inside[at + fence.len()..].trim_start_matches(' ');
        let ends_line = after.is_empty() || after.starts_with(['\n', '\r']);
        let is_in_diff = before.ends_with("\n+") || before.ends_with("\n-");
        at < first_line_bytes || before.ends_with(['\n', '\r']) || (ends_line && !is_in_diff)
    };
    Some(inside.match_indices(fence).find(closes).map_or(text.len(), |(at, _)| at + 2 * fence.len()))
}

/// Splits text that has no fences, a paragraph at a time.
fn split_unmarked(text: &str, range: Range<usize>, passages: &mut Vec<Passage>) {
    let lines = lines(text, range);
    let paragraphs: Vec<&[Line]> =
        lines.chunk_by(|line, next| line.shape != Shape::Blank || next.shape == Shape::Blank).collect();
    let last_with_output = paragraphs.iter().rposition(|paragraph| holds_output(paragraph));
    let mut is_announced = false;
    let mut follows_paste = false;
    for (number, paragraph) in paragraphs.iter().enumerate() {
        let filled = &paragraph[..paragraph.iter().take_while(|line| line.shape != Shape::Blank).count()];
        let is_between_pastes = follows_paste && last_with_output.is_some_and(|last| number < last);
        // Such as a commit's message under its heading.
        let goes_on_indented = follows_paste && filled.first().is_some_and(|line| line.text.starts_with("    "));
        let pasted = if is_announced || goes_on_indented {
            0..without_closing_request(filled, 0)
        } else if holds_output(filled) || is_between_pastes {
            let start = opening_request_lines(filled, follows_paste);
            start..without_closing_request(filled, start)
        } else if let Some(announcement) = filled.iter().position(announces_paste) {
            announcement + 1..without_closing_request(filled, announcement + 1)
        } else {
            0..0
        };
        for (at, line) in paragraph.iter().enumerate() {
            let source =
                if pasted.contains(&at.min(filled.len().saturating_sub(1))) { Source::Pasted } else { Source::Request };
            push(passages, line.start..line.start + line.text.len(), source);
        }
        follows_paste = !pasted.is_empty();
        is_announced = !follows_paste && filled.last().is_some_and(announces_paste);
    }
}

fn lines(text: &str, range: Range<usize>) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut start = range.start;
    let line_end = if text[range.clone()].contains('\n') { '\n' } else { '\r' };
    for text in text[range].split_inclusive(line_end) {
        let shape = if start > 0 && is_indented_reference(text) { Shape::Output } else { shape(text) };
        lines.push(Line { start, text, shape });
        start += text.len();
    }
    lines
}

/// Whether a line is indented as code is, and starts with what would otherwise name a skill.
fn is_indented_reference(line: &str) -> bool {
    let content = line.trim_start();
    (line.starts_with("  ") || line.starts_with('\t')) && (content.starts_with('$') || content.starts_with("skill://"))
}

fn holds_output(paragraph: &[Line]) -> bool {
    let count = |shape| paragraph.iter().filter(|line| line.shape == shape).count();
    count(Shape::Output) > 0 || count(Shape::Technical) > 1
}

fn announces_paste(line: &Line) -> bool {
    line.text.trim_end().ends_with(':') && {
        let words = plain_words(line.text);
        ANNOUNCEMENTS.has_any(&words[words.len().saturating_sub(2)..])
    }
}

/// How many lines at the top of a paragraph with pasted material are the user's own.
fn opening_request_lines(paragraph: &[Line], follows_paste: bool) -> usize {
    let mut count = 0;
    for line in paragraph {
        let ends_with_colon = line.text.trim_end().ends_with(':');
        let is_own = if count == 0 && !follows_paste {
            let is_command = opens_with_command(line.text) && (line.start == 0 || !is_indented_reference(line.text));
            line.shape == Shape::Prose || opens_with_request(line.text) || is_command
        } else {
            line.shape == Shape::Prose && (ends_with_colon || is_addressed(line.text))
        };
        if !is_own {
            break;
        }
        count += 1;
        if ends_with_colon {
            break;
        }
    }
    count
}

/// Whether a line starts as a person's does, though it goes on with code: "why does f(x) return {}".
fn opens_with_request(line: &str) -> bool {
    let opening: Vec<&str> = line.split_whitespace().take(4).collect();
    let is_worded = opening.len() == 4 && opening[..2].iter().all(|word| word.chars().all(char::is_alphabetic));
    let opening = opening.join(" ");
    is_worded && shape(&opening) == Shape::Prose && is_addressed(&opening)
}

/// Whether a line calls a skill, whose arguments may look like code. A statement in PHP or PowerShell does not.
fn opens_with_command(line: &str) -> bool {
    let line = line.trim();
    let is_variable = line.strip_prefix('$').is_some_and(|name| name.starts_with(char::is_alphanumeric));
    let is_statement = line.ends_with(';') || line.split_whitespace().nth(1) == Some("=");
    line.starts_with("/use ") || (is_variable && !is_statement)
}

/// Where the pasted lines end. The last line is the user's own if it reads as a question or an order to someone.
fn without_closing_request(paragraph: &[Line], start: usize) -> usize {
    match &paragraph[start..] {
        [_, .., last] if last.shape == Shape::Prose && is_addressed(last.text) => paragraph.len() - 1,
        _ => paragraph.len(),
    }
}
