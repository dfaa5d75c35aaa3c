//! Rewrites frontmatter as the Agent Skills standard wants it, where getting there takes no judgement.

use indexmap::IndexMap;
use knowhow_base::json::escape_beyond;
use knowhow_base::wording::one_line;
use knowhow_core::library::Skill;
use knowhow_skill::frontmatter::{Frontmatter, Key, yaml};
use knowhow_skill::spec::{MAX_COMPATIBILITY_CHARS, MAX_DESCRIPTION_CHARS};
use serde_json::Value;
use yaml_rust2::{Yaml, YamlLoader};

use super::error::SkillError;
use super::portable::{is_printable, is_word};
use super::published::Published;

/// A frontmatter's fields, in order.
pub type Fields = IndexMap<String, Value>;

/// The fields as the file has them. Where the whole is not valid YAML, each field is read on its own, and failing that as typed.
pub fn as_written(text: &str, frontmatter: &Frontmatter) -> Fields {
    if let Some(fields) = mapping(&text[frontmatter.fence.block.clone()]) {
        return fields;
    }
    let fields = frontmatter.fields.iter().flat_map(|field| {
        mapping(&text[field.start..field.value.end]).unwrap_or_else(|| {
            Fields::from([(field.key.to_owned(), one_line(&text[field.value.clone()], usize::MAX).into())])
        })
    });
    fields.collect()
}

/// The fields as the standard wants them.
pub fn repaired(published: &Published, mut fields: Fields) -> Result<Fields, SkillError> {
    let name = published.name.clone().ok_or(SkillError::NoName)?;
    let description = description(published.skill).ok_or(SkillError::NoDescription)?;
    fields.insert("name".to_owned(), name.into());
    // A block of YAML ends with a line break that Knowhow trims, which is no reason for a copy.
    let written = fields.get("description").and_then(Value::as_str);
    if !written.is_some_and(|written| written.trim() == description && fits(written, MAX_DESCRIPTION_CHARS)) {
        fields.insert("description".to_owned(), description.into());
    }
    // Knowhow takes `yes` and other spellings of these keys, and a client must not miss what they forbid.
    let file = &published.skill.file;
    for (key, value, is_set) in
        [(Key::DisableModelInvocation, true, file.user_only), (Key::UserInvocable, false, file.model_only)]
    {
        if is_set {
            fields.insert(key.spelling().to_owned(), value.into());
        }
    }
    repair(&mut fields, "compatibility", |value| cut(&as_text(value), MAX_COMPATIBILITY_CHARS).map(Value::from));
    repair(&mut fields, "metadata", |value| {
        Some(value.as_object()?.iter().map(|(key, value)| (key.clone(), as_text(value))).collect())
    });
    Ok(fields)
}

pub fn description(skill: &Skill) -> Option<String> {
    cut(&skill.file.description, MAX_DESCRIPTION_CHARS)
}

/// One line a field, with its value as JSON, which every YAML reader takes the same way.
pub fn yaml(fields: &Fields) -> String {
    let json = |value: &Value| escape_beyond(&value.to_string(), is_printable);
    let line = |(key, value): (&String, &Value)| {
        format!("{}: {}\n", if is_word(key) { key.clone() } else { json(&key.as_str().into()) }, json(value))
    };
    fields.iter().map(line).collect()
}

/// A field that cannot be repaired is dropped.
fn repair(fields: &mut Fields, key: &str, repaired: impl Fn(&Value) -> Option<Value>) {
    match fields.get(key).and_then(repaired) {
        Some(value) => fields.insert(key.to_owned(), value),
        None => fields.shift_remove(key),
    };
}

fn fits(text: &str, max_chars: usize) -> bool {
    text.chars().count() <= max_chars
}

/// The text within `max_chars`, or `None` if it is empty, which the standard does not allow.
fn cut(text: &str, max_chars: usize) -> Option<String> {
    (!text.is_empty()).then(|| if fits(text, max_chars) { text.to_owned() } else { one_line(text, max_chars - 1) })
}

fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// Parses twice: `yaml::parse` guards against hostile input, but loses the keys' order and the numbers as typed.
fn mapping(source: &str) -> Option<Fields> {
    yaml::parse(source).ok()?;
    Some(entries(YamlLoader::load_from_str(source).ok()?.first()?.as_hash()?).collect())
}

fn entries(hash: &yaml_rust2::yaml::Hash) -> impl Iterator<Item = (String, Value)> {
    // JavaScript clients refuse that key.
    hash.iter().map(|(key, value)| (as_text(&json(key)), json(value))).filter(|(key, _)| key != "__proto__")
}

/// Decimals and large numbers become text, as typed: languages disagree on whether `1.0` is `1`.
fn json(value: &Yaml) -> Value {
    match value {
        Yaml::String(text) | Yaml::Real(text) => text.as_str().into(),
        Yaml::Integer(number) => i32::try_from(*number).map_or_else(|_| number.to_string().into(), Value::from),
        Yaml::Boolean(flag) => (*flag).into(),
        Yaml::Array(items) => items.iter().map(json).collect(),
        Yaml::Hash(hash) => entries(hash).collect(),
        Yaml::Null | Yaml::Alias(_) | Yaml::BadValue => Value::Null,
    }
}
