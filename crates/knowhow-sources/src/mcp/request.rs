//! Work that takes a server. It needs nothing of the engine, so no task waits while it runs.

use std::collections::BTreeMap;

use knowhow_skill::skill_file::MAX_SKILL_BYTES;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::formats::{self, prompts};
use super::listing::{Entry, Listing};
use super::queue::QueuedRequest;
use super::servers::Launch;
use super::session::{Peer, ServerError, Session};
use super::verify::{restore, verify};

#[derive(Debug, Serialize, Deserialize)]
pub enum ServerRequest {
    List { approved: Vec<Entry> },
    Find { uri: String, is_load: bool, is_current: bool },
    Renew(Entry),
    Fetch { entry: Entry, path: String },
    RunPrompt { name: String, arguments: BTreeMap<String, String> },
}

/// What an errand brought back, to be filed.
#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct ServerResponse {
    pub want: QueuedRequest,
    /// As JSON.
    pub news: String,
    /// Verified.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array | undefined")]
    pub content: Option<Vec<u8>>,
    pub trouble: Option<ServerError>,
}

/// What was learned of the server's skills.
#[derive(Default, Serialize, Deserialize)]
pub(super) enum ListingUpdate {
    #[default]
    None,
    Listing(Listing),
    Entry(Entry),
}

impl ServerRequest {
    /// Leaves out what only says how to do it, so that a task asks for each thing once.
    pub(super) fn id(&self) -> String {
        match self {
            Self::List { .. } => "list".to_owned(),
            Self::Find { uri, is_load, .. } => format!("find {is_load} {uri}"),
            Self::Renew(entry) => format!("renew {}", entry.uri),
            Self::Fetch { entry, path } => format!("fetch {:?}", (&entry.uri, path, entry.fingerprint())),
            Self::RunPrompt { name, arguments } => format!("prompt {:?}", (name, arguments)),
        }
    }
}

pub async fn run(peer: &impl Peer, want: QueuedRequest, launch: &Launch) -> ServerResponse {
    let mut news = ListingUpdate::None;
    let (content, trouble) = match attempt(peer, &want, launch, &mut news).await {
        Ok(content) => (content, None),
        Err(mut trouble) => {
            if let Some(advice) = launch.proxy_advice().filter(|_| trouble.is_fatal()) {
                trouble.cause = format!("{}. {advice}", trouble.cause.trim_end_matches('.'));
            }
            (None, Some(trouble))
        }
    };
    ServerResponse { want, news: serde_json::to_string(&news).unwrap_or_default(), content, trouble }
}

async fn attempt(
    peer: &impl Peer,
    want: &QueuedRequest,
    launch: &Launch,
    news: &mut ListingUpdate,
) -> Result<Option<Vec<u8>>, ServerError> {
    let request = serde_json::from_str(&want.request).map_err(|error| ServerError::invalid(error.to_string()))?;
    let session = &Session::open(peer, launch).await?;
    let mut content = None;
    match request {
        ServerRequest::List { approved } => {
            let mut listing = formats::list(session, &approved).await?;
            listing.warnings.extend_from_slice(&launch.warnings);
            *news = ListingUpdate::Listing(listing);
        }
        ServerRequest::Find { uri, is_load, is_current } => {
            *news = formats::find(session, &uri, is_load, is_current)
                .await?
                .map_or(ListingUpdate::None, ListingUpdate::Entry)
        }
        ServerRequest::Renew(entry) => *news = ListingUpdate::Entry(formats::refresh_entry(session, &entry).await?),
        ServerRequest::Fetch { entry, path } => content = Some(fetch(session, &entry, &path, news).await?),
        ServerRequest::RunPrompt { name, arguments } => {
            let text =
                Some(prompts::get(session, &name, &arguments).await?).filter(|text| text.len() <= MAX_SKILL_BYTES);
            content = Some(text.ok_or(ServerError::invalid("it is over the limit of 2 MiB"))?);
        }
    }
    if content.as_ref().is_some_and(|content| session.secrets.occur_in(content)) {
        return Err(ServerError::invalid("it holds a secret from the server's configuration"));
    }
    Ok(content)
}

async fn fetch(
    session: &Session<'_, impl Peer>,
    entry: &Entry,
    path: &str,
    news: &mut ListingUpdate,
) -> Result<Vec<u8>, ServerError> {
    let bytes = restore(entry, path, session.read(&entry.format, &entry.uri_of(path)).await?);
    let Err(flaw) = verify(entry, path, &bytes) else { return Ok(bytes) };
    // No notice comes of an edit, so a mismatch is the usual way to learn of one.
    *news = formats::refresh_entry(session, entry).await.map_or(ListingUpdate::None, ListingUpdate::Entry);
    Err(ServerError::invalid(flaw))
}
