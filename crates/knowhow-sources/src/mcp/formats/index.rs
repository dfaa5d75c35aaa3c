//! `skill://index.json`, in both of its versions.

use serde_json::Value;

use super::Finds;
use crate::mcp::listing::{Entry, File, Files, Format, SKILL_FILE, folder_name};
use crate::mcp::session::{Peer, ServerError, Session};

const INDEX: &str = "skill://index.json";

pub(super) async fn list(session: &Session<'_, impl Peer>, finds: &mut Finds) -> Result<(), ServerError> {
    let index = session.json(&session.read(&Format::Index, INDEX).await?)?;
    let Some(skills) = index["skills"].as_array() else {
        finds.add(INDEX, Err("it is not JSON with a list of \"skills\"".to_owned()));
        return Ok(());
    };
    for skill in skills {
        let label = [&skill["url"], &skill["name"], &skill["frontmatter"]["name"]].into_iter().find_map(Value::as_str);
        finds.add(label.unwrap_or_default(), entry(skill));
    }
    Ok(())
}

pub async fn get(session: &Session<'_, impl Peer>, uri: &str) -> Result<Entry, ServerError> {
    let mut finds = Finds::default();
    list(session, &mut finds).await?;
    finds.entries.into_iter().find(|entry| entry.uri == uri).ok_or(ServerError::invalid("its index no longer lists it"))
}

fn entry(skill: &Value) -> Result<Entry, String> {
    let uri = match (skill["type"].as_str(), skill["url"].as_str()) {
        (Some("mcp-resource-template"), _) => return Err("templates are not supported".to_owned()),
        (None | Some("skill-md"), Some(uri)) => uri,
        (None | Some("skill-md"), None) if skill["archives"].is_null() => return Err("it has no URL".to_owned()),
        _ => return Err("archives are not supported".to_owned()),
    };
    let text = |key: &str| skill["frontmatter"][key].as_str().or(skill[key].as_str());
    let name = text("name").map(str::to_owned).or_else(|| folder_name(uri)).filter(|name| !name.trim().is_empty());
    let entry = Entry::new(Format::Index, uri, &name.ok_or("it has no name")?, text("description").unwrap_or_default());
    let files = match skill["digest"].as_str().map(str::to_owned) {
        Some(digest) => {
            Files::pinned(vec![File { path: SKILL_FILE.to_owned(), uri: uri.to_owned(), digest, size: None }])?
        }
        None => Files::Unread,
    };
    Ok(Entry { files, ..entry.with_frontmatter(skill["frontmatter"].as_object()) })
}
