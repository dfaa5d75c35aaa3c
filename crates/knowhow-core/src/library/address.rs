//! `skill://` addresses.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub const SCHEME: &str = "skill://";
pub const LOCAL: &str = "local";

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

#[derive(Debug, PartialEq)]
pub struct Address {
    pub name: String,
    pub part: Part,
}

pub fn uri(provider: &str, name: &str) -> String {
    format!("{SCHEME}{}/{}", utf8_percent_encode(provider, RESERVED), utf8_percent_encode(name, RESERVED))
}

impl Address {
    /// Reads `skill://local/name/…`, `skill://name/…` and `name/…`.
    pub fn parse(target: &str) -> Self {
        let uri = target.strip_prefix(SCHEME);
        let decode = |segment: &str| match uri {
            Some(_) => percent_decode_str(segment).decode_utf8_lossy().into_owned(),
            None => segment.to_owned(),
        };
        let path = uri.map_or(target, |uri| uri.strip_prefix("local/").unwrap_or(uri));
        let (name, rest) = path.split_once('/').unwrap_or((path, ""));
        let part = match decode(rest).trim_start_matches("./") {
            "" => Part::Body,
            "_manifest" => Part::Manifest,
            file if crate::scan::rules::is_skill_file(file) => Part::SkillFile,
            file => Part::File(file.to_owned()),
        };
        Self { name: decode(name), part }
    }
}
