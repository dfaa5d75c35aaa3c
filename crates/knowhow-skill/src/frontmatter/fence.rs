//! Where the frontmatter starts and ends. `---` is also a Markdown rule, and authors forget to close it.

use std::ops::Range;

use knowhow_base::lines::{Line, lines};

use super::key::{Key, is_unseen, known_key, split_key};
use super::yaml;

pub(super) const MAX_FRONTMATTER_BYTES: usize = 16 * 1024;

/// The place of a file's frontmatter, in bytes.
#[derive(Clone, Debug)]
pub struct Fence {
    /// Where the opening line starts.
    pub start: usize,
    /// The lines between the fences. It starts within the opening line if a key follows the dashes.
    pub block: Range<usize>,
    pub is_closed: bool,
    pub body_start: usize,
}

impl Fence {
    /// As in `---name: x`.
    pub fn runs_into_key(&self, text: &str) -> bool {
        !self.block.is_empty() && !text[..self.block.start].ends_with(['\n', '\r'])
    }
}

pub fn find(text: &str) -> Option<Fence> {
    let opening = opening_line(text)?;
    let inside = lines(text, opening.next);
    let indent = inside.clone().find(|line| split_key(line.text).is_some()).map_or(0, |line| line.indent());
    // After a plain opening, a long dash is text.
    let is_plain = opening.text.contains("---");
    let closing = closing_line(inside, indent, |line| is_dashes(line) || (!is_plain && is_autocorrected(line)));
    let before_closing = &text[..closing.map_or(text.len(), |closing| closing.start)];
    let fields_end = fields_end(lines(before_closing, opening.next), indent);

    let (end, is_closed, body_start) = match closing {
        Some(closing) if is_all_frontmatter(before_closing, opening.next, fields_end) => {
            (closing.start, true, closing.next)
        }
        _ => (fields_end?, false, fields_end?),
    };
    let is_usual = is_plain && opening.next > opening.end();
    let is_certain = is_closed && is_usual && !text[..opening.start].trim_start().starts_with('#');
    (is_certain || lines(&text[..end], opening.next).any(|line| usual_key(line.text).is_some())).then_some(Fence {
        start: opening.start,
        block: opening.next..end,
        is_closed,
        body_start,
    })
}

/// The first line after blank lines and comments, if it is a fence.
fn opening_line(text: &str) -> Option<Line<'_>> {
    let mut in_comment = false;
    for line in lines(text, 0) {
        let content = line.text.trim_matches(is_unseen);
        if in_comment || content.starts_with("<!--") {
            in_comment = !content.contains("-->");
        } else if !content.is_empty() && !content.starts_with('#') {
            let is_alone = is_dashes(content.strip_suffix("yaml").unwrap_or(content).trim_end());
            return if is_alone { Some(line) } else { irregular_opening(text, line) };
        }
    }
    None
}

/// Dashes that autocorrect has lengthened, or those of `---name: x` as a line of their own. Either could be ordinary
/// text, so it must open the file and lead straight to a known key.
fn irregular_opening<'a>(text: &'a str, line: Line<'a>) -> Option<Line<'a>> {
    if !text[..line.start].trim().is_empty() {
        return None;
    }
    if is_autocorrected(line.text.trim()) {
        return usual_key(lines(text, line.next).find(|line| !line.is_blank())?.text).map(|_| line);
    }
    let rest = line.text.trim_start().strip_prefix("---")?.trim_start_matches('-').trim_start();
    let dashes = &line.text[..line.text.len() - rest.len()];
    let opening = Line { text: dashes, start: line.start, next: line.start + dashes.len() };
    (usual_key(rest).is_some() && !rest.contains("---")).then_some(opening)
}

/// One space before the dashes is a slip, unless they are in a block of text. A real indent puts them inside a value.
fn closing_line<'a>(
    mut lines: impl Iterator<Item = Line<'a>>,
    indent: usize,
    is_fence: impl Fn(&str) -> bool,
) -> Option<Line<'a>> {
    let mut in_block = false;
    lines.find(|line| {
        if let Some((_, value)) = split_key(line.text).filter(|_| line.indent() <= indent) {
            in_block = value.trim_start().starts_with(['|', '>']);
        }
        (is_fence(line.text.trim()) || line.text.trim_end() == "...")
            && line.indent() <= indent + usize::from(!in_block)
    })
}

fn is_dashes(text: &str) -> bool {
    let dashes = text.split_once(" #").map_or(text, |(dashes, _comment)| dashes.trim_end());
    dashes.len() >= 3 && dashes.bytes().all(|byte| byte == b'-')
}

/// One long dash may stand for all three hyphens.
fn is_autocorrected(text: &str) -> bool {
    text.contains(['–', '—']) && text.chars().all(|c| matches!(c, '-' | '–' | '—'))
}

/// A known key in lower case. "Name: Bob" may as well be a sentence.
fn usual_key(line: &str) -> Option<Key> {
    known_key(line).filter(|_| !line.trim_start().starts_with(char::is_uppercase))
}

/// False where the `---` that ends `text` is a rule in the body of a file whose fence was never closed.
fn is_all_frontmatter(text: &str, start: usize, fields_end: Option<usize>) -> bool {
    let rest = lines(text, fields_end.unwrap_or(start));
    if rest.clone().all(|line| line.is_blank() || line.text.trim_start().starts_with('#')) {
        return true;
    }
    let has_heading = rest.clone().any(|line| line.text.starts_with('#'));
    let has_code = rest.clone().any(|line| line.text.starts_with("```"));
    // A rule has a blank line above it, and a fence seldom does.
    let is_tight = rest.clone().last().is_some_and(|line| !line.is_blank());
    let given: Vec<Key> =
        lines(&text[..fields_end.unwrap_or(start)], start).filter_map(|line| known_key(line.text)).collect();
    let mut later_keys = rest.filter(|line| line.indent() == 0).filter_map(|line| usual_key(line.text));

    let reads_as_fields =
        (is_tight && !has_heading && fields_end.is_some()) || later_keys.any(|key| !given.contains(&key));
    let is_yaml = || text.len() - start <= MAX_FRONTMATTER_BYTES && yaml::is_mapping(&text[start..]);
    (reads_as_fields && !has_code) || ((is_tight || !has_heading) && is_yaml())
}

/// Where the leading run of fields ends, or `None` if the text does not start with one.
fn fields_end<'a>(lines: impl Iterator<Item = Line<'a>>, indent: usize) -> Option<usize> {
    let mut end = None;
    let mut follows_heading = false;
    for line in lines.filter(|line| !line.is_blank()) {
        let content = line.text.trim_start();
        let is_indented = line.indent() > indent && end.is_some();
        if content.starts_with('#') && !is_indented {
            follows_heading = true;
            continue;
        }
        let is_key = split_key(content).is_some();
        let belongs = match end {
            None => is_key,
            Some(end) if end == line.start => is_key || is_indented || content.starts_with("- "),
            // After a gap, "Note: …" is more likely a sentence than a key, and what is indented under a heading is code.
            Some(_) if is_indented => !follows_heading,
            Some(_) => is_key && (content.starts_with(char::is_lowercase) || known_key(content).is_some()),
        };
        if !belongs {
            break;
        }
        (end, follows_heading) = (Some(line.next), false);
    }
    end
}
