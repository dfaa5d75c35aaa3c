//! Reads the skills extension, `skills/list` and `skills/get`. The reading is strict, so a broken entry is refused.

use knowhow_skill::address;
use serde_json::{Value, json};

use super::collector::Collector;
use crate::mcp::error::ServerError;
use crate::mcp::listing::{Entry, EntryError, File, Files, Format, SKILL_FILE, folder_name};
use crate::mcp::session::{Peer, Session};

pub async fn list(session: &Session<'_, impl Peer>, found: &mut Collector) -> Result<(), ServerError> {
    let pages = session.pages("skills/list", "skills").await?;
    let skills = || pages.iter().filter_map(|page| page["skills"].as_array()).flatten();
    let format = format_of(pages.iter(), skills());
    for skill in skills() {
        found.add(skill["uri"].as_str(), entry(skill, &format));
    }
    Ok(())
}

pub async fn get(session: &Session<'_, impl Peer>, uri: &str, is_current: bool) -> Result<Entry, ServerError> {
    let result = session.ask("skills/get", json!({ "uri": uri })).await?;
    let skill = &result["skill"];
    let format = if is_current { Format::Extension } else { format_of([&result].into_iter(), [skill].into_iter()) };
    match entry(skill, &format) {
        Ok(entry) if entry.uri == uri => Ok(entry),
        Ok(_) => Err(ServerError::invalid("it answered with another skill's entry")),
        Err(error) => Err(ServerError::invalid(format!("its entry cannot be used, because {error}"))),
    }
}

/// One sign of the current specification holds all of a server's entries to it. Otherwise they follow the draft.
fn format_of<'a>(mut results: impl Iterator<Item = &'a Value>, mut skills: impl Iterator<Item = &'a Value>) -> Format {
    let is_current = results.any(|result| result["ttlMs"].is_number())
        || skills.any(|skill| skill["resources"] == "dynamic" || skill["resources"][0]["size"].is_number());
    if is_current { Format::Extension } else { Format::Draft }
}

fn entry(skill: &Value, format: &Format) -> Result<Entry, EntryError> {
    let uri = skill["uri"].as_str().ok_or(EntryError::Missing("URI"))?;
    let folder = folder_name(uri).ok_or(EntryError::BadUri)?;
    let frontmatter = &skill["frontmatter"];
    let name = frontmatter["name"].as_str().ok_or(EntryError::Missing("name"))?;
    let description = frontmatter["description"].as_str().ok_or(EntryError::Missing("description"))?;
    if name != folder {
        return Err(EntryError::NameMismatch);
    }
    let files = match &skill["resources"] {
        Value::Array(files) => {
            Files::pinned(files.iter().map(|resource| file(resource, uri, format)).collect::<Result<_, _>>()?)?
        }
        Value::Null if *format == Format::Draft => Files::Dynamic,
        resources if resources == "dynamic" => Files::Dynamic,
        _ => return Err(EntryError::BadResources),
    };
    Ok(Entry { files, ..Entry::new(format.clone(), uri, name, description).with_frontmatter(frontmatter.as_object()) })
}

fn file(resource: &Value, skill_uri: &str, format: &Format) -> Result<File, EntryError> {
    let uri = resource["uri"].as_str().ok_or(EntryError::FileLacks("URI"))?;
    let path = uri.strip_prefix(skill_uri.trim_end_matches(SKILL_FILE)).ok_or(EntryError::OutsideFolder)?;
    let size = resource["size"].as_u64();
    if size.is_none() && *format == Format::Extension {
        return Err(EntryError::FileLacks("size"));
    }
    Ok(File {
        path: address::decode(path),
        uri: uri.to_owned(),
        digest: resource["digest"].as_str().ok_or(EntryError::FileLacks("digest"))?.to_owned(),
        size,
    })
}
