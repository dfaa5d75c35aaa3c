//! The arguments that a skill is given. They are only ever text: nothing in a skill is executed.

use serde::Deserialize;
use tsify::Tsify;

/// What follows a skill's name when it is asked for.
#[derive(Debug, Deserialize, Tsify)]
#[serde(untagged)]
pub enum Arguments {
    /// As typed in chat, or as a model gave them.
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

    /// Like `words`, but `name="two words"` is one word, without its quotes.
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
