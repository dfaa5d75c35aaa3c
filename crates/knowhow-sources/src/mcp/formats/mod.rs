//! The ways in which servers publish skills, and the order in which they are tried.

mod extension;
mod index;
pub mod prompts;
mod resources;

use knowhow_base::wording::{one_line, thousands};
use rustc_hash::FxHashSet;

use super::listing::{Entry, Files, Format, Listing, folder_name};
use super::session::{Peer, ServerError, ServerErrorKind, Session, probe};

const MAX_ENTRIES: usize = 5000;
const MAX_WARNINGS: usize = 20;

/// The entries so far. A bad one costs a warning, and no other entry.
#[derive(Default)]
struct Finds {
    entries: Vec<Entry>,
    /// Refused ones too, which must not come back in a laxer format.
    uris: FxHashSet<String>,
    refused: Vec<String>,
    warnings: Vec<String>,
}

impl Finds {
    fn add(&mut self, uri: &str, entry: Result<Entry, String>) {
        let is_new = self.uris.insert(uri.to_owned());
        match entry {
            Ok(entry) if is_new => self.entries.push(entry),
            Ok(_) => {}
            Err(flaw) => {
                let name = if uri.is_empty() { "An entry".to_owned() } else { one_line(uri, 120) };
                self.refused.extend(is_new.then(|| uri.to_owned()));
                self.warnings.push(format!("{name} was left out, because {flaw}."));
            }
        }
    }
}

/// Reads no skill's file. Of the manifests, it reads only those of `approved` skills, to notice a change.
pub async fn list(session: &Session<'_, impl Peer>, approved: &[Entry]) -> Result<Listing, ServerError> {
    let mut finds = Finds::default();
    let mut refusal = None;
    if session.has_extension() {
        refusal = reason_if_refused(extension::list(session, &mut finds).await)?;
    }
    if finds.entries.is_empty() && session.offers("resources") {
        probe(index::list(session, &mut finds).await)?;
        refusal = reason_if_refused(resources::list(session, &mut finds).await)?;
    }
    if finds.entries.is_empty() && session.offers("tools") {
        probe(resources::list_by_tools(session, &mut finds).await)?;
    }
    if finds.entries.is_empty() {
        resources::list_mentioned(session, &mut finds);
        finds.warnings.extend(refusal.map(|cause| format!("It would not list its skills: {cause}.")));
    }
    let Finds { mut entries, uris, refused, mut warnings } = finds;
    entries.extend(approved.iter().filter(|entry| entry.unlisted && !uris.contains(&entry.uri)).cloned());
    for entry in entries.iter_mut().filter(|entry| entry.files == Files::Unread || entry.unlisted) {
        if approved.iter().any(|approved| approved.uri == entry.uri) {
            match refresh_entry(session, entry).await {
                Err(trouble) if trouble.is_fatal() => return Err(trouble),
                renewed => *entry = renewed.unwrap_or_else(|_| Entry { files: Files::Dynamic, ..entry.clone() }),
            }
        }
    }
    if session.offers("prompts") {
        match probe(prompts::list(session).await) {
            Err(trouble) if !entries.is_empty() => {
                warnings.insert(0, format!("Its prompts are left out: {}.", trouble.cause))
            }
            prompts => entries.extend(prompts?.unwrap_or_default()),
        }
    }
    let unshown = warnings.len().saturating_sub(MAX_WARNINGS);
    warnings.truncate(MAX_WARNINGS);
    warnings.extend((unshown > 0).then(|| format!("{} more were left out.", thousands(unshown))));
    if entries.len() > MAX_ENTRIES {
        entries.truncate(MAX_ENTRIES);
        warnings.push(format!("Only its first {} skills are listed, which is the limit.", thousands(MAX_ENTRIES)));
    }
    let mut listing = Listing::default();
    (listing.entries, listing.warnings, listing.ttl_ms) = (entries, warnings, session.ttl_ms.get().unwrap_or(0.0));
    listing.refused = refused;
    Ok(listing)
}

/// The entry as the server has it now, with its files known.
pub async fn refresh_entry(session: &Session<'_, impl Peer>, entry: &Entry) -> Result<Entry, ServerError> {
    let mut renewed = match entry.format {
        Format::Extension => extension::get(session, &entry.uri, true).await?,
        Format::Draft => probe(extension::get(session, &entry.uri, false).await)?.unwrap_or_else(|| entry.clone()),
        Format::Index => index::get(session, &entry.uri).await?,
        Format::Resources | Format::Tools => Entry { files: Files::Unread, ..entry.clone() },
        Format::Prompt(_) => entry.clone(),
    };
    if renewed.files == Files::Unread {
        renewed.files = probe(resources::manifest(session, &renewed).await)?.unwrap_or(Files::Dynamic);
    }
    Ok(Entry { unlisted: entry.unlisted, ..renewed })
}

/// A skill that nothing lists. The oldest servers show that they have one only by sending it, which takes a `load`.
/// On a server whose listing `is_current`, only `skills/get` says what is a skill.
pub async fn find(
    session: &Session<'_, impl Peer>,
    uri: &str,
    is_load: bool,
    is_current: bool,
) -> Result<Option<Entry>, ServerError> {
    if session.has_extension()
        && let Some(entry) = probe(extension::get(session, uri, is_current).await)?
    {
        return Ok(Some(Entry { unlisted: true, ..entry }));
    }
    let format = match session.offers("resources") {
        _ if is_current => return Ok(None),
        true => Format::Resources,
        false if session.offers("tools") && probe(resources::has_tools(session).await)? == Some(true) => Format::Tools,
        false => return Ok(None),
    };
    let Some(name) = folder_name(uri) else { return Ok(None) };
    let entry = Entry { unlisted: true, ..Entry::new(format, uri, &name, "") };
    if let Some(files) = probe(resources::manifest(session, &entry).await)? {
        return Ok(Some(Entry { files, ..entry }));
    }
    let exists = is_load && probe(session.read(&entry.format, uri).await)?.is_some();
    Ok(exists.then_some(entry))
}

fn reason_if_refused(result: Result<(), ServerError>) -> Result<Option<String>, ServerError> {
    match result {
        Err(trouble) if trouble.kind == ServerErrorKind::Refused => Ok(Some(trouble.cause)),
        result => result.map(|()| None),
    }
}
