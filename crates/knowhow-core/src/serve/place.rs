//! Where a skill is served. The standard wants a valid name as the last part of its folder's URI.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{SKILL_FILE, is_served};
use crate::library::address::{LOCAL, SCHEME};
use crate::library::{Library, Skill};
use crate::standard::MAX_NAME_CHARS;

const RESERVED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

pub struct Place<'a> {
    pub skill: &'a Skill,
    /// As the standard allows it, if the skill's own has a Latin letter or a digit.
    pub name: Option<String>,
    /// The skill's usual URI, followed by `name` if it ends otherwise.
    pub root: String,
}

impl<'a> Place<'a> {
    pub fn new(library: &Library, skill: &'a Skill) -> Self {
        let (uri, name) = (skill.uri(&library.workspace), standard_name(skill.name()));
        let root = match &name {
            Some(name) if *name != skill.id(&library.workspace) => format!("{uri}/{name}"),
            _ => uri,
        };
        Self { skill, name, root }
    }

    /// The skill, and the path within it. The URIs that the tools give are understood too.
    pub fn find(library: &'a Library, uri: &str) -> Option<(Self, String)> {
        let decode = |text: &str| Some(percent_decode_str(text).decode_utf8().ok()?.into_owned());
        let path = uri.strip_prefix(SCHEME)?.strip_prefix(LOCAL)?.strip_prefix('/')?;
        let (id, rest) = path.split_once('/').unwrap_or((path, ""));
        let skill = Some(&library.skills[library.position(&decode(id)?)?]).filter(|skill| is_served(skill))?;
        let place = Self::new(library, skill);
        let rest = uri.strip_prefix(&place.root).and_then(|rest| rest.strip_prefix('/')).unwrap_or(rest);
        Some((place, if rest.is_empty() { SKILL_FILE.to_owned() } else { decode(rest)? }))
    }

    pub fn uri(&self, relative: &str) -> String {
        format!("{}/{}", self.root, utf8_percent_encode(relative, RESERVED_IN_PATH))
    }
}

/// Lower-case letters, digits and single hyphens.
fn standard_name(name: &str) -> Option<String> {
    let plain = name.nfkd().filter(|&c| !is_combining_mark(c)).collect::<String>().to_ascii_lowercase();
    let words: Vec<&str> = plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut name = words.join("-");
    name.truncate(MAX_NAME_CHARS);
    Some(name.trim_end_matches('-').to_owned()).filter(|name| !name.is_empty())
}
