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

use super::listing::{Entry, File, Format, SKILL_FILE};

/// An error is a clause, such as "its SKILL.md does not match its digest".
pub fn verify(entry: &Entry, path: &str, bytes: &[u8]) -> Result<(), String> {
    let limit = if path == SKILL_FILE { MAX_SKILL_BYTES } else { MAX_FILE_BYTES };
    let flaw = match (entry.file(path), &entry.frontmatter) {
        _ if bytes.len() > limit => format!("is over the limit of {} MiB", limit >> 20),
        (Some(file), _) if sha256(bytes) != file.digest => "does not match the digest that the server gave".to_owned(),
        (Some(file), _) if !has_size(file, bytes) => "does not have the size that the server gave".to_owned(),
        (_, Some(listed)) if path == SKILL_FILE => match difference(listed, bytes) {
            Some(key) => format!("has frontmatter that differs from the listing in \"{}\"", one_line(&key, 80)),
            None => return Ok(()),
        },
        _ => return Ok(()),
    };
    Err(format!("its {} {flaw}", one_line(path, 200)))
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

fn has_size(file: &File, bytes: &[u8]) -> bool {
    file.size.is_none_or(|size| size == bytes.len() as u64)
}

/// The first field that differs, if any does.
fn difference(listed: &Map<String, Value>, bytes: &[u8]) -> Option<String> {
    let text = encoding::decode(bytes).unwrap_or_default();
    let strict = Frontmatter::find(&text).ok().flatten().and_then(|frontmatter| frontmatter.strict.ok());
    let fetched: Map<String, Value> = strict.and_then(|pod| pod.deserialize().ok()).unwrap_or_default();
    first_difference(listed, &fetched).cloned()
}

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
