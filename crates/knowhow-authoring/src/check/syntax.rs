//! Where a strict YAML reader sees another frontmatter than Knowhow does, and how to make the two agree.

use std::ops::Range;

use gray_matter::Pod;
use knowhow_base::lines::{lines, trimmed};
use knowhow_base::problem::{Code, FileProblem};
use knowhow_base::wording::one_line;
use knowhow_skill::frontmatter::{Field, Frontmatter, Key, value, yaml};

use super::finding::RawFinding;
use super::repair::{Repair, indent, is_mapping};
use crate::yaml::quoted;

const TEXT_KEYS: [Key; 4] = [Key::Name, Key::Description, Key::WhenToUse, Key::ArgumentHint];
const MAX_TYPOS: usize = 2;
/// Shorter keys are within two typos of too many other words.
const MIN_LETTERS_FOR_TYPOS: usize = 8;
const MAX_QUOTED_CHARS: usize = 60;

/// Adds a repair, where there is one, to a warning that loading gave.
pub fn with_repair(frontmatter: &Frontmatter, problem: &FileProblem) -> RawFinding {
    let Frontmatter { text, fence, .. } = frontmatter;
    let repair = match problem.code {
        Code::InvalidYaml => make_valid(frontmatter),
        Code::UnclosedFrontmatter => {
            let (end, at) = (frontmatter.line_end(), fence.block.end);
            let start = if text[..at].ends_with(['\n', '\r']) { "" } else { end };
            Some(Repair::new("Close the frontmatter", at..at, format!("{start}---{end}")))
        }
        Code::IrregularFence => {
            let dashes = format!("---{}", frontmatter.line_end());
            Some(Repair::new("Move the key to the next line", fence.start..fence.block.start, dashes))
        }
        // A comment there has no other place that would leave the body as it is.
        Code::TextBeforeFrontmatter if text[..fence.start].trim().is_empty() => {
            Some(Repair::new("Remove the blank lines above the frontmatter", 0..fence.start, ""))
        }
        _ => None,
    };
    RawFinding::repairable(problem.clone(), repair)
}

/// Finds unknown keys that are a typo away from a known one.
pub fn near_misses(frontmatter: &Frontmatter) -> Vec<RawFinding> {
    let near_miss = |field: &Field| {
        let is_near = |key: &Key| {
            key.spelling().len() >= MIN_LETTERS_FOR_TYPOS
                && frontmatter.field(*key).is_none()
                && field.key.len().abs_diff(key.spelling().len()) <= MAX_TYPOS
                && strsim::osa_distance(field.key, key.spelling()) <= MAX_TYPOS
        };
        // Some agents' rules have a `trigger` that says when they apply, as in `trigger: always_on`.
        let is_mode = field.key == "trigger" && !frontmatter.text[field.value.clone()].trim().contains([' ', ',', '[']);
        let meant = Key::ALL.into_iter().find(is_near).filter(|_| !is_mode)?;
        let message = format!("\"{}\" is ignored. Did you mean {}?", field.key, meant.spelling());
        Some(
            FileProblem::new(Code::MisspelledKey, message)
                .within(frontmatter.text, field.key_range(frontmatter.text))
                .into(),
        )
    };
    frontmatter.fields.iter().filter_map(near_miss).collect()
}

/// Finds what other agents read differently, although they report no YAML error.
pub fn misreadings(frontmatter: &Frontmatter) -> Vec<RawFinding> {
    let mut findings = irregular_fences(frontmatter);
    findings.extend(Key::ALL.into_iter().filter_map(|key| respelled_key(frontmatter, key)));
    if frontmatter.strict.is_ok() && !is_mapping(frontmatter) && !frontmatter.fields.is_empty() {
        let message = "YAML finds no keys in this frontmatter. Write each as key: value, with a space.";
        let problem = FileProblem::new(Code::InvalidYaml, message).within(frontmatter.text, frontmatter.opening());
        findings.push(RawFinding::repairable(problem, make_valid(frontmatter)));
    }
    // Each field alone, so that an error in one does not hide a misreading of another.
    findings.extend(TEXT_KEYS.into_iter().filter_map(|key| {
        let field = frontmatter.field(key)?;
        misread_value(frontmatter, key, field, &field.strict_value(frontmatter.text)?)
    }));
    findings
}

fn irregular_fences(frontmatter: &Frontmatter) -> Vec<RawFinding> {
    let Frontmatter { text, fence, .. } = frontmatter;
    let starts = [(!fence.runs_into_key(text)).then_some(fence.start), fence.is_closed.then_some(fence.block.end)];
    let fences = starts.into_iter().flatten().filter_map(|start| lines(text, start).next());
    let finding = |range: Range<usize>| {
        let message = "Other agents may not take this line for the edge of the frontmatter. Write exactly ---.";
        let problem = FileProblem::new(Code::IrregularFence, message).within(text, range.clone());
        RawFinding::repairable(problem, Some(Repair::new("Write ---", range, "---")))
    };
    fences.filter(|line| line.text.trim_end() != "---").map(|line| finding(line.start..line.end())).collect()
}

fn respelled_key(frontmatter: &Frontmatter, key: Key) -> Option<RawFinding> {
    let spelling = key.spelling();
    // No other agent reads triggers, so their spelling matters to none.
    let field = frontmatter.field(key).filter(|field| field.key != spelling && key != Key::Triggers)?;
    let range = field.key_range(frontmatter.text);
    let message = format!("Knowhow reads \"{}\" as {spelling}. Other agents may not.", field.key);
    let problem = FileProblem::new(Code::MisspelledKey, message).within(frontmatter.text, range.clone());
    Some(RawFinding::repairable(problem, Some(Repair::new(format!("Write {spelling}"), range, spelling))))
}

fn misread_value(frontmatter: &Frontmatter, key: Key, field: &Field, strict: &Pod) -> Option<RawFinding> {
    let spelling = key.spelling();
    let meant = if key == Key::Name { frontmatter.word(key) } else { frontmatter.prose(key) };
    let typed = &frontmatter.text[field.value.clone()];
    let not_a_string = |kind: &str| {
        let outcome = match key {
            Key::ArgumentHint => "so Copilot CLI refuses the skill",
            _ => "where other agents expect text",
        };
        FileProblem::new(
            Code::NotAString,
            format!("YAML reads this {spelling} as {kind}, {outcome}. Put it in quotes."),
        )
    };
    let problem = match strict {
        Pod::Array(_) => not_a_string("a list"),
        Pod::Hash(_) => not_a_string("a mapping"),
        Pod::Integer(_) | Pod::Float(_) => not_a_string("a number"),
        Pod::Boolean(_) => not_a_string("true or false"),
        Pod::String(_) | Pod::Null => {
            let read = if let Pod::String(read) = strict { read } else { "" };
            if read.split_whitespace().eq(meant.split_whitespace()) {
                return None;
            }
            let message = match meant.strip_prefix(read.trim_end()).map(str::trim_start) {
                Some(rest) if rest.starts_with('#') => format!(
                    "YAML takes \"{}\" for a comment, so other agents get this {spelling} without it. Put the value \
                     in quotes.",
                    one_line(rest, MAX_QUOTED_CHARS)
                ),
                _ => format!("Other agents read this {spelling} as \"{}\".", one_line(read, MAX_QUOTED_CHARS)),
            };
            FileProblem::new(Code::MisreadValue, message)
        }
    };
    // Only the author knows whether ` # ` starts a comment, or how a list of lines should read as one text.
    let is_clear = !typed.contains(" # ") && !lines(typed, 0).next().is_some_and(|line| line.is_blank());
    let range = trimmed(frontmatter.text, field.value.clone());
    let repair = is_clear.then(|| Repair::new(format!("Put the {spelling} in quotes"), range, quoted(&meant)));
    Some(RawFinding::repairable(frontmatter.at_value(key, problem), repair))
}

/// Rewrites each field that YAML refuses. Unless that makes the whole valid, there is no repair.
fn make_valid(frontmatter: &Frontmatter) -> Option<Repair> {
    let text = frontmatter.text;
    let mut repair = Repair { title: "Put the value in quotes".to_owned(), edits: Vec::new() };
    for field in &frontmatter.fields {
        // Text that was pasted from a page may have a no-break space after its colon.
        let typed = text[field.value.clone()].trim_start_matches(|c: char| c.is_whitespace() && !c.is_ascii());
        let head = field.start..field.value.end - typed.len();
        let is_spaced = typed.is_empty() || typed.starts_with(char::is_whitespace);
        let key_indent = lines(text, field.start).next().map_or("", |line| &line.text[..line.indent()]);
        if key_indent != indent(frontmatter) || !text[head.clone()].ends_with(':') || !is_spaced {
            let space = if is_spaced { "" } else { " " };
            repair.title = "Repair the YAML".to_owned();
            repair.edits.push((head, format!("{}{}:{space}", indent(frontmatter), field.key)));
        }
        if !yaml::is_mapping(&format!("key: {typed}")) {
            repair.edits.push((trimmed(text, field.value.clone()), valid_value(frontmatter, field)?));
        }
    }
    let repaired = repair.apply(text);
    Frontmatter::find(&repaired).ok()?.filter(is_mapping).map(|_| repair)
}

fn valid_value(frontmatter: &Frontmatter, field: &Field) -> Option<String> {
    let typed = &frontmatter.text[field.value.clone()];
    let may_be_alias =
        typed.trim_start().starts_with('*') && frontmatter.text[frontmatter.fence.block.clone()].contains(": &");
    // Quoting would drop a line that is a comment.
    let has_comment_line = lines(typed, 0).any(|line| line.text.trim_start().starts_with('#'));
    match Key::recognize(field.key) {
        _ if may_be_alias || has_comment_line => None,
        Some(Key::Paths) if !typed.contains(" #") => {
            let paths: Vec<String> = value::list(typed).iter().map(|path| quoted(path)).collect();
            Some(if let [only] = paths.as_slice() { only.clone() } else { format!("[{}]", paths.join(", ")) })
        }
        Some(Key::Description | Key::WhenToUse | Key::ArgumentHint) => Some(quoted(&value::text(typed))),
        // Knowhow cannot prove what other keys mean, so it quotes only what is plainly one line of text.
        _ => {
            let is_plain_line = !typed.contains(['\n', '\r'])
                && !typed.contains(" #")
                && !typed.trim_start().starts_with(['[', '{', '"', '\'', '|', '>', '&', '!', '-']);
            is_plain_line.then(|| quoted(typed.trim()))
        }
    }
}
