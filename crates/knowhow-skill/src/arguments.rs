//! Arguments in a skill's body. They are only ever text: nothing in a skill is executed.

use serde::Deserialize;
use tsify::Tsify;

use crate::placeholders::{is_escaped, is_price, script_ranges};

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

    /// Puts the arguments in place of the body's placeholders. `$0` to `$9` count only in a skill with a `hint`.
    pub fn fill(&self, body: String, hint: Option<&str>) -> String {
        let line = self.line();
        if line.is_empty() {
            return body;
        }
        let words = self.words();
        let scripts = if hint.is_some() { script_ranges(&body) } else { Vec::new() };
        let mut filled = String::new();
        let mut copied = 0;
        let mut used = Vec::new();
        let mut left_in_scripts = Vec::new();
        for (dollar, _) in body.match_indices('$').filter(|(dollar, _)| !is_escaped(&body, *dollar)) {
            let mut found = named_placeholder(&body[dollar + 1..], &line, &words);
            if let Some(position) = hint.and_then(|hint| position(&body, dollar, hint)) {
                let script = scripts.get(scripts.partition_point(|script| script.end <= dollar));
                if script.is_some_and(|script| script.contains(&dollar)) {
                    left_in_scripts.extend(words.get(position).copied());
                } else {
                    found = words.get(position).map(|word| (*word, 1));
                }
            }
            if let Some((value, length)) = found
                && filled.len() + value.len() <= MAX_FILLED_BYTES
            {
                filled.extend([&body[copied..dollar], value]);
                copied = dollar + 1 + length;
                if !used.contains(&value) {
                    used.push(value);
                }
            }
        }
        filled.push_str(&body[copied..]);
        // What was taken for a script's variable may have been a placeholder, so its argument must not be lost.
        let lacks_word = !used.contains(&line.as_str()) && left_in_scripts.iter().any(|word| !used.contains(word));
        if used.is_empty() || lacks_word {
            let line_end = if filled.ends_with('\n') { "" } else { "\n" };
            filled.push_str(&format!("{line_end}\nArguments: {line}\n"));
        }
        filled
    }
}

/// The position that the `$` at `dollar` stands for, unless it starts a price or the hint has too few arguments.
fn position(body: &str, dollar: usize, hint: &str) -> Option<usize> {
    let position = body[dollar + 1..].chars().next()?.to_digit(10)? as usize;
    // One past the last, since some authors count from 1.
    let is_hinted = position <= hint.split_whitespace().count() || hint.contains("...") || hint.contains('…');
    (is_hinted && !is_price(body, dollar)).then_some(position)
}

/// The value and length of the `ARGUMENTS` or `ARGUMENTS[N]` that `text`, which follows a `$`, starts with.
fn named_placeholder<'a>(text: &str, line: &'a str, words: &[&'a str]) -> Option<(&'a str, usize)> {
    let rest = text.strip_prefix("ARGUMENTS")?;
    let length = text.len() - rest.len();
    match rest.strip_prefix('[') {
        Some(index) if index.starts_with(|c: char| c.is_ascii_digit()) => {
            let digits = index.bytes().take_while(u8::is_ascii_digit).count();
            let word = words.get(index[..digits].parse::<usize>().ok()?)?;
            index[digits..].starts_with(']').then_some((word, length + digits + 2))
        }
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
        Arguments::Line(line.to_owned()).fill(body.to_owned(), positional.then_some("[from] [to]"))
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
    fn a_dollar_that_is_no_placeholder_survives() {
        for text in [
            "It is $0.40, $1,200, $1k, $10, $1-2, US$1, $1/month, $1 a day, $1 per seat or $5. It costs $1.",
            r"Write \$1, \$ARGUMENTS, $$1 and ${1}.",
            "Run `awk '{print $1}'` or ps | awk '{ print $0 }'.",
            "```bash\nls | sed 's/(a)/$1/'\ncd \"$(dirname \"$0\")\"\nfile=\"$1\"\n```",
            "```sh\r\n#!/bin/sh\r\necho $0 $1\r\n```",
            "~~~\ngreet() {\n  echo $1\n}\n~~~",
            "```sql\nSELECT * FROM t WHERE id = $1\n```",
            "```\nawk '\n  /x/ { n += $1 }\n' log\n```",
        ] {
            let filled = fill(&format!("$ARGUMENTS\n{text}"), "a b c d e f g h i j k", true);
            assert_eq!(filled, format!("a b c d e f g h i j k\n{text}"));
        }
    }

    #[test]
    fn placeholders_in_commands_are_filled() {
        let body = "Use `npm add $0@latest`, then $1.\n```bash\ngit tag v$1 \"$0\" $0/src\n```";
        assert_eq!(fill(body, "a b", true), "Use `npm add a@latest`, then b.\n```bash\ngit tag vb \"a\" a/src\n```");
    }

    #[test]
    fn an_argument_that_only_a_script_may_stand_for_follows_the_body() {
        assert_eq!(fill("$0\n```\nTO=$1\n```\n", "a b", true), "a\n```\nTO=$1\n```\n\nArguments: a b\n");
    }

    #[test]
    fn without_arguments_the_body_is_verbatim() {
        assert_eq!(fill("Fix $ARGUMENTS", " ", true), "Fix $ARGUMENTS");
    }
}
