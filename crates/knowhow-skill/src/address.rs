//! `skill://` addresses.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::spec::MAX_NAME_CHARS;

pub const SCHEME: &str = "skill://";
pub const LOCAL: &str = "local";
pub const SKILL_FILE: &str = "SKILL.md";
pub const MANIFEST: &str = "_manifest";
/// What may follow a name or a URI in a sentence.
pub const PUNCTUATION: [char; 13] = ['.', ',', ':', ';', '!', '?', '*', '。', '，', '、', '：', '！', '？'];

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// What an address asks for, of the skill that it names.
#[derive(Debug, PartialEq)]
pub enum Part {
    Body,
    /// The whole file, frontmatter included.
    SkillFile,
    Manifest,
    /// A relative path, not yet checked.
    File(String),
}

/// A `skill://` URI, taken apart.
#[derive(Debug, PartialEq)]
pub struct Address {
    pub name: String,
    pub part: Part,
}

pub fn uri(provider: &str, name: &str) -> String {
    format!("{SCHEME}{}/{}", utf8_percent_encode(provider, RESERVED), utf8_percent_encode(name, RESERVED))
}

pub fn encode_path(path: &str) -> String {
    path.split('/').map(|part| utf8_percent_encode(part, RESERVED).to_string()).collect::<Vec<_>>().join("/")
}

pub fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// A URI's first part, which may be a provider's label, and what follows it.
pub fn provider(target: &str) -> Option<(String, &str)> {
    let (label, rest) = target.strip_prefix(SCHEME)?.split_once('/')?;
    Some((decode(label), rest))
}

pub fn is_local(target: &str) -> bool {
    provider(target).is_some_and(|(provider, _)| provider == LOCAL)
}

/// As the standard allows a name: lower-case letters, digits and single hyphens.
pub fn standard_name(name: &str) -> Option<String> {
    let plain = name.nfkd().filter(|&c| !is_combining_mark(c)).collect::<String>().to_ascii_lowercase();
    let words: Vec<&str> = plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut name = words.join("-");
    name.truncate(MAX_NAME_CHARS);
    Some(name.trim_end_matches('-').to_owned()).filter(|name| !name.is_empty())
}

/// The `skill://` URIs in a text.
pub fn uris(text: &str) -> impl Iterator<Item = &str> {
    let ends_uri = |c: char| c.is_whitespace() || "`\"'()[]<>，。、".contains(c);
    let uris = text.match_indices(SCHEME).filter_map(move |(start, _)| text[start..].split(ends_uri).next());
    uris.filter(|uri| uri.len() > SCHEME.len())
}

impl Address {
    /// Reads `skill://local/name/…`, `skill://name/…` and `name/…`.
    pub fn parse(target: &str) -> Self {
        let uri = target.strip_prefix(SCHEME);
        Self::split(uri.map_or(target, |uri| uri.strip_prefix("local/").unwrap_or(uri)), uri.is_some())
    }

    /// Reads `name/…`.
    pub fn split(path: &str, is_encoded: bool) -> Self {
        let plain = |text: &str| if is_encoded { decode(text) } else { text.to_owned() };
        let (name, rest) = path.split_once('/').unwrap_or((path, ""));
        Self { name: plain(name), part: Part::parse(&plain(rest)) }
    }
}

impl Part {
    pub fn parse(path: &str) -> Self {
        match path.trim_start_matches("./") {
            "" => Self::Body,
            MANIFEST => Self::Manifest,
            file if crate::spec::is_skill_file(file) => Self::SkillFile,
            file => Self::File(file.to_owned()),
        }
    }

    /// Without `folder` at the start of its path.
    pub fn below(self, folder: &str) -> Self {
        match &self {
            Self::File(file) => knowhow_base::path::relative(folder, file).map(Self::parse).unwrap_or(self),
            _ => self,
        }
    }
}
