//! Turns a server's response into files for the cache, where the next refresh finds them.

use knowhow_base::digest::sha256;
use knowhow_skill::skill_file::SkillFile;
use serde::Serialize;
use tsify::Tsify;

use super::server::Server;
use crate::mcp::error::{ServerError, ServerErrorKind};
use crate::mcp::listing::{Entry, Files, Listing, SKILL_FILE};
use crate::mcp::queue::RequestResult;
use crate::mcp::request::{ListingUpdate, ServerRequest, ServerResponse};

/// What the host is to cache of one response, and to pass to the call that asked for it.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CacheUpdate {
    pub result: RequestResult,
    /// The server's listing, if that has changed.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array | undefined")]
    pub listing: Option<Vec<u8>>,
    /// The name under which to cache the response's content.
    pub file_name: Option<String>,
}

impl CacheUpdate {
    /// Nothing is cached without a `server`.
    pub(super) fn new(server: Option<&Server>, response: &ServerResponse) -> Self {
        let digest = response.content.as_deref().map(sha256);
        Self {
            listing: server.and_then(|server| listing_after(server, response)).map(Listing::write),
            file_name: server.zip(digest.as_ref()).map(|(server, digest)| server.locations.cached_file_name(digest)),
            result: RequestResult { id: response.request.id.clone(), digest, error: response.error.clone() },
        }
    }
}

/// The server's listing with the response applied, or `None` if that changes nothing.
fn listing_after(server: &Server, response: &ServerResponse) -> Option<Listing> {
    let mut listing = server.listing.clone().unwrap_or_default();
    let (request, error, now) = (&response.request, response.error.as_ref(), server.queue.now.get());
    let mut received = server.queue.received.borrow_mut();
    match error.map(|error| error.kind) {
        // Remembered so that the next command does not wait in vain as well.
        Some(ServerErrorKind::Dropped) if request.is_listing && !request.is_explicit => {
            listing.abandoned_at = Some(now);
            return Some(listing);
        }
        Some(ServerErrorKind::Dropped) => return None,
        Some(ServerErrorKind::Forbidden) => listing = Listing::default(),
        _ => {}
    }
    match serde_json::from_str(&response.update).ok()? {
        ListingUpdate::Listing(fresh) => {
            received.retain(|(key, _)| *key != server.key);
            listing = fresh;
            for entry in &mut listing.entries {
                carry_over(server, entry);
            }
            listing.note_attempt(now, error);
        }
        _ if request.is_listing || error.is_some_and(ServerError::is_fatal) => listing.note_attempt(now, error),
        ListingUpdate::Entry(mut entry) => {
            carry_over(server, &mut entry);
            received.push((server.key.clone(), entry.clone()));
            if listing.entries.contains(&entry) {
                return None;
            }
            listing.put(entry);
        }
        ListingUpdate::None => {
            let entry = corrected_by_fetch(&listing, response)?;
            received.push((server.key.clone(), entry.clone()));
            listing.put(entry);
        }
    }
    Some(listing)
}

/// The entry with the `disable-model-invocation` of its fetched `SKILL.md`, if the listing has that wrong.
fn corrected_by_fetch(listing: &Listing, response: &ServerResponse) -> Option<Entry> {
    let Ok(ServerRequest::Fetch { entry, path }) = serde_json::from_str(&response.request.payload) else { return None };
    if path != SKILL_FILE || !listing.entries.contains(&entry) {
        return None;
    }
    let (file, _) = SkillFile::parse(response.content.as_ref()?).ok()?;
    (file.user_only != entry.user_only).then_some(Entry { user_only: file.user_only, ..entry })
}

/// What only a fetch could tell stays true for as long as the content is the same.
fn carry_over(server: &Server, entry: &mut Entry) {
    let is_same = |known: &Entry| known.uri == entry.uri && known.files == entry.files;
    let was_user_only = server.entries().iter().any(|known| known.user_only && is_same(known));
    entry.user_only |= was_user_only && matches!(entry.files, Files::Pinned(_));
}
