//! Reads the older format `skill://index.json`, in both of its versions.

use serde_json::Value;

use super::collector::Collector;
use crate::mcp::error::ServerError;
use crate::mcp::listing::{Entry, EntryError, File, Files, Format, SKILL_FILE, folder_name};
use crate::mcp::session::{Peer, Session};

const INDEX: &str = "skill://index.json";

pub async fn list(session: &Session<'_, impl Peer>, found: &mut Collector) -> Result<(), ServerError> {
    let index = session.json(&session.read(&Format::Index, INDEX).await?)?;
    let Some(skills) = index["skills"].as_array() else {
        found.add(Some(INDEX), Err(EntryError::BadIndex));
        return Ok(());
    };
    for skill in skills {
        let label = [&skill["url"], &skill["name"], &skill["frontmatter"]["name"]].into_iter().find_map(Value::as_str);
        found.add(label, entry(skill));
    }
    Ok(())
}

pub async fn get(session: &Session<'_, impl Peer>, uri: &str) -> Result<Entry, ServerError> {
    let mut found = Collector::default();
    list(session, &mut found).await?;
    found.entries.into_iter().find(|entry| entry.uri == uri).ok_or(ServerError::invalid("its index no longer lists it"))
}

fn entry(skill: &Value) -> Result<Entry, EntryError> {
    let uri = match (skill["type"].as_str(), skill["url"].as_str()) {
        (Some("mcp-resource-template"), _) => return Err(EntryError::Unsupported("templates")),
        (None | Some("skill-md"), Some(uri)) => uri,
        (None | Some("skill-md"), None) if skill["archives"].is_null() => return Err(EntryError::Missing("URL")),
        _ => return Err(EntryError::Unsupported("archives")),
    };
    let text = |key: &str| skill["frontmatter"][key].as_str().or(skill[key].as_str());
    let name = text("name").map(str::to_owned).or_else(|| folder_name(uri)).filter(|name| !name.trim().is_empty());
    let name = name.ok_or(EntryError::Missing("name"))?;
    let entry = Entry::new(Format::Index, uri, &name, text("description").unwrap_or(""));
    let files = match skill["digest"].as_str().map(str::to_owned) {
        Some(digest) => {
            Files::pinned(vec![File { path: SKILL_FILE.to_owned(), uri: uri.to_owned(), digest, size: None }])?
        }
        None => Files::Unread,
    };
    Ok(Entry { files, ..entry.with_frontmatter(skill["frontmatter"].as_object()) })
}
