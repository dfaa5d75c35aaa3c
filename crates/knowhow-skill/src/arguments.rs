//! Arguments in a skill's body. They are only ever text: nothing in a skill is executed.

use serde::Deserialize;
use tsify::Tsify;

/// Many placeholders times long arguments could fill the memory.
const MAX_FILLED_BYTES: usize = 8 * 1024 * 1024;

#[derive(Debug, Deserialize, Tsify)]
#[serde(untagged)]
pub enum Arguments {
    /// As typed in chat.
    Line(String),
    /// As split by a shell.
    Words(Vec<String>),
}

impl Default for Arguments {
    fn default() -> Self {
        Self::Words(Vec::new())
    }
}

impl Arguments {
    pub fn line(&self) -> String {
        match self {
            Self::Line(line) => line.trim().to_owned(),
            Self::Words(words) => words.join(" "),
        }
    }

    pub fn words(&self) -> Vec<&str> {
        match self {
            Self::Line(line) => split(line),
            Self::Words(words) => words.iter().map(String::as_str).collect(),
        }
    }

    /// The same, but `name="two words"` is one word, without its quotes.
    pub fn words_with_quoted_values(&self) -> Vec<String> {
        let mut words = self.words().into_iter();
        let mut joined = Vec::new();
        while let Some(word) = words.next() {
            let Some((name, start)) = word.split_once("=\"").filter(|_| matches!(self, Self::Line(_))) else {
                joined.push(word.to_owned());
                continue;
            };
            let mut value = start.to_owned();
            while !value.ends_with('"')
                && let Some(next) = words.next()
            {
                value.extend([" ", next]);
            }
            joined.push(format!("{name}={}", value.trim_end_matches('"')));
        }
        joined
    }

    /// `$0`, `$1`, … count only if `positional`, since shell snippets and prices look the same.
    pub fn fill(&self, body: String, positional: bool) -> String {
        let line = self.line();
        if line.is_empty() { body } else { self.fill_in(&body, &line, positional) }
    }

    fn fill_in(&self, body: &str, line: &str, positional: bool) -> String {
        let words = self.words();
        let mut filled = String::new();
        let mut copied = 0;
        for (dollar, _) in body.match_indices('$') {
            if let Some((value, length)) = placeholder(&body[dollar + 1..], line, &words, positional)
                && filled.len() + value.len() <= MAX_FILLED_BYTES
            {
                filled.extend([&body[copied..dollar], value]);
                copied = dollar + 1 + length;
            }
        }
        match copied {
            0 => format!("{body}{}\nArguments: {line}\n", if body.ends_with('\n') { "" } else { "\n" }),
            _ => filled + &body[copied..],
        }
    }
}

/// The value and length of the placeholder that `text`, which follows a `$`, starts with.
fn placeholder<'a>(text: &str, line: &'a str, words: &[&'a str], positional: bool) -> Option<(&'a str, usize)> {
    let word = |text: &str| {
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        Some((*words.get(text[..digits].parse::<usize>().ok()?)?, digits))
    };
    let Some(rest) = text.strip_prefix("ARGUMENTS") else { return word(text).filter(|_| positional) };
    let length = text.len() - rest.len();
    match rest.strip_prefix('[') {
        Some(index) if index.starts_with(|c: char| c.is_ascii_digit()) => word(index)
            .filter(|(_, digits)| index[*digits..].starts_with(']'))
            .map(|(word, digits)| (word, length + digits + 2)),
        _ => (!rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')).then_some((line, length)),
    }
}

/// Not a shell's rules: chat text has apostrophes and Windows paths. Quotes count only around a whole word.
fn split(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() {
        let quoted = ['"', '\''].into_iter().find_map(|quote| rest.strip_prefix(quote)?.split_once(quote));
        let quoted = quoted.filter(|(_, after)| after.chars().next().is_none_or(char::is_whitespace));
        let (word, after) = quoted.or_else(|| rest.split_once(char::is_whitespace)).unwrap_or((rest, ""));
        words.push(word);
        rest = after.trim_start();
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(body: &str, line: &str, positional: bool) -> String {
        Arguments::Line(line.to_owned()).fill(body.to_owned(), positional)
    }

    #[test]
    fn positions_count_from_zero_and_only_with_a_hint() {
        assert_eq!(fill("$1 then $0, not $2", r#"C:\old "new one""#, true), r"new one then C:\old, not $2");
        assert_eq!(fill("awk '{print $1}'\n", "a b", false), "awk '{print $1}'\n\nArguments: a b\n");
    }

    #[test]
    fn arguments_are_not_expanded_again() {
        assert_eq!(
            fill("$ARGUMENTS|$ARGUMENTS[1]|$ARGUMENTS_FILE", "$0 don't", true),
            "$0 don't|don't|$ARGUMENTS_FILE"
        );
    }

    #[test]
    fn without_arguments_the_body_is_verbatim() {
        assert_eq!(fill("Fix $ARGUMENTS", " ", true), "Fix $ARGUMENTS");
    }
}
