//! Telling a placeholder for an argument from the other things that look like `$1`: prices and scripts' variables.

use std::ops::Range;

use knowhow_base::lines::lines;
use knowhow_base::wording::is_unspaced;

/// In a code block of any other language, such as SQL, Perl or JavaScript, `$1` has a meaning of its own.
const TEMPLATE_LANGUAGES: [&str; 17] = [
    "",
    "bash",
    "sh",
    "shell",
    "zsh",
    "console",
    "powershell",
    "cmd",
    "text",
    "txt",
    "plaintext",
    "md",
    "markdown",
    "json",
    "yaml",
    "yml",
    "toml",
];
/// Signs that a code block is a script or a function, which gets arguments of its own.
const SCRIPT_SIGNS: [&str; 12] =
    ["#!/", "() {", "(){", "()\n{", "function ", "$#", "$@", "${1", "getopts", "\nshift", " shift", "set -"];
/// Signs that `$1` in a line of code belongs to a program in that line, or reads a script's argument.
const LINE_SIGNS: [&str; 14] = [
    "awk",
    "sed ",
    "perl ",
    "sh -c",
    "{print",
    "{ print",
    ".replace",
    "dirname ",
    "basename ",
    "[ ",
    "case ",
    "local ",
    "Usage:",
    "usage:",
];
const SQL_WORDS: [&str; 3] = ["SELECT ", "WHERE ", "VALUES"];
const WORDS_BEFORE_A_PRICE: [&str; 9] =
    ["cost", "costs", "costing", "pay", "pays", "charge", "charges", "spend", "worth"];
const WORDS_AFTER_A_PRICE: [&str; 6] = ["apiece", "usd", "dollars", "thousand", "million", "billion"];
const WORDS_IN_A_PRICE_TABLE: [&str; 6] = ["free", "price", "pricing", "cost", "fee", "usd"];
/// How far from a table's cell its other cells are read.
const TABLE_REACH_BYTES: usize = 400;
const PRICE_UNITS: [&str; 14] =
    ["month", "mo", "year", "yr", "week", "day", "hour", "hr", "minute", "user", "seat", "page", "gb", "request"];

/// Whether the `$` at `dollar` is escaped, as in `\$1` or `$$1`.
pub fn is_escaped(body: &str, dollar: usize) -> bool {
    body[..dollar].ends_with(['\\', '$'])
}

/// Whether the `$` and the one digit at `dollar` start an amount of money.
pub fn is_price(body: &str, dollar: usize) -> bool {
    let (before, after) = (&body[..dollar], &body[dollar + 2..]);
    let is_one_of = |words: &[&str], word: &str| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    let continues = after.starts_with(char::is_alphanumeric) && !after.starts_with(is_unspaced)
        || after.strip_prefix(['.', ',', '-', '–']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let has_unit = ["/", " a ", " an ", " / ", " per ", " each "]
        .iter()
        .filter_map(|lead| after.strip_prefix(lead))
        .any(|rest| is_one_of(&PRICE_UNITS, first_word(rest)));
    let word_before = before.strip_suffix(' ').and_then(|rest| rest.rsplit(|c: char| !c.is_alphabetic()).next());
    continues
        || has_unit
        || after.starts_with(" (free")
        || after
            .strip_prefix(" each")
            .is_some_and(|rest| !rest.trim_start_matches(' ').starts_with(char::is_alphabetic))
        || is_in_price_table(before, after)
        || before.ends_with("US")
        || after.strip_prefix(' ').is_some_and(|rest| is_one_of(&WORDS_AFTER_A_PRICE, first_word(rest)))
        || word_before.is_some_and(|word| is_one_of(&WORDS_BEFORE_A_PRICE, word))
}

/// Whether the text between `before` and `after` fills a cell of a table that speaks of money.
fn is_in_price_table(before: &str, after: &str) -> bool {
    if !before.trim_end_matches([' ', '*']).ends_with('|') || !after.trim_start_matches([' ', '*']).starts_with('|') {
        return false;
    }
    let above = String::from_utf8_lossy(&before.as_bytes()[before.len().saturating_sub(TABLE_REACH_BYTES)..]);
    let below = String::from_utf8_lossy(&after.as_bytes()[..after.len().min(TABLE_REACH_BYTES)]);
    let is_row = |line: &&str| line.contains('|');
    let mut rows = above.lines().rev().take_while(is_row).chain(below.lines().take_while(is_row));
    rows.any(|row| {
        let is_amount = |rest: &str| {
            matches!(rest.as_bytes(), [b'0'..=b'9', b'0'..=b'9', ..] | [b'0'..=b'9', b'.' | b',', b'0'..=b'9', ..])
        };
        let is_money_word = |word: &str| WORDS_IN_A_PRICE_TABLE.iter().any(|known| known.eq_ignore_ascii_case(word));
        row.split('$').skip(1).any(is_amount) || row.split(|c: char| !c.is_alphabetic()).any(is_money_word)
    })
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphabetic()).next().unwrap_or(text)
}

/// The parts of a body in which `$1` is a script's own variable, in order.
pub fn script_ranges(body: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut rest = lines(body, 0);
    while let Some(line) = rest.next() {
        let Some((fence, language)) = opening_fence(line.text) else {
            if line.text.starts_with("    ") || line.text.starts_with('\t') {
                ranges.extend(is_script_line(line.text).then(|| line.start..line.end()));
                continue;
            }
            let mut start = line.start;
            for (position, piece) in line.text.split('`').enumerate() {
                // Every other piece is a code span. A braced program is one even without backticks.
                let is_script = if position % 2 == 1 { is_script_line(piece) } else { piece.contains("'{") };
                ranges.extend(is_script.then(|| start..start + piece.len()));
                start += piece.len() + 1;
            }
            continue;
        };
        let code: Vec<_> = rest.by_ref().take_while(|line| !line.text.trim_start().starts_with(fence)).collect();
        let block = line.end()..code.last().map_or(line.end(), |last| last.end());
        let is_template = TEMPLATE_LANGUAGES.iter().any(|known| known.eq_ignore_ascii_case(language));
        let is_script = SCRIPT_SIGNS.iter().any(|sign| body[block.clone()].contains(sign))
            || (language.is_empty() && is_sql(&body[block.clone()]));
        // An awk program may run over several lines, in single quotes.
        let has_open_quote =
            code.iter().any(|line| line.text.contains("awk") && line.text.matches('\'').count() % 2 == 1);
        if !is_template || is_script || has_open_quote {
            ranges.push(block);
        } else {
            ranges.extend(code.iter().filter(|line| is_script_line(line.text)).map(|line| line.start..line.end()));
        }
    }
    ranges
}

/// The code blocks and code spans that set a variable of this name themselves, in order.
pub fn ranges_that_set(body: &str, name: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut rest = lines(body, 0);
    while let Some(line) = rest.next() {
        if let Some((fence, _)) = opening_fence(line.text) {
            let last = rest.by_ref().take_while(|line| !line.text.trim_start().starts_with(fence)).last();
            ranges.extend(last.map(|last| line.end()..last.end()));
            continue;
        }
        let mut start = line.start;
        for piece in line.text.split('`') {
            ranges.push(start..start + piece.len());
            start += piece.len() + 1;
        }
    }
    ranges.retain(|range| body[range.clone()].split(['\n', '\r', ';', '|']).any(|statement| sets(statement, name)));
    ranges
}

/// Whether a shell's statement gives the variable a value, other than that of the argument of its name.
fn sets(statement: &str, name: &str) -> bool {
    let mut words =
        statement.split_whitespace().skip_while(|word| matches!(*word, "do" | "then" | "while" | "local" | "export"));
    match words.next() {
        Some("for") => words.next() == Some(name) && words.next() == Some("in"),
        Some("read") => words.find(|word| !word.starts_with('-')) == Some(name),
        Some(word) => word.split_once('=').is_some_and(|(variable, value)| {
            variable == name && !value.trim_start_matches(['"', '$', '{']).starts_with(name)
        }),
        None => false,
    }
}

/// In SQL, `$1` is a parameter of the query.
fn is_sql(code: &str) -> bool {
    SQL_WORDS.iter().any(|word| code.contains(word)) || (code.contains("where ") && code.contains("= $"))
}

/// The marks that open a code block, and its language.
fn opening_fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (fence, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (fence.len() >= 3 && !info.contains('`')).then(|| (fence, first_word(info.trim())))
}

fn is_script_line(code: &str) -> bool {
    let is_word_start = |at: usize| !code[..at].ends_with(char::is_alphanumeric);
    let has = |sign: &&str| code.match_indices(*sign).any(|(at, _)| sign.starts_with(['.', '(']) || is_word_start(at));
    let assigns = code.trim_start().split_once('=').is_some_and(|(name, value)| {
        name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') && value.trim_start_matches('"').starts_with('$')
    });
    assigns || is_sql(code) || LINE_SIGNS.iter().chain(&["() {"]).any(has)
}
