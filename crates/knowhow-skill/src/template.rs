//! Filling in the placeholders of a skill's body: its arguments, and variables such as `${CLAUDE_SKILL_DIR}`.

use std::borrow::Cow;
use std::cell::{LazyCell, OnceCell};
use std::ops::Range;

use crate::arguments::Arguments;
use crate::placeholders::{is_escaped, is_price, ranges_that_set, script_ranges};

/// Many placeholders times long arguments could fill the memory.
const MAX_FILLED_BYTES: usize = 8 * 1024 * 1024;
/// What stands for `$ARGUMENTS` in a skill that is sent without any. The message itself says what is wanted.
const NO_ARGUMENTS: &str = "[the user's request]";

/// A skill's body, and what its frontmatter and its place say about the placeholders in it.
pub(crate) struct Template<'a> {
    pub body: &'a str,
    /// The `argument-hint`. `$0` to `$9` count only in a skill that has one, or has `names`.
    pub hint: Option<&'a str>,
    /// The names of the arguments, by position.
    pub names: &'a [String],
    pub variables: &'a [(&'a str, &'a str)],
}

/// What a `$` and the text after it stand for.
enum Placeholder<'a> {
    Variable(&'a str),
    /// `$ARGUMENTS`.
    Line,
    /// `$ARGUMENTS[1]`.
    Word(usize),
    /// An argument's name, which a script may also have given to a variable.
    Name(usize),
    /// `$1`, which may as well be a script's variable.
    Digit(usize),
}

impl<'a> Template<'a> {
    /// The filled body. It is read in one pass, so nothing in a value is taken for a placeholder.
    pub fn fill(&self, arguments: &Arguments) -> String {
        let (body, line, words) = (self.body, arguments.line(), arguments.words());
        // Someone who runs `knowhow load` without arguments wants to read the skill, and not to start it.
        let is_only_read = matches!(arguments, Arguments::Words(words) if words.is_empty());
        let scripts = LazyCell::new(|| script_ranges(body));
        let own_variables = vec![OnceCell::new(); self.names.len()];
        let mut filled = String::with_capacity(body.len());
        let mut copied = 0;
        let (mut has_line, mut placed) = (false, vec![false; words.len()]);
        let setting =
            |position: usize| own_variables[position].get_or_init(|| ranges_that_set(body, &self.names[position]));
        for (dollar, _) in body.match_indices('$') {
            let Some((placeholder, length)) = self.placeholder_at(dollar) else { continue };
            let value = match placeholder {
                Placeholder::Variable(value) => Cow::Borrowed(value),
                _ if is_only_read => continue,
                Placeholder::Line => {
                    has_line = true;
                    Cow::Borrowed(if line.is_empty() { NO_ARGUMENTS } else { &line })
                }
                Placeholder::Digit(position) if position >= words.len().max(self.declared()) => continue,
                Placeholder::Digit(_) if holds(&scripts, dollar) => continue,
                Placeholder::Name(position) if holds(setting(position), dollar) => continue,
                Placeholder::Word(position) | Placeholder::Name(position) | Placeholder::Digit(position)
                    if position >= words.len() =>
                {
                    Cow::Owned(self.missing(position))
                }
                Placeholder::Word(position) | Placeholder::Name(position) | Placeholder::Digit(position) => {
                    placed[position] = true;
                    Cow::Borrowed(words[position])
                }
            };
            if filled.len() + value.len() <= MAX_FILLED_BYTES {
                filled.extend([&body[copied..dollar], &value]);
                copied = dollar + 1 + length;
            }
        }
        filled.push_str(&body[copied..]);

        // What was taken for a price or a script's variable may have been a placeholder, so no word must be lost.
        if !line.is_empty() && !has_line && placed.contains(&false) {
            let line_end = if filled.ends_with('\n') { "" } else { "\n" };
            filled.push_str(&format!("{line_end}\nArguments: {line}\n"));
        }
        filled
    }

    /// The placeholder that starts with the `$` at `dollar`, and its length without that `$`.
    fn placeholder_at(&self, dollar: usize) -> Option<(Placeholder<'a>, usize)> {
        if is_escaped(self.body, dollar) {
            return None;
        }
        let text = &self.body[dollar + 1..];
        if let Some(position) = text.chars().next()?.to_digit(10) {
            let position = position as usize;
            return (self.has_position(position) && !is_price(self.body, dollar))
                .then_some((Placeholder::Digit(position), 1));
        }
        if let Some((position, length)) = indexed_argument(text) {
            return Some((Placeholder::Word(position), length));
        }
        if let Some(length) = spelled(text, "ARGUMENTS") {
            return Some((Placeholder::Line, length));
        }
        // Without braces it is a shell's variable, as in a hook that the skill tells the model to write.
        let variables = self
            .variables
            .iter()
            .filter(|_| text.starts_with('{'))
            .map(|&(name, value)| (name, Placeholder::Variable(value)));
        let names = self.names.iter().enumerate().map(|(position, name)| (name.as_str(), Placeholder::Name(position)));
        let found = variables.chain(names).filter_map(|(name, placeholder)| Some((placeholder, spelled(text, name)?)));
        found.max_by_key(|(_, length)| *length)
    }

    /// How many arguments the skill declares.
    fn declared(&self) -> usize {
        self.names.len().max(self.hint.map_or(0, |hint| hint.split_whitespace().count()))
    }

    /// Whether the skill declares so many arguments. One past the last counts too, since some authors count from 1.
    fn has_position(&self, position: usize) -> bool {
        let is_hinted =
            |hint: &str| position <= hint.split_whitespace().count() || hint.contains("...") || hint.contains('…');
        position < self.names.len() || self.hint.is_some_and(is_hinted)
    }

    fn missing(&self, position: usize) -> String {
        match self.names.get(position) {
            Some(name) => format!("[{name}: not given]"),
            None => format!("[argument {position}: not given]"),
        }
    }
}

/// The position and the length of the `ARGUMENTS[N]` that `text` starts with.
fn indexed_argument(text: &str) -> Option<(usize, usize)> {
    let index = text.strip_prefix("ARGUMENTS[")?;
    let digits = index.bytes().take_while(u8::is_ascii_digit).count();
    let after = index[digits..].strip_prefix(']')?;
    Some((index[..digits].parse().ok()?, text.len() - after.len()))
}

/// The length of `name` or `{name}`, if `text` starts with one of them.
fn spelled(text: &str, name: &str) -> Option<usize> {
    let after = match text.strip_prefix('{') {
        Some(braced) => braced.strip_prefix(name)?.strip_prefix('}')?,
        None => text
            .strip_prefix(name)
            .filter(|after| !after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_'))?,
    };
    (!name.is_empty()).then_some(text.len() - after.len())
}

/// Whether one of the `ranges`, which are in order, holds `position`.
fn holds(ranges: &[Range<usize>], position: usize) -> bool {
    ranges.get(ranges.partition_point(|range| range.end <= position)).is_some_and(|range| range.contains(&position))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(body: &str, line: &str, positional: bool) -> String {
        let template = Template { body, hint: positional.then_some("[from] [to]"), names: &[], variables: &[] };
        template.fill(&Arguments::Line(line.to_owned()))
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
    fn no_argument_is_lost() {
        assert_eq!(fill("Run $0 each time, at most $1 times.", "unit 3", true), "Run unit each time, at most 3 times.");
        assert_eq!(fill("Deploy only $1, and $0 per file.", "a b", true), "Deploy only b, and a per file.");
        assert_eq!(fill("| From | $0 |\n| To | $1 |", "a b", true), "| From | a |\n| To | b |");
        assert_eq!(fill("Deploy $0.", "a with care", true), "Deploy a.\n\nArguments: a with care\n");
    }

    #[test]
    fn a_declared_argument_that_is_missing_says_so() {
        assert_eq!(fill("To $0, `awk '{print $1}'`", "", true), "To [argument 0: not given], `awk '{print $1}'`");
    }

    #[test]
    fn a_variable_that_a_script_sets_is_not_the_argument_of_its_name() {
        let fill = |body: &str| {
            let template = Template { body, hint: None, names: &["from".to_owned()], variables: &[] };
            template.fill(&Arguments::Line("A".to_owned()))
        };
        for code in ["for from in a b; do echo $from; done", "from=x\necho ${from}", "read -r from; echo $from"] {
            assert_eq!(fill(&format!("$from\n```sh\n{code}\n```")), format!("A\n```sh\n{code}\n```"));
        }
        assert_eq!(fill("```sh\nfrom=$from\ncp --from=x $from\n```"), "```sh\nfrom=A\ncp --from=x A\n```");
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
            "Bind `WHERE id = $1`.\n```\nSELECT *\nFROM t\nWHERE a\n  AND b = $1\n```",
            "| Free | $0 |\n\nThe tier is $0 (free), and seats are $1 each.",
            "| Hobby | $0 |\n| Team | $25 |",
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
    fn without_arguments_only_a_reader_sees_the_placeholders() {
        let body = "Fix $ARGUMENTS, $ARGUMENTS[1] first";
        assert_eq!(fill(body, " ", true), "Fix [the user's request], [argument 1: not given] first");
        assert_eq!(Template { body, hint: None, names: &[], variables: &[] }.fill(&Arguments::default()), body);
    }
}
