//! The skills extension: `skills/list` and `skills/get`. It is read strictly, so a broken entry is refused.

use knowhow_skill::address;
use serde_json::{Value, json};

use super::Finds;
use crate::mcp::listing::{Entry, File, Files, Format, SKILL_FILE, folder_name};
use crate::mcp::session::{Peer, ServerError, Session};

pub(super) async fn list(session: &Session<'_, impl Peer>, finds: &mut Finds) -> Result<(), ServerError> {
    let pages = session.pages("skills/list", "skills").await?;
    let skills = || pages.iter().filter_map(|page| page["skills"].as_array()).flatten();
    let format = format_of(pages.iter(), skills());
    skills().for_each(|skill| finds.add(skill["uri"].as_str().unwrap_or_default(), entry(skill, &format)));
    Ok(())
}

pub async fn get(session: &Session<'_, impl Peer>, uri: &str, is_current: bool) -> Result<Entry, ServerError> {
    let result = session.ask("skills/get", json!({ "uri": uri })).await?;
    let skill = &result["skill"];
    let format = if is_current { Format::Extension } else { format_of([&result].into_iter(), [skill].into_iter()) };
    match entry(skill, &format) {
        Ok(entry) if entry.uri == uri => Ok(entry),
        Ok(_) => Err(ServerError::invalid("it answered with another skill's entry")),
        Err(flaw) => Err(ServerError::invalid(format!("its entry cannot be used, because {flaw}"))),
    }
}

/// Any sign of the current text makes all of a server's entries answer to it.
fn format_of<'a>(mut results: impl Iterator<Item = &'a Value>, mut skills: impl Iterator<Item = &'a Value>) -> Format {
    let is_current = results.any(|result| result["ttlMs"].is_number())
        || skills.any(|skill| skill["resources"] == "dynamic" || skill["resources"][0]["size"].is_number());
    if is_current { Format::Extension } else { Format::Draft }
}

fn entry(skill: &Value, format: &Format) -> Result<Entry, String> {
    let uri = skill["uri"].as_str().ok_or("it has no URI")?;
    let folder = folder_name(uri).ok_or("its URI does not end in NAME/SKILL.md")?;
    let frontmatter = &skill["frontmatter"];
    let name = frontmatter["name"].as_str().ok_or("it has no name")?;
    let description = frontmatter["description"].as_str().ok_or("it has no description")?;
    if name != folder {
        return Err("its name is not that of its folder".to_owned());
    }
    let files = match &skill["resources"] {
        Value::Array(files) => {
            Files::pinned(files.iter().map(|resource| file(resource, uri, format)).collect::<Result<_, _>>()?)?
        }
        Value::Null if *format == Format::Draft => Files::Dynamic,
        resources if resources == "dynamic" => Files::Dynamic,
        _ => return Err("its \"resources\" are missing or malformed".to_owned()),
    };
    Ok(Entry { files, ..Entry::new(format.clone(), uri, name, description).with_frontmatter(frontmatter.as_object()) })
}

fn file(resource: &Value, skill_uri: &str, format: &Format) -> Result<File, &'static str> {
    let uri = resource["uri"].as_str().ok_or("one of its files has no URI")?;
    let path =
        uri.strip_prefix(skill_uri.trim_end_matches(SKILL_FILE)).ok_or("one of its files lies outside its folder")?;
    let size = resource["size"].as_u64();
    if size.is_none() && *format == Format::Extension {
        return Err("one of its files has no size");
    }
    Ok(File {
        path: address::decode(path),
        uri: uri.to_owned(),
        digest: resource["digest"].as_str().ok_or("one of its files has no digest")?.to_owned(),
        size,
    })
}
