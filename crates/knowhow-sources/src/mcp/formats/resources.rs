//! Reads skills that are plain resources, as FastMCP serves them: `SKILL.md`, perhaps with a `_manifest` beside it.

use knowhow_skill::address::{self, MANIFEST, SCHEME};
use serde_json::{Value, json};

use super::collector::Collector;
use crate::mcp::error::ServerError;
use crate::mcp::listing::{Entry, EntryError, File, Files, Format, folder_name};
use crate::mcp::session::{Peer, Session};

pub async fn list(session: &Session<'_, impl Peer>, found: &mut Collector) -> Result<(), ServerError> {
    for resource in session.items("resources/list", "resources").await? {
        add(found, Format::Resources, &resource);
    }
    Ok(())
}

pub async fn list_by_tools(session: &Session<'_, impl Peer>, found: &mut Collector) -> Result<(), ServerError> {
    if has_tools(session).await? {
        let resources = session.json(&session.call_tool("list_resources", json!({})).await?)?;
        for resource in resources.as_array().into_iter().flatten() {
            add(found, Format::Tools, resource);
        }
    }
    Ok(())
}

/// Some servers name their skills only in their instructions.
pub fn list_mentioned(session: &Session<'_, impl Peer>, found: &mut Collector) {
    for uri in address::uris(session.instructions()).filter(|_| session.offers("resources")) {
        add(found, Format::Resources, &json!({ "uri": uri.trim_end_matches(address::PUNCTUATION) }));
    }
}

pub async fn has_tools(session: &Session<'_, impl Peer>) -> Result<bool, ServerError> {
    let tools = session.items("tools/list", "tools").await?;
    Ok(["list_resources", "read_resource"].iter().all(|name| tools.iter().any(|tool| tool["name"] == *name)))
}

pub async fn manifest(session: &Session<'_, impl Peer>, entry: &Entry) -> Result<Files, ServerError> {
    let manifest = session.json(&session.read(&entry.format, &entry.uri_of(MANIFEST)).await?)?;
    let files = manifest["files"].as_array().ok_or(EntryError::Missing("list of files"));
    files
        .and_then(|files| files_of(entry, files))
        .map_err(|error| ServerError::invalid(format!("its _manifest cannot be used, because {error}")))
}

fn files_of(entry: &Entry, listed: &[Value]) -> Result<Files, EntryError> {
    let paths = listed.iter().map(|file| file.as_str().or(file["path"].as_str()).map(str::to_owned));
    let paths: Vec<String> = paths.collect::<Option<_>>().ok_or(EntryError::FileLacks("path"))?;
    if listed.iter().all(|file| file["hash"].is_null()) {
        return Files::named(paths);
    }
    let mut files = Vec::new();
    for (path, file) in paths.into_iter().zip(listed) {
        let digest = file["hash"].as_str().ok_or(EntryError::FileLacks("digest"))?.to_owned();
        files.push(File { uri: entry.uri_of(&path), path, digest, size: file["size"].as_u64() });
    }
    Files::pinned(files)
}

/// The name comes from the URI, since FastMCP's is `tidy/SKILL.md`.
fn add(found: &mut Collector, format: Format, resource: &Value) {
    let Some(uri) = resource["uri"].as_str() else { return };
    let Some(name) = uri.strip_prefix(SCHEME).and_then(folder_name) else { return };
    // Of a description that is a YAML block, FastMCP 3 lists only the block's mark.
    let description = resource["description"].as_str().filter(|text| text.contains(char::is_alphanumeric));
    let entry = Entry::new(format, uri, &name, description.unwrap_or(""));
    found.add(Some(uri), Ok(Entry { files: Files::Unread, ..entry }));
}
