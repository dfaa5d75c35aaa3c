//! The keys that Knowhow acts on, and what a line that starts a key looks like.

/// A frontmatter key that Knowhow reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Name,
    Description,
    WhenToUse,
    AlwaysApply,
    Paths,
    DisableModelInvocation,
    UserInvocable,
    ArgumentHint,
    Triggers,
}

impl Key {
    pub const ALL: [Self; 9] = [
        Self::Name,
        Self::Description,
        Self::WhenToUse,
        Self::AlwaysApply,
        Self::Paths,
        Self::DisableModelInvocation,
        Self::UserInvocable,
        Self::ArgumentHint,
        Self::Triggers,
    ];

    pub fn spelling(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Description => "description",
            Self::WhenToUse => "when_to_use",
            Self::AlwaysApply => "alwaysApply",
            Self::Paths => "paths",
            Self::DisableModelInvocation => "disable-model-invocation",
            Self::UserInvocable => "user-invocable",
            Self::ArgumentHint => "argument-hint",
            Self::Triggers => "triggers",
        }
    }

    pub fn is_prose(self) -> bool {
        matches!(self, Self::Description | Self::WhenToUse)
    }

    /// The keys mix three naming styles, so authors do too: letter case, `-` and `_` are ignored.
    pub fn recognize(typed: &str) -> Option<Self> {
        fn letters(key: &str) -> impl Iterator<Item = u8> {
            key.bytes().filter(|byte| !matches!(byte, b'-' | b'_')).map(|byte| byte.to_ascii_lowercase())
        }
        Self::ALL.into_iter().find(|key| letters(key.spelling()).eq(letters(typed)))
    }
}

/// Splits `key: value` into the key, unquoted, and all that follows the colon.
///
/// Prose holds colons too, so only a known key may go without the space or have a full-width colon.
pub fn split_key(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.trim_start().split_once([':', '：'])?;
    let is_strict =
        line[..line.len() - rest.len()].ends_with(':') && rest.chars().next().is_none_or(char::is_whitespace);
    let key = key.trim_matches(is_unseen).trim_matches(['"', '\'']);
    let is_word = key.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '$'))
        && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | '$' | '/'));
    (is_word && (is_strict || Key::recognize(key).is_some())).then_some((key, rest))
}

/// White space, and the marks of no width that come along with pasted text.
pub fn is_unseen(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}')
}

pub fn known_key(line: &str) -> Option<Key> {
    split_key(line).and_then(|(key, _)| Key::recognize(key))
}
