//! Checks that a file is what its entry says. A match proves nothing about whether it can be trusted.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use knowhow_base::digest::sha256;
use knowhow_base::encoding;
use knowhow_base::wording::one_line;
use knowhow_skill::frontmatter::Frontmatter;
use knowhow_skill::skill_file::MAX_SKILL_BYTES;
use knowhow_skill::spec::MAX_FILE_BYTES;
use serde_json::{Map, Value};

use super::listing::{Entry, Format, SKILL_FILE};

/// How a file differs from what its entry says. The message is a clause about the skill.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum VerifyError {
    #[error("its {path} is over the limit of {} MiB", .limit >> 20)]
    TooLarge { path: String, limit: usize },
    #[error("its {0} does not match the digest that the server gave")]
    Digest(String),
    #[error("its {0} does not have the size that the server gave")]
    Size(String),
    #[error("its SKILL.md has frontmatter that differs from the listing in \"{0}\"")]
    Frontmatter(String),
}

/// Checks the size, digest and frontmatter of the file at `path`, as far as the entry gives them.
pub fn verify(entry: &Entry, path: &str, bytes: &[u8]) -> Result<(), VerifyError> {
    let limit = if path == SKILL_FILE { MAX_SKILL_BYTES } else { MAX_FILE_BYTES };
    let shown = one_line(path, 200);
    if bytes.len() > limit {
        return Err(VerifyError::TooLarge { path: shown, limit });
    }
    if let Some(file) = entry.file(path) {
        if sha256(bytes) != file.digest {
            return Err(VerifyError::Digest(shown));
        }
        if file.size.is_some_and(|size| size != bytes.len() as u64) {
            return Err(VerifyError::Size(shown));
        }
    }
    if path == SKILL_FILE
        && let Some(listed) = &entry.frontmatter
        && let Some(key) = first_difference(listed, &strict_frontmatter(bytes).unwrap_or_default())
    {
        return Err(VerifyError::Frontmatter(one_line(key, 80)));
    }
    Ok(())
}

/// Undoes what older servers do to a file on its way, where the digest shows that they did.
pub fn restore(entry: &Entry, path: &str, bytes: Vec<u8>) -> Vec<u8> {
    let is_older = matches!(entry.format, Format::Resources | Format::Tools);
    let Some(file) = entry.file(path).filter(|file| is_older && sha256(&bytes) != file.digest) else { return bytes };
    // FastMCP 3 turns CRLF into LF, and its `read_resource` sends binary files as unmarked base64.
    let with_crlf = str::from_utf8(&bytes).ok().map(|text| text.replace('\n', "\r\n").into_bytes());
    let mut originals = with_crlf.into_iter().chain(BASE64.decode(&bytes).ok());
    originals.find(|original| sha256(original) == file.digest).unwrap_or(bytes)
}

/// The frontmatter's fields, if the file has any that are valid YAML.
fn strict_frontmatter(bytes: &[u8]) -> Option<Map<String, Value>> {
    let text = encoding::decode(bytes).ok()?;
    Frontmatter::find(&text).ok()??.strict.ok()?.deserialize().ok()
}

/// The first key whose values differ.
fn first_difference<'a>(listed: &'a Map<String, Value>, fetched: &'a Map<String, Value>) -> Option<&'a String> {
    let agrees = |key: &String| listed.get(key).zip(fetched.get(key)).is_some_and(|(a, b)| is_same(a, b));
    listed.keys().chain(fetched.keys()).find(|key| !agrees(key))
}

fn is_same(listed: &Value, fetched: &Value) -> bool {
    match (listed, fetched) {
        (Value::Object(listed), Value::Object(fetched)) => first_difference(listed, fetched).is_none(),
        (Value::Array(listed), Value::Array(fetched)) => {
            listed.len() == fetched.len() && listed.iter().zip(fetched).all(|(a, b)| is_same(a, b))
        }
        (Value::Number(listed), Value::Number(fetched)) => listed.as_f64() == fetched.as_f64(),
        // Python reads YAML 1.1, in which these words are flags.
        (Value::Bool(flag), Value::String(word)) => {
            (if *flag { ["yes", "on"] } else { ["no", "off"] }).iter().any(|flag| word.eq_ignore_ascii_case(flag))
        }
        // Readers disagree on the line break that ends a block at the end of the frontmatter.
        (Value::String(listed), Value::String(fetched)) => {
            listed.trim_end_matches('\n') == fetched.trim_end_matches('\n')
        }
        _ => listed == fetched,
    }
}
