//! Where the frontmatter starts and ends. `---` is also a Markdown rule, and authors forget to close it.

use std::ops::Range;

use super::key::{known_key, split_key};
use super::{MAX_FRONTMATTER_BYTES, yaml};
use crate::text::{Line, lines};

#[derive(Clone, Debug)]
pub struct Fence {
    /// Where the opening line starts.
    pub start: usize,
    /// The lines between the fences.
    pub block: Range<usize>,
    pub is_closed: bool,
    pub body_start: usize,
}

pub fn find(text: &str) -> Option<Fence> {
    let opening = opening_line(text)?;
    let inside = lines(text, opening.next);
    let indent = inside.clone().find(|line| split_key(line.text).is_some()).map_or(0, |line| line.indent());
    // One space or so before the dashes is a slip; a real indent puts them inside a value.
    let closing = inside.clone().find(|line| is_closing(line.text) && line.indent() <= indent + 1);
    let fence =
        |end, is_closed, body_start| Fence { start: opening.start, block: opening.next..end, is_closed, body_start };

    let found = match closing {
        Some(closing) if is_all_frontmatter(&text[opening.next..closing.start], indent) => {
            fence(closing.start, true, closing.next)
        }
        _ => {
            let end = fields_end(inside, indent, false)?;
            match lines(text, end).next().filter(|line| is_closing(line.text)) {
                Some(closing) => fence(end, true, closing.next),
                None => fence(end, false, end),
            }
        }
    };
    let is_certain = found.is_closed && !text[..opening.start].trim_start().starts_with('#');
    let has_known_key = || lines(&text[found.block.clone()], 0).any(|line| known_key(line.text).is_some());
    (is_certain || has_known_key()).then_some(found)
}

/// The first line after blank lines and comments, if it is a fence.
fn opening_line(text: &str) -> Option<Line<'_>> {
    let mut in_comment = false;
    for line in lines(text, 0) {
        let content = line.text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
        if in_comment || content.starts_with("<!--") {
            in_comment = !content.contains("-->");
        } else if !content.is_empty() && !content.starts_with('#') {
            return is_dashes(content.strip_suffix("yaml").unwrap_or(content).trim_end()).then_some(line);
        }
    }
    None
}

fn is_dashes(text: &str) -> bool {
    text.len() >= 3 && text.bytes().all(|byte| byte == b'-')
}

fn is_closing(line: &str) -> bool {
    is_dashes(line.trim()) || line.trim_end() == "..."
}

/// False where the second `---` is a rule in the body of a file whose fence was never closed.
fn is_all_frontmatter(block: &str, indent: usize) -> bool {
    let end = fields_end(lines(block, 0), indent, true);
    let rest = lines(block, end.unwrap_or(0));
    if rest.clone().all(|line| line.is_blank() || line.text.trim_start().starts_with('#')) {
        return true;
    }
    let has_code = rest.clone().any(|line| line.text.starts_with("```"));
    let has_more_keys = rest.clone().any(|line| {
        line.indent() <= indent
            && line.text.trim_start().starts_with(char::is_lowercase)
            && known_key(line.text).is_some()
    });
    let is_yaml = || block.len() <= MAX_FRONTMATTER_BYTES && yaml::is_mapping(block);
    (has_more_keys && !has_code) || (rest.last().is_some_and(|line| !line.is_blank()) && is_yaml())
}

/// Where the leading run of fields ends, or `None` if the text does not start with one.
fn fields_end<'a>(lines: impl Iterator<Item = Line<'a>>, indent: usize, allow_wrapped: bool) -> Option<usize> {
    let mut end = None;
    for line in lines {
        let content = line.text.trim_start();
        let is_indented = line.indent() > indent && end.is_some();
        if content.is_empty() || (content.starts_with('#') && !is_indented) {
            continue;
        }
        let is_key = split_key(content).is_some();
        let belongs = match end {
            _ if is_closing(content) && line.indent() <= indent + 1 => false,
            None => is_key,
            Some(end) if end == line.start => is_key || is_indented || allow_wrapped || content.starts_with("- "),
            // After a gap, "Note: …" is more likely a sentence than a key.
            Some(_) => {
                is_indented || (is_key && (content.starts_with(char::is_lowercase) || known_key(content).is_some()))
            }
        };
        if !belongs {
            break;
        }
        end = Some(line.next);
    }
    end
}
