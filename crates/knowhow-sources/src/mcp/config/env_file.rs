//! Reads a server's `envFile`. Node's reader drops or renames variables around a line that it does not understand.

use std::borrow::Cow;
use std::collections::BTreeMap;

use knowhow_base::lines::lines;
use knowhow_base::problem::FileProblem;
use knowhow_base::{encoding, path};

/// The variables of an `envFile`.
#[derive(Default)]
pub struct EnvFile {
    /// The last of a name wins.
    pub variables: BTreeMap<String, String>,
    /// With their line numbers. Other programs read the file too, so a line that is not understood costs only itself.
    pub warnings: Vec<(usize, LineWarning)>,
}

/// What is wrong with one line. The message follows "Line 3", and quotes nothing, since any line may hold a secret.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LineWarning {
    #[error("is skipped. It is not of the form NAME=value.")]
    NoAssignment,
    #[error("is skipped. Its value does not end with the quote that it starts with.")]
    OpenQuote,
    #[error("is skipped. It has curly quotes. Write straight ones (\").")]
    CurlyQuotes,
    #[error("is skipped. It is not UTF-8 text. Save the file as UTF-8.")]
    NotUtf8,
    #[error(r"has \n or \r in double quotes, which is read as a line break. To keep the backslash, use single quotes.")]
    LineBreak,
}

pub fn parse(bytes: &[u8]) -> Result<EnvFile, FileProblem> {
    let text = decode_with_bad_bytes(bytes)?;
    let mut lines = lines(&text, 0).map(|line| line.text).zip(1..);
    let mut file = EnvFile::default();
    while let Some((line, number)) = lines.next() {
        if is_blank_or_comment(line) {
            continue;
        }
        let mut following = lines.clone();
        match variable(line, following.by_ref().map(|(line, _)| line)) {
            Ok((name, value)) => {
                // A key or a piece of JSON is meant to have lines, while `data\new` is more likely a path.
                let has_escape = line.contains(r"\n") || line.contains(r"\r");
                if has_escape && value.contains(['\n', '\r']) && !value.contains("-----") && !value.starts_with('{') {
                    file.warnings.push((number, LineWarning::LineBreak));
                }
                file.variables.insert(name.to_owned(), value);
                lines = following;
            }
            Err(warning) => file.warnings.push((number, warning)),
        }
    }
    Ok(file)
}

/// Decodes text with a replacement character for each bad byte, so that one in a comment costs nothing.
pub fn decode_with_bad_bytes(bytes: &[u8]) -> Result<Cow<'_, str>, FileProblem> {
    let text = encoding::decode_lossy(bytes);
    if text.contains('\0') { encoding::decode(bytes) } else { Ok(text) }
}

/// A value in quotes may go on in the `following` lines.
fn variable<'a>(line: &'a str, following: impl Iterator<Item = &'a str>) -> Result<(&'a str, String), LineWarning> {
    let (name, typed) = assignment(line).ok_or(LineWarning::NoAssignment)?;
    let trimmed = typed.trim_start();
    let value = match trimmed.chars().next() {
        Some(quote @ ('"' | '\'' | '`')) => {
            quoted([&trimmed[1..]].into_iter().chain(following), quote).ok_or(LineWarning::OpenQuote)?
        }
        Some('“' | '”' | '„' | '‘' | '’') => return Err(LineWarning::CurlyQuotes),
        // As in a shell, a comment starts only after a space, so a password may hold a `#`.
        _ => {
            let comment = typed.match_indices('#').find(|(at, _)| typed[..*at].ends_with(char::is_whitespace));
            comment.map_or(typed, |(at, _)| &typed[..at]).trim().to_owned()
        }
    };
    if value.contains(char::REPLACEMENT_CHARACTER) { Err(LineWarning::NotUtf8) } else { Ok((name, value)) }
}

fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line
        .split_once(['=', ':'])
        .filter(|(name, value)| line[name.len()..].starts_with('=') || value.starts_with(char::is_whitespace))?;
    let name = name.trim().trim_start_matches("export ").trim_start();
    (!name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c))).then_some((name, value))
}

/// `lines` start after the opening quote. In double quotes `\n` is a line break, except in a Windows path.
fn quoted<'a>(lines: impl Iterator<Item = &'a str>, quote: char) -> Option<String> {
    let mut value = String::new();
    for line in lines {
        let mut quotes = line.match_indices(quote).map(|(at, _)| at);
        let end = quotes.find(|&at| is_blank_or_comment(line[at + 1..].trim_start_matches(';')));
        let inside = &line[..end.unwrap_or(line.len())];
        // Otherwise a quote that was left open would take in the next variables.
        if (end.is_none() || !value.is_empty()) && inside.replace(&format!("\\{quote}"), "").contains(quote) {
            return None;
        }
        value += inside;
        if end.is_some() {
            let has_escapes =
                quote == '"' && !path::is_windows(&value) && !value.trim_start_matches('.').starts_with('\\');
            return Some(if has_escapes { value.replace(r"\n", "\n").replace(r"\r", "\r") } else { value });
        }
        value.push('\n');
    }
    None
}

fn is_blank_or_comment(text: &str) -> bool {
    text.trim_start().chars().next().is_none_or(|c| c == '#')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_read_as_it_was_meant() {
        for (typed, meant) in [
            ("A=x y # note", "x y"),
            ("\texport A =\tc=$d#e ", "c=$d#e"),
            ("A=#fff", "#fff"),
            ("A= # none", ""),
            (r#"A="x";"#, "x"),
            ("A: x", "x"),
            ("A=old\n \t\n  # A=no\nA=", ""),
            (r#"A="x # y" # note"#, "x # y"),
            (r#"A="one\ntwo""#, "one\ntwo"),
            ("A='one\ntwo'", "one\ntwo"),
            (r#"A="C:\new\repo\""#, r"C:\new\repo\"),
            (r"A=.\new", r".\new"),
        ] {
            for line_end in ["\n", "\r\n", "\r"] {
                let read = parse(format!("{typed}\nZ=1").replace('\n', line_end).as_bytes()).map(|file| file.variables);
                assert_eq!(read, Ok([("A", meant), ("Z", "1")].map(|(a, b)| (a.into(), b.into())).into()), "{typed}");
            }
        }
    }

    #[test]
    fn a_line_that_is_not_understood_is_named_and_costs_only_itself() {
        for (typed, warning) in [
            ("set A=1", LineWarning::NoAssignment),
            ("$env:A=1", LineWarning::NoAssignment),
            ("just words", LineWarning::NoAssignment),
            ("A=“x”", LineWarning::CurlyQuotes),
            ("A=\"open", LineWarning::OpenQuote),
        ] {
            let EnvFile { variables, warnings } = parse(format!("B=1\n{typed}\nZ=\"1\"\n").as_bytes()).unwrap();
            assert_eq!(warnings, [(2, warning)], "{typed}");
            assert_eq!(Vec::from_iter(variables.keys()), ["B", "Z"]);
        }
    }

    #[test]
    fn a_value_that_may_be_misread_gets_a_warning() {
        let text = b"# don\x92t\nA=\"data\\new\"\nB=\"-----BEGIN\\nkey\"\nC='data\\new'\nD=caf\xe9\n";
        assert_eq!(parse(text).unwrap().warnings, [(2, LineWarning::LineBreak), (5, LineWarning::NotUtf8)]);
    }
}
