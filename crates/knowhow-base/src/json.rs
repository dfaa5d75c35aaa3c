//! JSON as people write it: with comments and trailing commas, and with the usual slips named.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ParseStringErrorKind, parse_to_ast, parse_to_serde_value};
use serde::de::DeserializeOwned;

use crate::lines::{line_number, lines};
use crate::problem::{Code, FileProblem};

pub const BACKSLASH_ADVICE: &str = r"In a path, write / or \\.";

/// Without JSON5's escapes, which drop the backslashes of `C:\Users\me` without a word.
pub fn strict_escapes() -> ParseOptions {
    ParseOptions { allow_extended_string_escapes: false, ..ParseOptions::default() }
}

/// `None` for a text with no value in it. A lone backslash is left to the caller, so that it costs only its own value.
pub fn parse(text: &str, code: Code) -> Result<Option<Value<'_>>, FileProblem> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default());
    parsed.map(|json| json.value).map_err(|error| problem(text, code, &error))
}

/// Like `parse`, for a caller that needs no positions.
pub fn read<T: DeserializeOwned>(text: &str, code: Code) -> Result<T, FileProblem> {
    parse_to_serde_value(text, &ParseOptions::default()).map_err(|error| problem(text, code, &error))
}

fn problem(text: &str, code: Code, error: &ParseError) -> FileProblem {
    let fault = FileProblem::new(code, format!("It is not valid JSON: {}", cause(text, error)));
    fault.within(text, error.range().start..error.range().end)
}

/// Refuses a value of `text` that has lost a backslash.
pub fn check_escapes(text: &str, value: &Value) -> Result<(), String> {
    let typed = value.text(text);
    let parsed = parse_to_ast(typed, &CollectOptions::default(), &strict_escapes());
    parsed.map(drop).map_err(|error| format!("It is not valid JSON: {}", cause(typed, &error)))
}

/// What follows a colon, to the end of its sentence.
pub fn cause(text: &str, error: &ParseError) -> String {
    use ParseStringErrorKind::{ExpectedFourHexDigits, InvalidEscape, InvalidEscapeInDoubleQuoteString};
    let line = line_number(text, error.range().start);
    let typed = lines(text, 0).nth(line as usize - 1).map_or("", |line| line.text);
    match error.kind() {
        ParseErrorKind::String(InvalidEscape | InvalidEscapeInDoubleQuoteString | ExpectedFourHexDigits) => {
            format!("a backslash starts an escape. {BACKSLASH_ADVICE}")
        }
        _ if text.get(error.range().start..).is_some_and(|rest| rest.starts_with(['“', '”', '„', '‘', '’'])) => {
            "it has curly quotes. Write straight ones (\").".to_owned()
        }
        _ if typed.contains("\\\",") || typed.contains("\\\"]") || typed.trim_end().ends_with("\\\"") => {
            format!("a backslash hides a closing quote. {BACKSLASH_ADVICE}")
        }
        _ if typed.starts_with("```") => "it is in a Markdown code block. Remove the ``` lines.".to_owned(),
        kind => format!("{kind}."),
    }
}

/// The same JSON, with each character that is not `safe` as a `\u` escape. All of JSON's own marks must be safe.
pub fn escape_beyond(json: &str, safe: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        match safe(c) {
            true => escaped.push(c),
            false => escaped.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
        }
    }
    escaped
}
