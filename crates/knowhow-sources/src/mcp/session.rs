//! Talking to one server: the host carries requests, and all that comes back is untrusted.

use std::cell::Cell;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use knowhow_base::wording::{escape_tags, thousands};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tsify::Tsify;

use super::listing::{Format, MAX_LISTING_BYTES};
use super::secrets::Secrets;
use super::servers::{Launch, OWN_SERVER};

/// Asks the host to connect. Its answer holds the server's `capabilities`, `instructions` and `name`.
const CONNECT: &str = "connect";
const EXTENSION: &str = "io.modelcontextprotocol/skills";
const MAX_PAGES: usize = 1000;
const MAX_ITEMS: usize = 20_000;
/// Room for a file of the largest size, in base64.
const MAX_FILE_REPLY_BYTES: usize = 32 * 1024 * 1024;
const MAX_CAUSE_CHARS: usize = 300;

#[expect(async_fn_in_trait, reason = "the core runs on one thread")]
pub trait Peer {
    /// The result as JSON, or `None` if that is longer than `max_bytes`.
    async fn request(&self, method: &str, params: &Value, max_bytes: usize) -> Result<Option<String>, ServerError>;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct ServerError {
    pub kind: ServerErrorKind,
    /// Such as "it did not answer within 20 s".
    pub cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ServerErrorKind {
    /// The server answered with an error, so another request may work.
    Refused,
    /// What it sent cannot be used.
    Invalid,
    /// There is no point in asking anything else.
    Broken,
    /// Broken by running out of time, so that asking again may take as long.
    Hung,
    /// The host closed the connection, which says nothing about the server.
    Dropped,
    /// The editor's settings forbid the server, so its last listing must not be used either.
    Forbidden,
}

impl ServerError {
    pub fn invalid(cause: impl Into<String>) -> Self {
        Self { kind: ServerErrorKind::Invalid, cause: cause.into() }
    }

    pub fn broken(cause: impl Into<String>) -> Self {
        Self { kind: ServerErrorKind::Broken, cause: cause.into() }
    }

    /// Whether the connection is of no more use.
    pub fn is_fatal(&self) -> bool {
        !matches!(self.kind, ServerErrorKind::Refused | ServerErrorKind::Invalid)
    }

    pub fn sentence(&self) -> String {
        let mut chars = self.cause.trim_end_matches(['.', ':']).chars();
        chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).chain(['.']).collect()
    }
}

/// A refused probe only means that the server does not have that format.
pub fn probe<T>(result: Result<T, ServerError>) -> Result<Option<T>, ServerError> {
    match result {
        Err(trouble) if trouble.kind == ServerErrorKind::Refused => Ok(None),
        result => result.map(Some),
    }
}

pub struct Session<'a, P> {
    peer: &'a P,
    greeting: Value,
    pub(super) secrets: Secrets,
    /// What is left of the limit on one listing.
    room: Cell<usize>,
    /// The shortest time to live among the pages so far.
    pub ttl_ms: Cell<Option<f64>>,
}

impl<'a, P: Peer> Session<'a, P> {
    pub async fn open(peer: &'a P, launch: &Launch) -> Result<Self, ServerError> {
        let (room, ttl_ms) = (Cell::new(MAX_LISTING_BYTES), Cell::new(None));
        let mut session = Self { peer, greeting: Value::Null, secrets: launch.secrets(), room, ttl_ms };
        let fatal =
            |trouble: ServerError| if trouble.is_fatal() { trouble } else { ServerError::broken(trouble.cause) };
        session.greeting = session.ask(CONNECT, json!({})).await.map_err(fatal)?;
        if session.greeting["name"] == "knowhow" {
            return Err(ServerError::broken(OWN_SERVER));
        }
        Ok(session)
    }

    pub fn offers(&self, capability: &str) -> bool {
        self.greeting["capabilities"][capability].is_object()
    }

    pub fn has_extension(&self) -> bool {
        self.greeting["capabilities"]["extensions"][EXTENSION].is_object()
    }

    pub fn instructions(&self) -> &str {
        self.greeting["instructions"].as_str().unwrap_or_default()
    }

    /// For listings and entries, in which secrets are hidden.
    pub async fn ask(&self, method: &str, params: Value) -> Result<Value, ServerError> {
        let (mut result, size) = self.request(method, params, self.room.get()).await?;
        self.room.set(self.room.get().saturating_sub(size));
        self.secrets.hide_in_json(&mut result);
        Ok(result)
    }

    /// For content, which must stay as it was sent.
    pub async fn fetch(&self, method: &str, params: Value) -> Result<Value, ServerError> {
        Ok(self.request(method, params, MAX_FILE_REPLY_BYTES).await?.0)
    }

    /// The pages of a list, each with its items under `key`.
    pub async fn pages(&self, method: &str, key: &str) -> Result<Vec<Value>, ServerError> {
        let (mut pages, mut items) = (Vec::<Value>::new(), 0);
        let mut params = json!({});
        loop {
            let follows_empty_cursor = params["cursor"] == "";
            // An empty cursor is valid, but some servers mean "the end" by it, and then refuse it or start again.
            let page = match self.ask(method, params).await {
                Err(trouble) if follows_empty_cursor && trouble.kind == ServerErrorKind::Refused => return Ok(pages),
                page => page?,
            };
            if follows_empty_cursor && pages[0][key].as_array().is_some_and(|first| first.contains(&page[key][0])) {
                return Ok(pages);
            }
            items += page[key].as_array().map_or(0, Vec::len);
            let ttl = page["ttlMs"].as_f64().unwrap_or(0.0);
            self.ttl_ms.set(Some(self.ttl_ms.get().map_or(ttl, |shortest| shortest.min(ttl))));
            let cursor = page["nextCursor"].as_str().map(str::to_owned);
            let repeats = cursor.as_ref().is_some_and(|cursor| pages.iter().any(|page| page["nextCursor"] == *cursor));
            pages.push(page);
            let flaw = match cursor {
                _ if items > MAX_ITEMS => format!("has more than the limit of {} entries", thousands(MAX_ITEMS)),
                None => return Ok(pages),
                Some(cursor) if repeats && cursor.is_empty() => return Ok(pages),
                Some(_) if repeats => "pages for ever: it repeats a cursor".to_owned(),
                Some(_) if pages.len() == MAX_PAGES => {
                    format!("goes on past the limit of {} pages", thousands(MAX_PAGES))
                }
                Some(cursor) => {
                    params = json!({ "cursor": cursor });
                    continue;
                }
            };
            return Err(ServerError::broken(format!("its {method} {flaw}")));
        }
    }

    pub async fn items(&self, method: &str, key: &str) -> Result<Vec<Value>, ServerError> {
        let items = |mut page: Value| page.get_mut(key).and_then(Value::as_array_mut).map(std::mem::take);
        Ok(self.pages(method, key).await?.into_iter().filter_map(items).flatten().collect())
    }

    /// A resource's bytes, whether they came as text or as a blob.
    pub async fn read(&self, format: &Format, uri: &str) -> Result<Vec<u8>, ServerError> {
        if *format == Format::Tools {
            return self.call_tool("read_resource", json!({ "uri": uri })).await;
        }
        let result = self.fetch("resources/read", json!({ "uri": uri })).await?;
        let content = &result["contents"][0];
        let blob = || BASE64.decode(content["blob"].as_str()?).ok();
        let text = content["text"].as_str().map(|text| text.as_bytes().to_vec());
        text.or_else(blob).ok_or(ServerError { kind: ServerErrorKind::Refused, cause: "it sent no content".to_owned() })
    }

    pub async fn call_tool(&self, name: &str, arguments: Value) -> Result<Vec<u8>, ServerError> {
        let result = self.fetch("tools/call", json!({ "name": name, "arguments": arguments })).await?;
        let text = result["content"][0]["text"].as_str().unwrap_or_default();
        if result["isError"] == true {
            return Err(
                self.tidy(ServerError { kind: ServerErrorKind::Refused, cause: format!("it answered: {text}") })
            );
        }
        Ok(text.as_bytes().to_vec())
    }

    /// A listing that came as a file or as a tool's text. It is null if it is not JSON.
    pub fn json(&self, bytes: &[u8]) -> Result<Value, ServerError> {
        self.room.set(self.room.get().checked_sub(bytes.len()).ok_or_else(|| too_large(MAX_LISTING_BYTES))?);
        let mut json =
            serde_json::from_str(&knowhow_base::encoding::decode(bytes).unwrap_or_default()).unwrap_or_default();
        self.secrets.hide_in_json(&mut json);
        Ok(json)
    }

    async fn request(&self, method: &str, params: Value, max_bytes: usize) -> Result<(Value, usize), ServerError> {
        let reply = self.peer.request(method, &params, max_bytes).await.map_err(|trouble| self.tidy(trouble))?;
        let reply = reply.ok_or_else(|| too_large(max_bytes.max(MAX_LISTING_BYTES)))?;
        let result = serde_json::from_str(&reply);
        Ok((result.map_err(|_| ServerError::invalid(format!("its answer to {method} cannot be read")))?, reply.len()))
    }

    /// A server's words may echo a secret, and may be written for the model.
    fn tidy(&self, trouble: ServerError) -> ServerError {
        ServerError { cause: escape_tags(&self.secrets.hide_in_error(&trouble.cause), MAX_CAUSE_CHARS), ..trouble }
    }
}

fn too_large(limit: usize) -> ServerError {
    ServerError::broken(format!("it sent more than the limit of {} MiB", limit >> 20))
}
