//! One value, as its author meant it. `typed` is all that follows the key's colon.

use gray_matter::Pod;
use knowhow_base::lines::lines;

use super::yaml;

/// Quoted and block values mean what YAML says. All else is taken as typed, so `3.10`, `a: b` and `#ops` survive.
pub fn text(typed: &str) -> String {
    let typed = without_leading_comment(typed).trim();
    let typed = typed.strip_prefix("!!str ").unwrap_or(typed).trim_start();
    let meant = match typed.chars().next() {
        Some(quote @ ('"' | '\'')) => quoted(typed, quote),
        Some('|' | '>') => block(typed),
        Some('“' | '‘' | '„') => within_curly_quotes(typed).map(fold),
        _ if matches!(typed, "~" | "null") => Some(String::new()),
        _ => None,
    };
    meant.unwrap_or_else(|| fold(typed)).trim().to_owned()
}

/// For values that are never prose, where ` # …` is a comment.
pub fn word(typed: &str) -> String {
    let is_quoted = typed.trim_start().starts_with(['"', '\'']);
    text(if is_quoted { typed } else { without_comment(typed) })
}

pub fn flag(word: &str) -> Option<bool> {
    match word.split(" #").next()?.trim_end().to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

/// A YAML list or a comma-separated string. It is split here because YAML takes an unquoted `*.ts` for an alias.
pub fn list(typed: &str) -> Vec<String> {
    let items: Vec<&str> = lines(typed, 0)
        .map(|line| without_comment(line.text).trim())
        .filter(|line| !line.starts_with('#') && !is_block_header(line) && !matches!(*line, "~" | "null"))
        .map(|line| line.strip_prefix("- ").unwrap_or(line))
        .collect();
    let joined = items.join(",");
    let joined = joined.trim_matches(',');
    let mut braces = 0_usize;
    joined
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .unwrap_or(joined)
        .split(|c| {
            braces = (braces + usize::from(c == '{')).saturating_sub(usize::from(c == '}'));
            c == ',' && braces == 0
        })
        .map(|item| item.trim_matches(|c: char| c.is_whitespace() || "\"'“”„‘’".contains(c)).to_owned())
        .filter(|item| !item.is_empty())
        .collect()
}

fn quoted(typed: &str, quote: char) -> Option<String> {
    let indented: Vec<&str> = lines(typed, 0).map(|line| line.text.trim_start()).collect();
    strict(&indented.join("\n ")).or_else(|| {
        // `"Say "hi" first"` is wrapped in quotes; `"Yes" beats "no"` only starts and ends with one.
        let inner = typed.strip_prefix(quote)?.strip_suffix(quote)?;
        let closes_early = inner.split_once(quote).is_some_and(|(before, after)| {
            !before.is_empty() && !before.ends_with([' ', '(', '\\']) && !after.starts_with(char::is_alphanumeric)
        });
        (!closes_early).then(|| fold(inner))
    })
}

/// A word processor's. Its closing single quote is also its apostrophe.
fn within_curly_quotes(typed: &str) -> Option<&str> {
    let inner = |(open, close, foreign)| {
        typed.strip_prefix(open)?.strip_suffix(close).filter(|inner: &&str| !inner.contains(foreign))
    };
    [('“', '”', '”'), ('‘', '’', '‘'), ('„', '“', '“')].into_iter().find_map(inner)
}

fn block(typed: &str) -> Option<String> {
    let header = lines(typed, 0).next().filter(|line| is_block_header(without_comment(line.text).trim_end()))?;
    let content: Vec<&str> = lines(typed, header.next).map(|line| line.text).collect();
    strict(&format!("{}\n{}", header.text, content.join("\n"))).or_else(|| {
        // Tabs, or uneven or missing indentation.
        let trimmed: Vec<&str> = content.iter().map(|line| line.trim()).collect();
        Some(if typed.starts_with('|') { trimmed.join("\n") } else { fold(&trimmed.join("\n")) })
    })
}

fn is_block_header(line: &str) -> bool {
    line.strip_prefix(['|', '>']).is_some_and(|rest| rest.len() <= 2 && rest.chars().all(|c| "+-123456789".contains(c)))
}

fn strict(value: &str) -> Option<String> {
    match yaml::parse(&format!("key: {value}\n")) {
        Ok(Pod::Hash(mut map)) if map.len() == 1 => map.remove("key")?.as_string().ok(),
        _ => None,
    }
}

/// Joins wrapped lines as YAML does: with a space, or with a line break for each blank line.
fn fold(typed: &str) -> String {
    let mut folded = String::new();
    for line in lines(typed, 0).map(|line| line.text.trim()) {
        if line.is_empty() {
            folded.push('\n');
        } else if folded.is_empty() || folded.ends_with('\n') {
            folded.push_str(line);
        } else if !line.starts_with("# ") {
            folded.extend([" ", line]);
        }
    }
    folded
}

pub(super) fn without_comment(typed: &str) -> &str {
    let comment = typed
        .match_indices('#')
        .map(|(at, _)| at)
        .find(|&at| typed[..at].ends_with([' ', '\t']) && !typed[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
    &typed[..comment.unwrap_or(typed.len())]
}

/// `key: # a note`, with the value on the lines below.
fn without_leading_comment(typed: &str) -> &str {
    match lines(typed, 0).next() {
        Some(line) if line.text.trim_start().starts_with("# ") && line.next < typed.len() => &typed[line.next..],
        _ => typed,
    }
}
