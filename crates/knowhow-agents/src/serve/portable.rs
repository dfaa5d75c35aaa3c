//! Whether every client reads a frontmatter alike. One reads a subset of YAML, another YAML 1.1, where `no` is false.
//!
//! When in doubt the answer is no, which only costs a rewritten frontmatter.

use knowhow_base::lines::lines;
use knowhow_skill::frontmatter::{Frontmatter, yaml};

const NOT_TEXT: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "null", "true", "false"];

pub fn is_portable(text: &str, frontmatter: &Frontmatter) -> bool {
    let fence = &frontmatter.fence;
    let is_fence = |line: &str| matches!(line, "---\n" | "---\r\n");
    let block = &text[fence.block.clone()];
    frontmatter.strict.is_ok()
        && is_fence(&text[..fence.block.start])
        && is_fence(&text[fence.block.end..fence.body_start])
        && block.lines().all(|line| line.chars().all(is_printable))
        && has_simple_lines(block)
}

/// Neither a control character nor anything else that some YAML reader takes for a line break or refuses.
pub fn is_printable(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether it is a key that needs no quotes.
pub fn is_word(key: &str) -> bool {
    is_text(key) && key.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
}

fn has_simple_lines(block: &str) -> bool {
    // The indent of the line that opened a block of text, while inside one.
    let mut text_under = None;
    lines(block, 0).filter(|line| !line.is_blank()).all(|line| {
        if text_under.is_some_and(|indent| line.indent() > indent) {
            return true;
        }
        let content = line.text.trim_matches(' ');
        let item = content.strip_prefix("- ").unwrap_or(content);
        let pair = item.split_once(": ").or_else(|| Some((item.strip_suffix(':')?, "")));
        let value = match pair {
            Some((key, value)) if is_word(key) => value.trim_start_matches(' '),
            Some(_) if !item.starts_with(['"', '\'', '#']) => return false,
            _ => item,
        };
        let opens_text = matches!(value, "|" | "|-" | ">" | ">-") && item == content;
        text_under = opens_text.then(|| line.indent());
        opens_text || value.is_empty() || value.starts_with('#') || is_simple_value(value)
    })
}

fn is_simple_value(value: &str) -> bool {
    match value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(items) => {
            let is_simple = |item: &str| !item.contains([':', '?', '#', '[', '{']) && is_simple_scalar(item.trim());
            items.is_empty() || items.split(',').all(is_simple)
        }
        None => is_simple_scalar(value),
    }
}

fn is_simple_scalar(value: &str) -> bool {
    let is_quoted_on_one_line = || value.starts_with(['"', '\'']) && yaml::parse(&format!("key: {value}")).is_ok();
    let is_integer = value.parse::<i32>().is_ok_and(|number| number.to_string() == value);
    let is_version = value.matches('.').count() == 2 && value.split('.').all(|part| part.parse::<u32>().is_ok());
    matches!(value, "true" | "false") || is_integer || is_version || is_text(value) || is_quoted_on_one_line()
}

fn is_text(value: &str) -> bool {
    let uncommented = value.split(" #").next().unwrap_or(value).trim_end();
    value.starts_with(char::is_alphabetic) && !NOT_TEXT.iter().any(|word| word.eq_ignore_ascii_case(uncommented))
}
