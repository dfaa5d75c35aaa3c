//! A server's `envFile`. Node's reader drops or renames variables around a line that it does not understand.

use std::collections::BTreeMap;

use knowhow_base::lines::lines;
use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::{encoding, path};

#[derive(Default)]
pub struct EnvFile {
    /// The last of a name wins.
    pub variables: BTreeMap<String, String>,
    /// Other programs read the file too, so a line that is not understood costs only itself. None is quoted, since any
    /// may hold a secret.
    pub skipped: Vec<FileProblem>,
}

pub fn parse(bytes: &[u8]) -> Result<EnvFile, FileProblem> {
    let text = encoding::decode(bytes)?;
    let mut lines = lines(&text, 0).map(|line| line.text).zip(1..);
    let mut file = EnvFile::default();
    while let Some((line, number)) = lines.next() {
        if is_blank_or_comment(line) {
            continue;
        }
        let mut following = lines.clone();
        match variable(line, following.by_ref().map(|(line, _)| line)) {
            Ok((name, value)) => {
                file.variables.insert(name.to_owned(), value);
                lines = following;
            }
            Err(cause) => file.skipped.push(FileProblem::new(Code::InvalidValue, cause).on_line(number)),
        }
    }
    Ok(file)
}

/// A value in quotes may go on in the `following` lines.
fn variable<'a>(line: &'a str, following: impl Iterator<Item = &'a str>) -> Result<(&'a str, String), &'static str> {
    let (name, typed) = assignment(line).ok_or("It is not of the form NAME=value.")?;
    let typed = typed.trim_start();
    let value = match typed.chars().next() {
        Some(quote @ ('"' | '\'' | '`')) => quoted([&typed[1..]].into_iter().chain(following), quote)
            .ok_or("Its value does not end with the quote that it starts with.")?,
        Some('“' | '”' | '„' | '‘' | '’') => return Err("It has curly quotes. Write straight ones (\")."),
        _ => typed.split('#').next().unwrap_or(typed).trim().to_owned(),
    };
    Ok((name, value))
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
            ("\texport A =\tc=$d#e ", "c=$d"),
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
        for (typed, cause) in [
            ("set A=1", "NAME=value"),
            ("$env:A=1", "NAME=value"),
            ("just words", "NAME=value"),
            ("A=“x”", "curly quotes"),
            ("A=\"open", "does not end with the quote"),
        ] {
            let EnvFile { variables, skipped } = parse(format!("B=1\n{typed}\nZ=\"1\"\n").as_bytes()).unwrap();
            assert!(matches!(&skipped[..], [fault] if fault.line == 2 && fault.message.contains(cause)), "{typed}");
            assert_eq!(Vec::from_iter(variables.keys()), ["B", "Z"]);
        }
    }
}
