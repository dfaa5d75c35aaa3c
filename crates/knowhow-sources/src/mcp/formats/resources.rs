//! Skills as plain resources, as FastMCP serves them: `SKILL.md`, perhaps with a `_manifest` beside it.

use knowhow_skill::address::{self, MANIFEST, SCHEME};
use serde_json::{Value, json};

use super::Finds;
use crate::mcp::listing::{Entry, File, Files, Format, folder_name};
use crate::mcp::session::{Peer, ServerError, Session};

pub(super) async fn list(session: &Session<'_, impl Peer>, finds: &mut Finds) -> Result<(), ServerError> {
    let resources = session.items("resources/list", "resources").await?;
    resources.iter().for_each(|resource| add(finds, Format::Resources, resource));
    Ok(())
}

pub(super) async fn list_by_tools(session: &Session<'_, impl Peer>, finds: &mut Finds) -> Result<(), ServerError> {
    if has_tools(session).await? {
        let resources = session.json(&session.call_tool("list_resources", json!({})).await?)?;
        resources.as_array().into_iter().flatten().for_each(|resource| add(finds, Format::Tools, resource));
    }
    Ok(())
}

/// Some servers name their skills only in their instructions.
pub(super) fn list_mentioned(session: &Session<'_, impl Peer>, finds: &mut Finds) {
    for uri in address::uris(session.instructions()).filter(|_| session.offers("resources")) {
        add(finds, Format::Resources, &json!({ "uri": uri.trim_end_matches(address::PUNCTUATION) }));
    }
}

pub async fn has_tools(session: &Session<'_, impl Peer>) -> Result<bool, ServerError> {
    let tools = session.items("tools/list", "tools").await?;
    Ok(["list_resources", "read_resource"].iter().all(|name| tools.iter().any(|tool| tool["name"] == *name)))
}

pub async fn manifest(session: &Session<'_, impl Peer>, entry: &Entry) -> Result<Files, ServerError> {
    let manifest = session.json(&session.read(&entry.format, &entry.uri_of(MANIFEST)).await?)?;
    let files = manifest["files"].as_array().ok_or("it has no list of files".to_owned());
    files
        .and_then(|files| files_of(entry, files))
        .map_err(|flaw| ServerError::invalid(format!("its _manifest cannot be used, because {flaw}")))
}

fn files_of(entry: &Entry, listed: &[Value]) -> Result<Files, String> {
    let paths = listed.iter().map(|file| file.as_str().or(file["path"].as_str()).map(str::to_owned));
    let paths: Vec<String> = paths.collect::<Option<_>>().ok_or("one of its files has no path")?;
    if listed.iter().all(|file| file["hash"].is_null()) {
        return Files::named(paths);
    }
    let file = |(path, file): (String, &Value)| File {
        uri: entry.uri_of(&path),
        path,
        digest: file["hash"].as_str().unwrap_or_default().to_owned(),
        size: file["size"].as_u64(),
    };
    Files::pinned(paths.into_iter().zip(listed).map(file).collect())
}

/// The name comes from the URI, since FastMCP's is `tidy/SKILL.md`.
fn add(finds: &mut Finds, format: Format, resource: &Value) {
    let uri = resource["uri"].as_str().unwrap_or_default();
    let Some(name) = uri.strip_prefix(SCHEME).and_then(folder_name) else { return };
    // Of a description that is a YAML block, FastMCP 3 lists only the block's mark.
    let description = resource["description"].as_str().filter(|text| text.contains(char::is_alphanumeric));
    let entry = Entry::new(format, uri, &name, description.unwrap_or_default());
    finds.add(uri, Ok(Entry { files: Files::Unread, ..entry }));
}
