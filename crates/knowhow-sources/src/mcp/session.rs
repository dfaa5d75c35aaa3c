//! Talking to one server: the host carries requests, and all that comes back is untrusted.

use std::cell::Cell;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use knowhow_base::encoding;
use knowhow_base::wording::{escape_tags, thousands};
use serde_json::{Value, json};

use super::config::definition::DefinitionError;
use super::config::launch::Launch;
use super::error::{ServerError, ServerErrorKind};
use super::listing::{Format, MAX_LISTING_BYTES};
use super::secrets::Secrets;

/// Asks the host to connect. Its answer holds the server's `capabilities`, `instructions` and `name`.
const CONNECT: &str = "connect";
const EXTENSION: &str = "io.modelcontextprotocol/skills";
const MAX_PAGES: usize = 1000;
const MAX_ITEMS: usize = 20_000;
/// Room for a file of the largest size, in base64.
const MAX_FILE_REPLY_BYTES: usize = 32 * 1024 * 1024;
const MAX_CAUSE_CHARS: usize = 300;

/// The host's connection to one server.
#[expect(async_fn_in_trait, reason = "the core runs on one thread")]
pub trait Peer {
    /// The result as JSON, or `None` if that is longer than `max_bytes`.
    async fn request(&self, method: &str, params: &Value, max_bytes: usize) -> Result<Option<String>, ServerError>;
}

/// An exchange with one server, which enforces the limits on size and hides secrets.
pub struct Session<'a, P> {
    peer: &'a P,
    greeting: Value,
    pub secrets: Secrets,
    /// The bytes left of the limit on one listing.
    room: Cell<usize>,
    /// The shortest time to live among the pages so far.
    pub ttl_ms: Cell<Option<f64>>,
}

impl<'a, P: Peer> Session<'a, P> {
    pub async fn open(peer: &'a P, launch: &Launch) -> Result<Self, ServerError> {
        let (room, ttl_ms) = (Cell::new(MAX_LISTING_BYTES), Cell::new(None));
        let mut session = Self { peer, greeting: Value::Null, secrets: launch.secrets(), room, ttl_ms };
        let fatal = |error: ServerError| if error.is_fatal() { error } else { ServerError::broken(error.cause) };
        session.greeting = session.ask(CONNECT, json!({})).await.map_err(fatal)?;
        if session.greeting["name"] == "knowhow" {
            return Err(ServerError::broken(DefinitionError::OwnServer));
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
        self.greeting["instructions"].as_str().unwrap_or("")
    }

    /// Requests a listing or an entry, and hides the secrets in it.
    pub async fn ask(&self, method: &str, params: Value) -> Result<Value, ServerError> {
        let (mut result, size) = self.request(method, params, self.room.get()).await?;
        self.room.set(self.room.get().saturating_sub(size));
        self.secrets.hide_in_json(&mut result);
        Ok(result)
    }

    /// Requests content, which must stay as it was sent.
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
                Err(error) if follows_empty_cursor && error.kind == ServerErrorKind::Refused => return Ok(pages),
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
            let broken = |cause: String| Err(ServerError::broken(format!("its {method} {cause}")));
            if items > MAX_ITEMS {
                return broken(format!("has more than the limit of {} entries", thousands(MAX_ITEMS)));
            }
            let Some(cursor) = cursor.filter(|cursor| !(repeats && cursor.is_empty())) else { return Ok(pages) };
            if repeats {
                return broken("pages for ever: it repeats a cursor".to_owned());
            }
            if pages.len() == MAX_PAGES {
                return broken(format!("goes on past the limit of {} pages", thousands(MAX_PAGES)));
            }
            params = json!({ "cursor": cursor });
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
        text.or_else(blob).ok_or(ServerError::refused("it sent no content"))
    }

    pub async fn call_tool(&self, name: &str, arguments: Value) -> Result<Vec<u8>, ServerError> {
        let result = self.fetch("tools/call", json!({ "name": name, "arguments": arguments })).await?;
        let text = result["content"][0]["text"].as_str().unwrap_or("");
        if result["isError"] == true {
            return Err(self.sanitize(ServerError::refused(format!("it answered: {text}"))));
        }
        Ok(text.as_bytes().to_vec())
    }

    /// Parses a listing that came as a file or as a tool's text. The result is null if that is not JSON.
    pub fn json(&self, bytes: &[u8]) -> Result<Value, ServerError> {
        self.room.set(self.room.get().checked_sub(bytes.len()).ok_or_else(|| too_large(MAX_LISTING_BYTES))?);
        let parsed = encoding::decode(bytes).ok().and_then(|text| serde_json::from_str(&text).ok());
        let mut json = parsed.unwrap_or(Value::Null);
        self.secrets.hide_in_json(&mut json);
        Ok(json)
    }

    async fn request(&self, method: &str, params: Value, max_bytes: usize) -> Result<(Value, usize), ServerError> {
        let reply = self.peer.request(method, &params, max_bytes).await.map_err(|error| self.sanitize(error))?;
        let reply = reply.ok_or_else(|| too_large(max_bytes.max(MAX_LISTING_BYTES)))?;
        let result = serde_json::from_str(&reply);
        Ok((result.map_err(|_| ServerError::invalid(format!("its answer to {method} cannot be read")))?, reply.len()))
    }

    /// A server's words may echo a secret, and may be written for the model.
    fn sanitize(&self, error: ServerError) -> ServerError {
        ServerError { cause: escape_tags(&self.secrets.hide_in_error(&error.cause), MAX_CAUSE_CHARS), ..error }
    }
}

fn too_large(limit: usize) -> ServerError {
    ServerError::broken(format!("it sent more than the limit of {} MiB", limit >> 20))
}
