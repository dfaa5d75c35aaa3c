//! Findings as editors want them. This is the one place where bytes become lines and UTF-16 columns.

use std::ops::Range;

use knowhow_base::lines::lines;
use knowhow_base::problem::{FileProblem, Problem};
use serde::Serialize;
use tsify::Tsify;

use super::repair::Repair;

/// A problem with its exact place, and its fix if it has one.
#[derive(Debug, Serialize, Tsify)]
pub struct Finding {
    #[serde(flatten)]
    pub problem: Problem,
    pub range: Span,
    pub fix: Option<Fix>,
    /// The absolute path of the other file that the message names.
    pub related: Option<String>,
}

/// A stretch of a file, up to but not including `end`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

/// A line and a column in UTF-16 code units, both counted from 0. A byte-order mark does not count.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

/// The edits that solve a problem, as an editor applies them.
#[derive(Debug, Serialize, Tsify)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

/// New text for one span.
#[derive(Debug, Serialize, Tsify)]
pub struct Edit {
    pub range: Span,
    pub text: String,
}

/// A finding whose ranges are still byte offsets, and which does not know its file yet.
pub struct RawFinding {
    pub problem: FileProblem,
    pub repair: Option<Repair>,
    pub related: Option<String>,
}

impl From<FileProblem> for RawFinding {
    fn from(problem: FileProblem) -> Self {
        Self::repairable(problem, None)
    }
}

impl RawFinding {
    pub fn repairable(problem: FileProblem, repair: Option<Repair>) -> Self {
        Self { problem, repair, related: None }
    }
}

/// Marks the whole line, for a problem whose file's text is not at hand.
impl From<Problem> for Finding {
    fn from(problem: Problem) -> Self {
        let start_of = |line: u32| Position { line: line as usize, character: 0 };
        let range = Span { start: start_of(problem.line.saturating_sub(1)), end: start_of(problem.line) };
        Self { problem, range, fix: None, related: None }
    }
}

/// Places findings in the file at `location`, which users know as `path` and which holds `text`.
pub fn locate(path: &str, location: &str, text: &str, raw: impl IntoIterator<Item = RawFinding>) -> Vec<Finding> {
    let index = std::cell::LazyCell::new(|| LineIndex::new(text));
    let finding = |RawFinding { problem, repair, related }| {
        let whole_line = Finding::from(problem.at(path, location));
        let range = problem.range.or_else(|| Some(lines(text, 0).nth(whole_line.range.start.line)?.content()));
        let fix = repair.map(|Repair { title, edits }| Fix {
            title,
            edits: edits.into_iter().map(|(range, text)| Edit { range: index.span(range), text }).collect(),
        });
        Finding { range: range.map_or(whole_line.range, |range| index.span(range)), fix, related, ..whole_line }
    };
    raw.into_iter().map(finding).collect()
}

/// Turns byte offsets into positions.
struct LineIndex<'a> {
    text: &'a str,
    /// The offset of every line but the first.
    starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, starts: lines(text, 0).filter(|line| line.next > line.end()).map(|line| line.next).collect() }
    }

    fn span(&self, range: Range<usize>) -> Span {
        Span { start: self.position(range.start), end: self.position(range.end) }
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset);
        let start = line.checked_sub(1).map_or(0, |above| self.starts[above]);
        let before = self.text[start..].char_indices().take_while(|(at, _)| start + at < offset);
        Position { line, character: before.map(|(_, c)| c.len_utf16()).sum() }
    }
}
