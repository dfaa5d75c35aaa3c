//! The requests that the core can make of a server, and how one is carried out.
//!
//! Carrying one out needs nothing of the engine, so other calls go on meanwhile.

use std::collections::BTreeMap;

use knowhow_skill::skill_file::MAX_SKILL_BYTES;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::config::definition::Definition;
use super::config::launch::Launch;
use super::config::policy::Policy;
use super::error::{ServerError, ServerErrorKind};
use super::formats::{self, prompts};
use super::listing::{Entry, Listing};
use super::session::{Peer, Session};
use super::store::to_json;
use super::verify::{restore, verify};

/// One thing to get from a server. It may take several MCP requests.
#[derive(Debug, Serialize, Deserialize)]
pub enum ServerRequest {
    /// List every skill, and check the `approved` ones for changes.
    List {
        approved: Vec<Entry>,
    },
    /// Look for a skill that the listing lacks.
    Find {
        uri: String,
        is_load: bool,
        is_current: bool,
    },
    /// Get a skill's current entry, with its files' digests.
    Refresh(Entry),
    Fetch {
        entry: Entry,
        path: String,
    },
    RunPrompt {
        name: String,
        arguments: BTreeMap<String, String>,
    },
}

/// A [`ServerRequest`] with all that the host needs to send it.
#[derive(Debug, Default, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct QueuedRequest {
    /// Equal for equal requests, so that calls can share one.
    pub id: String,
    /// The server's key.
    pub server: String,
    pub label: String,
    /// The server's name in its file.
    pub name: String,
    pub definition: Definition,
    pub policy: Option<Policy>,
    pub is_consent_current: bool,
    /// The user or the model asked for this very thing. A message does not wait long for anything else.
    pub is_explicit: bool,
    pub is_listing: bool,
    /// The `ServerRequest` as JSON, which the host does not read.
    pub payload: String,
}

/// What a request brought back, to be cached.
#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct ServerResponse {
    pub request: QueuedRequest,
    /// The `ListingUpdate` as JSON, which the host does not read.
    pub update: String,
    /// The fetched file, verified.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array | undefined")]
    pub content: Option<Vec<u8>>,
    pub error: Option<ServerError>,
}

/// What a request has shown about the server's skills.
#[derive(Serialize, Deserialize)]
pub(super) enum ListingUpdate {
    None,
    Listing(Listing),
    Entry(Entry),
}

impl ServerRequest {
    /// Says what is asked for and not how, so that a call asks for each thing once.
    pub(super) fn id(&self) -> String {
        match self {
            Self::List { .. } => "list".to_owned(),
            Self::Find { uri, is_load, .. } => format!("find {is_load} {uri}"),
            Self::Refresh(entry) => format!("refresh {}", entry.uri),
            Self::Fetch { entry, path } => format!("fetch {:?}", (&entry.uri, path, entry.fingerprint())),
            Self::RunPrompt { name, arguments } => format!("prompt {:?}", (name, arguments)),
        }
    }
}

impl QueuedRequest {
    /// The reason not to connect, if the policy forbids what the definition has turned out to start or reach.
    pub fn forbidden(&self, launched: &Definition) -> Option<ServerError> {
        let reason = self.policy.as_ref()?.forbids(&self.name, &self.definition, Some(launched))?;
        Some(ServerError { kind: ServerErrorKind::Forbidden, cause: reason.to_string() })
    }

    /// Carries the request out, over a connection that was made from `launch`.
    pub async fn send(self, peer: &impl Peer, launch: &Launch) -> ServerResponse {
        let mut update = ListingUpdate::None;
        let (content, error) = match self.attempt(peer, launch, &mut update).await {
            Ok(content) => (content, None),
            Err(mut error) => {
                if let Some(advice) = launch.proxy_advice().filter(|_| error.is_fatal()) {
                    error.cause = format!("{}. {advice}", error.cause.trim_end_matches('.'));
                }
                (None, Some(error))
            }
        };
        ServerResponse { request: self, update: to_json(&update), content, error }
    }

    /// Returns the fetched file, if any. Even a request that fails may set `update`.
    async fn attempt(
        &self,
        peer: &impl Peer,
        launch: &Launch,
        update: &mut ListingUpdate,
    ) -> Result<Option<Vec<u8>>, ServerError> {
        let request = serde_json::from_str(&self.payload).map_err(ServerError::invalid)?;
        let session = &Session::open(peer, launch).await?;
        let mut content = None;
        match request {
            ServerRequest::List { approved } => {
                let mut listing = formats::list(session, &approved).await?;
                listing.warnings.extend_from_slice(&launch.warnings);
                *update = ListingUpdate::Listing(listing);
            }
            ServerRequest::Find { uri, is_load, is_current } => {
                if let Some(entry) = formats::find(session, &uri, is_load, is_current).await? {
                    *update = ListingUpdate::Entry(entry);
                }
            }
            ServerRequest::Refresh(entry) => *update = ListingUpdate::Entry(formats::refresh(session, &entry).await?),
            ServerRequest::Fetch { entry, path } => {
                let bytes = restore(&entry, &path, session.read(&entry.format, &entry.uri_of(&path)).await?);
                if let Err(mismatch) = verify(&entry, &path, &bytes) {
                    // Servers give no notice of an edit, so a mismatch is the usual way to learn of one.
                    *update = formats::refresh(session, &entry).await.map_or(ListingUpdate::None, ListingUpdate::Entry);
                    return Err(ServerError::invalid(mismatch));
                }
                content = Some(bytes);
            }
            ServerRequest::RunPrompt { name, arguments } => {
                let text = prompts::get(session, &name, &arguments).await?;
                if text.len() > MAX_SKILL_BYTES {
                    return Err(ServerError::invalid("it is over the limit of 2 MiB"));
                }
                content = Some(text);
            }
        }
        if content.as_ref().is_some_and(|content| session.secrets.occur_in(content)) {
            return Err(ServerError::invalid("it holds a secret from the server's configuration"));
        }
        Ok(content)
    }
}
