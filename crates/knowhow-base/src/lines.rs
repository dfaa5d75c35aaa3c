//! The lines of a text, with their byte positions.

use std::ops::Range;

use memchr::memchr2;

/// `range` without the white space at its ends.
pub fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let kept = text[range.clone()].trim_end();
    let end = range.start + kept.len();
    end - kept.trim_start().len()..end
}

/// One line of a text, and where it stands.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Without its line end.
    pub text: &'a str,
    pub start: usize,
    /// Where the following line starts.
    pub next: usize,
}

impl Line<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Without its indent and trailing spaces.
    pub fn content(&self) -> Range<usize> {
        let within = trimmed(self.text, 0..self.text.len());
        self.start + within.start..self.start + within.end
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// In bytes.
    pub fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }
}

/// The lines from byte `start` on, ended by LF, CRLF or a lone CR.
pub fn lines(text: &str, mut start: usize) -> impl Iterator<Item = Line<'_>> + Clone {
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let ending = if rest[length..].starts_with("\r\n") { 2 } else { usize::from(length < rest.len()) };
        let line = Line { text: &rest[..length], start, next: start + length + ending };
        start = line.next;
        Some(line)
    })
}

/// Counted from 1.
pub fn line_number(text: &str, offset: usize) -> u32 {
    1 + lines(text, 0).take_while(|line| line.next <= offset && line.next > line.end()).count() as u32
}
