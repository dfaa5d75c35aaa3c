//! The ways in which servers publish skills, and the order in which they are tried.

mod collector;
mod extension;
mod index;
pub mod prompts;
mod resources;

use knowhow_base::wording::thousands;

use self::collector::Collector;
use super::error::{ServerError, ServerErrorKind, unless_refused};
use super::listing::{Entry, Files, Format, Listing, folder_name};
use super::session::{Peer, Session};

const MAX_ENTRIES: usize = 5000;
const MAX_WARNINGS: usize = 20;

/// Lists a server's skills and prompts. No skill's file is read, and only the manifests of `approved` skills are.
pub async fn list(session: &Session<'_, impl Peer>, approved: &[Entry]) -> Result<Listing, ServerError> {
    let mut found = Collector::default();
    let mut refusal = None;
    if session.has_extension() {
        refusal = reason_if_refused(extension::list(session, &mut found).await)?;
    }
    if found.entries.is_empty() && session.offers("resources") {
        unless_refused(index::list(session, &mut found).await)?;
        refusal = reason_if_refused(resources::list(session, &mut found).await)?;
    }
    if found.entries.is_empty() && session.offers("tools") {
        unless_refused(resources::list_by_tools(session, &mut found).await)?;
    }
    if found.entries.is_empty() {
        resources::list_mentioned(session, &mut found);
        if let Some(cause) = refusal {
            found.warnings.push(format!("It would not list its skills: {cause}."));
        }
    }
    let Collector { mut entries, uris, refused, mut warnings } = found;
    entries.extend(approved.iter().filter(|entry| entry.unlisted && !uris.contains(&entry.uri)).cloned());
    for entry in entries.iter_mut().filter(|entry| entry.files == Files::Unread || entry.unlisted) {
        if approved.iter().any(|approved| approved.uri == entry.uri) {
            match refresh(session, entry).await {
                Err(error) if error.is_fatal() => return Err(error),
                current => *entry = current.unwrap_or_else(|_| Entry { files: Files::Dynamic, ..entry.clone() }),
            }
        }
    }
    if session.offers("prompts") {
        match unless_refused(prompts::list(session).await) {
            Err(error) if !entries.is_empty() => warnings.insert(0, format!("Its prompts are left out: {error}.")),
            prompts => entries.extend(prompts?.into_iter().flatten()),
        }
    }
    if warnings.len() > MAX_WARNINGS {
        let unshown = warnings.split_off(MAX_WARNINGS);
        warnings.push(format!("{} more were left out.", thousands(unshown.len())));
    }
    if entries.len() > MAX_ENTRIES {
        entries.truncate(MAX_ENTRIES);
        warnings.push(format!("Only its first {} skills are listed, which is the limit.", thousands(MAX_ENTRIES)));
    }
    Ok(Listing { entries, warnings, refused, ttl_ms: session.ttl_ms.get().unwrap_or(0.0), ..Listing::default() })
}

/// The entry as the server has it now, with its files known.
pub async fn refresh(session: &Session<'_, impl Peer>, entry: &Entry) -> Result<Entry, ServerError> {
    let mut current = match entry.format {
        Format::Extension => extension::get(session, &entry.uri, true).await?,
        Format::Draft => {
            unless_refused(extension::get(session, &entry.uri, false).await)?.unwrap_or_else(|| entry.clone())
        }
        Format::Index => index::get(session, &entry.uri).await?,
        Format::Resources | Format::Tools => Entry { files: Files::Unread, ..entry.clone() },
        Format::Prompt(_) => entry.clone(),
    };
    if current.files == Files::Unread {
        current.files = unless_refused(resources::manifest(session, &current).await)?.unwrap_or(Files::Dynamic);
    }
    Ok(Entry { unlisted: entry.unlisted, ..current })
}

/// Looks for a skill that nothing lists.
///
/// The oldest servers show that they have one only by sending it, which is done only if this `is_load`.
/// On a server whose listing `is_current`, only `skills/get` says what is a skill.
pub async fn find(
    session: &Session<'_, impl Peer>,
    uri: &str,
    is_load: bool,
    is_current: bool,
) -> Result<Option<Entry>, ServerError> {
    if session.has_extension()
        && let Some(entry) = unless_refused(extension::get(session, uri, is_current).await)?
    {
        return Ok(Some(Entry { unlisted: true, ..entry }));
    }
    let format = if is_current {
        return Ok(None);
    } else if session.offers("resources") {
        Format::Resources
    } else if session.offers("tools") && unless_refused(resources::has_tools(session).await)? == Some(true) {
        Format::Tools
    } else {
        return Ok(None);
    };
    let Some(name) = folder_name(uri) else { return Ok(None) };
    let entry = Entry { unlisted: true, ..Entry::new(format, uri, &name, "") };
    if let Some(files) = unless_refused(resources::manifest(session, &entry).await)? {
        return Ok(Some(Entry { files, ..entry }));
    }
    let exists = is_load && unless_refused(session.read(&entry.format, uri).await)?.is_some();
    Ok(exists.then_some(entry))
}

fn reason_if_refused(result: Result<(), ServerError>) -> Result<Option<String>, ServerError> {
    match result {
        Err(error) if error.kind == ServerErrorKind::Refused => Ok(Some(error.cause)),
        result => result.map(|()| None),
    }
}
