//! Bytes to text, lines, and short forms of text.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::problem::{Code, Fault};

/// UTF-8, or what a byte-order mark says.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Fault> {
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
    if had_errors || text.contains('\0') {
        let line = line_number(&text, text.find(['\0', char::REPLACEMENT_CHARACTER]).unwrap_or(0));
        return Err(Fault::new(Code::NotText, "It is not UTF-8 text. Save it as UTF-8.").on_line(line));
    }
    Ok(text)
}

/// The reverse of `decode`, in the encoding of `original` and with its byte-order mark.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(original).unwrap_or((encoding_rs::UTF_8, 0));
    let mut bytes = original[..mark].to_vec();
    // encoding_rs follows the web standard, which never writes UTF-16.
    match encoding {
        _ if encoding == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        _ if encoding == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => bytes.extend(text.as_bytes()),
    }
    bytes
}

/// `range` without the white space at its ends.
pub fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let kept = text[range.clone()].trim_end();
    let end = range.start + kept.len();
    end - kept.trim_start().len()..end
}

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
        let length = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len());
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

/// The text on one line, without control characters, cut with an ellipsis after `max_chars`.
pub fn one_line(text: &str, max_chars: usize) -> String {
    let mut line = String::with_capacity(text.len().min(max_chars));
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    for (count, c) in words.flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1).enumerate() {
        if count == max_chars {
            line.truncate(line.trim_end().len());
            line.push('…');
            break;
        }
        line.push(c);
    }
    line
}

/// Chinese, Japanese and Korean letters and marks, which may touch a Latin word with no space between.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{ff00}'..='\u{ffef}')
}

/// `16000` as `16,000`.
pub fn thousands(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// `1 skill`, `1,500 skills`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}
