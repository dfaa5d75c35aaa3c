//! Counts a prompt against its two limits: the budget in tokens, and the host's cap in characters.

use std::ops::{Add, AddAssign};

use knowhow_base::tokens;

use crate::delivery::Delivery;

/// An amount of text, by both measures.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub tokens: usize,
    /// In UTF-16 units.
    pub chars: usize,
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { tokens: self.tokens + other.tokens, chars: self.chars + other.chars }
    }
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// The limit that a text passes, and by how much.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Excess {
    Tokens(usize),
    Chars(usize),
}

/// A part of the prompt, escaped for its host and measured.
#[derive(Default)]
pub struct Piece {
    pub text: String,
    pub size: Size,
}

/// A part of the prompt that pays for each of its lines, and for its heading and ending with the first.
pub struct Section {
    heading: Piece,
    ending: Piece,
    lines: String,
}

impl Section {
    pub fn text(&self) -> String {
        if self.lines.is_empty() {
            return String::new();
        }
        [&self.heading.text, self.lines.trim_end_matches(';'), &self.ending.text].concat()
    }
}

/// The room in one prompt, and how much of it is spent.
pub struct Space<'a> {
    delivery: &'a Delivery<'a>,
    pub spent: Size,
    /// The budget, until a named skill overruns it.
    pub max_tokens: usize,
}

impl<'a> Space<'a> {
    pub fn new(delivery: &'a Delivery<'a>, budget: usize) -> Self {
        Self { delivery, spent: Size::default(), max_tokens: budget }
    }

    pub fn piece(&self, text: String) -> Piece {
        let text = match self.delivery.escape {
            Some(escape) => escape(&text),
            None => text,
        };
        Piece { size: Size { tokens: tokens::estimate(&text), chars: text.encode_utf16().count() }, text }
    }

    pub fn section(&self, heading: &str, ending: &str) -> Section {
        Section { heading: self.piece(heading.to_owned()), ending: self.piece(ending.to_owned()), lines: String::new() }
    }

    /// By how much adding `size` would pass `max_tokens` or the host's cap. `None` if it fits.
    pub fn excess(&self, size: Size, max_tokens: usize) -> Option<Excess> {
        let total = self.spent + size;
        let max_chars = self.delivery.max_chars.unwrap_or(usize::MAX);
        if total.chars > max_chars {
            Some(Excess::Chars(total.chars - max_chars))
        } else if total.tokens > max_tokens {
            Some(Excess::Tokens(total.tokens - max_tokens))
        } else {
            None
        }
    }

    /// Adds a line to a section if it fits with `reserved` left over. Returns whether it did.
    pub fn add(&mut self, section: &mut Section, line: String, reserved: Size) -> bool {
        let mut line = self.piece(line);
        if section.lines.is_empty() {
            line.size += section.heading.size + section.ending.size;
        }
        let fits = self.excess(line.size + reserved, self.max_tokens).is_none();
        if fits {
            self.spent += line.size;
            section.lines.push_str(&line.text);
        }
        fits
    }
}
