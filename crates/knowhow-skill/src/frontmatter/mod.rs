//! Frontmatter, read as its author meant it: what strict YAML refuses still loads.

mod fence;
mod fields;
mod forgiven;
mod key;
mod phrases;
pub mod value;
pub mod yaml;

use std::borrow::Cow;
use std::ops::Range;

use gray_matter::Pod;
use knowhow_base::lines::{lines, trimmed};
use knowhow_base::problem::{Code, FileProblem};

pub use self::fence::Fence;
use self::fence::MAX_FRONTMATTER_BYTES;
pub use self::fields::Field;
use self::fields::nested;
pub use self::key::Key;
pub use self::phrases::phrases;

/// The block of keys between the `---` lines at the top of a Markdown file.
pub struct Frontmatter<'a> {
    pub text: &'a str,
    pub fence: Fence,
    pub fields: Vec<Field<'a>>,
    /// What a strict reader makes of it.
    pub strict: Result<Pod, yaml::Refusal>,
}

impl<'a> Frontmatter<'a> {
    pub fn find(text: &'a str) -> Result<Option<Self>, FileProblem> {
        let Some(fence) = fence::find(text) else { return Ok(None) };
        if fence.block.len() > MAX_FRONTMATTER_BYTES {
            let message = "Its frontmatter is over the limit of 16 KiB. Move the long text into the body.";
            return Err(FileProblem::new(Code::FrontmatterTooLarge, message));
        }
        let block = &text[fence.block.clone()];
        let strict = yaml::parse(block);
        let is_json = strict.is_ok() && block.trim_start().starts_with('{');
        let fields = if is_json { Vec::new() } else { fields::scan(text, fence.block.clone(), strict.is_ok()) };
        Ok(Some(Self { text, fence, fields, strict }))
    }

    /// The line end of the opening fence.
    pub fn line_end(&self) -> &'a str {
        let ending = lines(self.text, self.fence.start).next().map(|line| &self.text[line.end()..line.next]);
        ending.filter(|ending| !ending.is_empty()).unwrap_or("\n")
    }

    /// The last one wins, and the documented spelling beats any other.
    pub fn field(&self, key: Key) -> Option<&Field<'a>> {
        let spellings = self.fields.iter().filter(|field| Key::recognize(field.key) == Some(key));
        spellings.max_by_key(|field| field.key == key.spelling())
    }

    /// Places a fault on a key's value, or on the opening fence if there is no such key.
    pub fn at_value(&self, key: Key, fault: FileProblem) -> FileProblem {
        let range = self.field(key).map_or_else(|| self.opening(), |field| field.value_range(self.text));
        fault.within(self.text, range)
    }

    /// The opening `---`.
    pub fn opening(&self) -> Range<usize> {
        trimmed(self.text, self.fence.start..self.fence.block.start)
    }

    /// Prose, in which ` #` is text. Empty if missing.
    pub fn prose(&self, key: Key) -> String {
        value::text(&self.typed(key))
    }

    /// A short value, after which ` #` starts a comment. Empty if missing.
    pub fn word(&self, key: Key) -> String {
        value::word(&self.typed(key))
    }

    pub fn list(&self, key: Key) -> Vec<String> {
        value::list(&self.typed(key))
    }

    pub fn flag(&self, key: Key) -> Result<Option<bool>, FileProblem> {
        let word = self.word(key);
        match value::flag(&word) {
            None if !word.is_empty() => {
                let message = format!("{} must be true or false, so it is ignored.", key.spelling());
                Err(self.at_value(key, FileProblem::new(Code::InvalidValue, message)))
            }
            flag => Ok(flag),
        }
    }

    /// The phrases under `triggers`, and then those under `metadata.triggers`.
    pub fn triggers(&self) -> Vec<String> {
        let mut triggers = phrases(&self.typed(Key::Triggers));
        for phrase in phrases(&nested(&self.other("metadata"), Key::Triggers.spelling())) {
            if !triggers.contains(&phrase) {
                triggers.push(phrase);
            }
        }
        triggers
    }

    /// The value, as typed, of a key that only some agents know. Empty if missing.
    pub fn other(&self, key: &str) -> Cow<'a, str> {
        self.value_of(self.other_field(key), key)
    }

    /// Like `at_value`, for a key that only some agents know.
    pub(crate) fn at_other(&self, key: &str, fault: FileProblem) -> FileProblem {
        let range = self.other_field(key).map_or_else(|| self.opening(), |field| field.value_range(self.text));
        fault.within(self.text, range)
    }

    /// The names under `arguments`: a list, a string with spaces between them, or a list of mappings with a `name`.
    pub(crate) fn argument_names(&self) -> Vec<String> {
        let items = value::list(&self.other("arguments"));
        let mut names: Vec<&str> = items.iter().filter_map(|item| item.strip_prefix("name:")).collect();
        if names.is_empty() && !items.iter().any(|item| item.contains(':')) {
            names = items.iter().flat_map(|item| item.split_whitespace()).collect();
        }
        names.into_iter().map(|name| name.trim_matches([' ', '"', '\'', '$', '<', '>', '[', ']']).to_owned()).collect()
    }

    fn other_field(&self, key: &str) -> Option<&Field<'a>> {
        self.fields.iter().rfind(|field| field.key.eq_ignore_ascii_case(key))
    }

    fn typed(&self, key: Key) -> Cow<'a, str> {
        self.value_of(self.field(key), key.spelling())
    }

    fn value_of(&self, field: Option<&Field>, key: &str) -> Cow<'a, str> {
        match (field, &self.strict) {
            (Some(field), _) => Cow::Borrowed(self.without_anchor(&self.text[field.value.clone()])),
            // Valid YAML in a form that the line scanner does not follow, such as JSON.
            (None, Ok(Pod::Hash(map))) => map.get(key).and_then(yaml::as_json).map_or(Cow::Borrowed(""), Cow::Owned),
            (None, _) => Cow::Borrowed(""),
        }
    }

    /// `&word` is an anchor only if something refers to it; otherwise it is how the text starts.
    fn without_anchor(&self, typed: &'a str) -> &'a str {
        match typed.trim_start().strip_prefix('&').and_then(|rest| rest.split_once(' ')) {
            Some((anchor, rest))
                if !anchor.is_empty() && self.text[self.fence.block.clone()].contains(&format!(" *{anchor}")) =>
            {
                rest
            }
            _ => typed,
        }
    }
}
