//! Finds the places where a user's own words refer to a skill. Pasted material refers to none.

use std::cell::OnceCell;
use std::ops::Range;

use knowhow_base::wording::is_unspaced;
use knowhow_rank::{ParsedMessage, head};
use knowhow_skill::address::{PUNCTUATION, SCHEME, uris};
use rustc_hash::FxHashMap;

use crate::library::{Library, Skill, SkillId};

/// Only so many references of each form are read, since each is compared with every name.
const MAX_REFERENCES: usize = 32;
/// A name in words is looked for in so much of each passage. Whatever is longer was not typed.
const MAX_SEARCHED_BYTES: usize = 16 * 1024;
const MAX_WORDS_IN_A_NAME: usize = 6;
/// What may close around a name, as in "(see $name)".
const CLOSING_MARKS: [char; 6] = [')', '`', '"', '\'', '”', '」'];

/// The way in which a message refers to a skill.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// `$name`
    Dollar,
    /// `skill://local/name`
    Uri,
    /// "the name skill", or "skill name"
    Phrase,
    /// The name alone, as in "stop using name". This can rule a skill out, but not ask for it.
    Bare,
}

/// A place in a message that refers to a skill, or looks as if it did.
pub struct Reference<'a> {
    /// All of the reference, with its `$` or the word "skill".
    pub range: Range<usize>,
    pub form: Form,
    /// The name or URI as it was typed.
    pub spelling: &'a str,
    pub target: Option<Target>,
}

/// The skill that a name or URI stands for.
#[derive(Clone, Copy)]
pub struct Target {
    pub skill: SkillId,
    /// It was given by its bare name, which a package's own skill may hold for now.
    pub by_name: bool,
}

/// The references in a message, in order and without overlaps.
pub fn find<'a>(library: &Library, message: &ParsedMessage<'a>) -> Vec<Reference<'a>> {
    let names = LooseNames { library, skills: OnceCell::new() };
    let mut references = Vec::new();
    let dollars = message.requests().flat_map(|(offset, text)| dollar_names(&names, offset, text));
    references.extend(dollars.take(MAX_REFERENCES));
    let uris = message.requests().flat_map(|(offset, text)| uri_references(library, offset, text));
    references.extend(uris.take(MAX_REFERENCES));
    let in_words = message.requests().flat_map(|(offset, text)| names_in_words(&names, offset, text));
    references.extend(in_words.take(MAX_REFERENCES));
    references.sort_by_key(|reference| reference.range.start);
    references.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    references
}

/// The skill that `text` starts with, and the length of its name. A name may hold spaces, so the longest wins.
pub fn leading_skill(library: &Library, text: &str) -> Option<(Target, usize)> {
    let is_spelled_out = |skill: &Skill| {
        let Some(rest) = text.strip_prefix(skill.name()) else { return false };
        let changes_script = rest.starts_with(is_unspaced) && !skill.name().ends_with(is_unspaced);
        let has_wide_mark = rest.starts_with(|c| is_unspaced(c) && PUNCTUATION.contains(&c));
        let next = rest.trim_start_matches(is_closing).chars().next();
        !skill.qualified && (changes_script || has_wide_mark || next.is_none_or(char::is_whitespace))
    };
    let spelled_out = library.iter().filter(|(_, skill)| is_spelled_out(skill));
    if let Some((position, skill)) = spelled_out.max_by_key(|(_, skill)| skill.name().len()) {
        return Some((Target { skill: position, by_name: true }, skill.name().len()));
    }
    let quoted = ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.split_once(quote));
    let (name, length) = match quoted {
        Some((name, _)) => (name, name.len() + 2),
        None => (first_word(text), first_word(text).len()),
    };
    let skill = if name.starts_with(SCHEME) { library.resolve(name).ok()?.0 } else { library.find(name)? };
    Some((Target { skill, by_name: false }, length))
}

fn is_closing(c: char) -> bool {
    PUNCTUATION.contains(&c) || CLOSING_MARKS.contains(&c)
}

fn first_word(text: &str) -> &str {
    text[..text.find(char::is_whitespace).unwrap_or(text.len())].trim_end_matches(is_closing)
}

fn dollar_names<'a>(names: &LooseNames, offset: usize, text: &'a str) -> impl Iterator<Item = Reference<'a>> {
    text.match_indices('$').filter_map(move |(at, _)| {
        let rest = &text[at + 1..];
        let is_inside_a_word = text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || "\\/${".contains(c));
        if is_inside_a_word || rest.is_empty() || rest.starts_with(char::is_whitespace) {
            return None;
        }
        // `$Deploy` means the skill, and `$HOME` does not.
        let in_other_case = || {
            let word = Some(first_word(rest))
                .filter(|word| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase))?;
            Some((names.find(word)?, word.len()))
        };
        let found = leading_skill(names.library, rest).or_else(in_other_case);
        let length = found.map_or_else(|| first_word(rest).len(), |(_, length)| length);
        let range = offset + at..offset + at + 1 + length;
        Some(Reference { range, form: Form::Dollar, spelling: &rest[..length], target: found.map(|found| found.0) })
    })
}

fn uri_references<'a>(library: &Library, offset: usize, text: &'a str) -> impl Iterator<Item = Reference<'a>> {
    let mut searched = 0;
    uris(text).filter_map(move |uri| {
        let at = searched + text[searched..].find(uri)?;
        searched = at + SCHEME.len();
        let unpunctuated = uri.trim_end_matches(PUNCTUATION);
        let before_other_script = uri.split(is_unspaced).next()?.trim_end_matches(PUNCTUATION);
        let found = [uri, unpunctuated, before_other_script]
            .into_iter()
            .find_map(|spelling| Some((spelling, library.resolve(spelling).ok()?.0)));
        let spelling = found.map_or(unpunctuated, |(spelling, _)| spelling);
        let target = found.map(|(_, skill)| Target { skill, by_name: false });
        Some(Reference { range: offset + at..offset + at + spelling.len(), form: Form::Uri, spelling, target })
    })
}

/// Finds "the NAME skill", "skill NAME", "the NAME and NAME skills" and "using NAME".
fn names_in_words<'a>(names: &LooseNames, offset: usize, text: &'a str) -> Vec<Reference<'a>> {
    let words = word_ranges(head(text, MAX_SEARCHED_BYTES));
    let is = |at: usize, wanted: &[&str]| {
        words.get(at).is_some_and(|word| wanted.iter().any(|wanted| text[word.clone()].eq_ignore_ascii_case(wanted)))
    };
    let reference = |form, whole: Range<usize>, name: Range<usize>| {
        let spelling = &text[words[name.start].start..words[name.end - 1].end];
        let range = offset + words[whole.start].start..offset + words[whole.end - 1].end;
        Reference { range, form, spelling, target: names.find(spelling) }
    };
    let is_known = |reference: &Reference| reference.target.is_some();
    let mut references = Vec::new();
    for at in (0..words.len()).filter(|&at| is(at, &["skill", "skills", "use", "using"])).take(MAX_REFERENCES) {
        let has_next = at + 1 < words.len();
        if is(at, &["skill"]) {
            let starts = at.saturating_sub(MAX_WORDS_IN_A_NAME)..at;
            let before = starts.map(|start| reference(Form::Phrase, start..at + 1, start..at));
            let after = has_next.then(|| reference(Form::Phrase, at..at + 2, at + 1..at + 2));
            let unknown = || (at > 0).then(|| reference(Form::Phrase, at - 1..at + 1, at - 1..at));
            references.extend(before.chain(after).find(is_known).or_else(unknown));
        } else if is(at, &["skills"]) {
            let listed = (0..at).rev().filter(|&name| !is(name, &["and", "or", "the"]));
            references.extend(
                listed.map(|name| reference(Form::Phrase, name..name + 1, name..name + 1)).take_while(is_known),
            );
        } else if has_next && at > 0 && is(at - 1, &["stop", "quit", "not", "don't", "don’t", "dont", "never"]) {
            references.push(reference(Form::Bare, at + 1..at + 2, at + 1..at + 2));
        }
    }
    references.retain(|reference| reference.form == Form::Phrase || is_known(reference));
    references
}

/// Where the words of `text` stand, without the marks around them.
fn word_ranges(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut end = 0;
    for piece in text.split_inclusive(char::is_whitespace) {
        end += piece.len();
        let from_word = piece.trim_start_matches(['(', '`', '"', '\'', '“', '*']);
        let word = from_word.trim_end().trim_end_matches(is_closing);
        if !word.is_empty() {
            ranges.push(end - from_word.len()..end - from_word.len() + word.len());
        }
    }
    ranges
}

/// The library's names as they are spelled in prose, where "Code Review" stands for `code-review`.
struct LooseNames<'a> {
    library: &'a Library,
    /// Built on first use, since most messages name no skill in words.
    skills: OnceCell<FxHashMap<String, SkillId>>,
}

impl LooseNames<'_> {
    fn find(&self, spelling: &str) -> Option<Target> {
        let skills = self.skills.get_or_init(|| {
            let named = self.library.iter().filter(|(_, skill)| !skill.qualified);
            named.rev().map(|(position, skill)| (loose_spelling(skill.name()), position)).collect()
        });
        skills.get(&loose_spelling(spelling)).map(|&skill| Target { skill, by_name: true })
    }
}

/// A name in lower case, with hyphens between its words.
pub fn loose_spelling(name: &str) -> String {
    name.to_lowercase().replace([' ', '_'], "-")
}
