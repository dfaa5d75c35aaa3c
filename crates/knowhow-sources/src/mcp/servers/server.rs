//! One configured server: whether it may be used, what it offers, and how a request to it is queued.

use std::rc::Rc;

use knowhow_base::digest::sha256;
use knowhow_base::files::{FileSystem, single};
use knowhow_base::wording::one_line;
use knowhow_rank::DocumentId;
use knowhow_skill::spec::MAX_FILE_BYTES;
use serde::{Deserialize, Serialize};

use crate::mcp::approval::Approvals;
use crate::mcp::config::definition::DefinitionError;
use crate::mcp::config::file::Configured;
use crate::mcp::listing::{Entry, Files, Listing};
use crate::mcp::queue::{Relist, RequestQueue, RequestStatus};
use crate::mcp::request::{QueuedRequest, ServerRequest};
use crate::mcp::store::{Decision, Locations, RecordError, Stored, to_json};

/// The revision of what allowing a definition means. Consent keeps the meaning that it was given with, so that it never
/// comes to hand a server more. From 1 on, `~` and `PATH` are treated as in VS Code, and `.github/mcp.json` is read.
const CONSENT_TERMS: u32 = 1;

/// An MCP server from one of the user's or the workspace's `mcp.json` files.
#[derive(Clone)]
pub struct Server {
    /// Knowhow's own name for the server, which no other server has.
    pub label: String,
    /// A hash of its name and definition, under which everything about it is stored.
    pub key: String,
    pub configured: Configured,
    pub approvals: Approvals,
    /// The document in the ranker's index for each entry.
    pub documents: Vec<DocumentId>,
    pub queue: Rc<RequestQueue>,
    pub(super) consent: Stored<Consent>,
    /// Only an allowed server has a listing.
    pub(super) listing: Option<Listing>,
    pub(super) locations: Locations,
}

/// The stored record of whether the user allows a server.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Consent {
    pub allowed: bool,
    /// The server's label and its file, only for a person who reads the record.
    server: String,
    file: String,
    /// The [`CONSENT_TERMS`] under which it was given. A record without them has 0.
    #[serde(default)]
    terms: u32,
}

/// Why a server cannot be allowed or denied.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ConsentError {
    #[error("No MCP server is named \"{}\". Configured: {}.", one_line(.name, 80), or_none(.labels))]
    UnknownServer { name: String, labels: Vec<String> },
    #[error("MCP server {label}: {reason}")]
    Blocked { label: String, reason: DefinitionError },
    #[error(transparent)]
    Record(#[from] RecordError),
}

fn or_none(labels: &[String]) -> String {
    if labels.is_empty() { "none".to_owned() } else { labels.join(", ") }
}

impl Server {
    /// A server of which nothing has been read from the store yet.
    pub(super) fn new(label: String, configured: Configured, locations: Locations, queue: Rc<RequestQueue>) -> Self {
        Self {
            approvals: Approvals { label: label.clone(), locations: locations.clone(), records: Default::default() },
            key: locations.server.clone(),
            label,
            configured,
            documents: Vec::new(),
            queue,
            consent: Stored::Absent,
            listing: None,
            locations,
        }
    }

    pub fn is_allowed(&self) -> bool {
        self.configured.definition.is_ok() && self.consent.valid().is_some_and(|consent| consent.allowed)
    }

    /// The server's skills and prompts, as last listed.
    pub fn entries(&self) -> &[Entry] {
        self.listing.as_ref().map_or(&[], |listing| &listing.entries)
    }

    /// Whether the cache lacks the server's listing.
    pub fn is_unlisted(&self) -> bool {
        self.listing.as_ref().is_none_or(Listing::is_placeholder)
    }

    /// The sentence that says why the server's entry at `uri` was left out, if it was.
    pub fn why_left_out(&self, uri: &str) -> Option<&str> {
        let refused = self.listing.as_ref()?.refused.iter().find(|refused| refused.uri == uri)?;
        Some(&refused.warning)
    }

    /// The cached file with that digest. Anything may have written to the cache, so the file is hashed each time.
    pub async fn cached_file(&self, fs: &impl FileSystem, digest: &str) -> Option<Vec<u8>> {
        let file = single(fs.read(&[&self.locations.cached_file(digest)], MAX_FILE_BYTES).await);
        file.ok().filter(|bytes| sha256(bytes) == digest)
    }

    /// Allows or denies the server.
    pub fn decide(&self, allowed: bool) -> Result<Decision, ConsentError> {
        if allowed && let Err(reason) = &self.configured.definition {
            return Err(ConsentError::Blocked { label: self.label.clone(), reason: reason.clone() });
        }
        let file = self.configured.file.location.clone();
        let consent = Consent { allowed, server: self.label.clone(), file, terms: CONSENT_TERMS };
        Ok(Decision {
            record: self.consent.replace(self.locations.consent(), consent)?,
            summary: format!("{} the MCP server {}.", if allowed { "Allowed" } else { "Denied" }, self.label),
            forget: (!allowed).then(|| self.key.clone()),
        })
    }

    /// Queues a request, unless this call has made it already. Nothing is ever asked of a server that is not allowed.
    pub fn request(&self, request: &ServerRequest, is_explicit: bool) -> RequestStatus {
        let id = self.request_id(request);
        let status = self.queue.status(&id);
        let is_listing = matches!(request, ServerRequest::List { .. });
        let mut queued = self.queue.requests.borrow_mut();
        if let (RequestStatus::NotSent, Ok(definition)) = (&status, &self.configured.definition)
            && self.is_allowed()
            && self.queue.is_open()
            && (is_explicit || is_listing || !self.has_just_failed())
            && queued.iter().all(|other| other.id != id)
        {
            queued.push(QueuedRequest {
                id,
                server: self.key.clone(),
                label: self.label.clone(),
                name: self.configured.name.clone(),
                definition: definition.clone(),
                policy: self.locations.settings.policy.clone(),
                is_consent_current: self.is_consent_current(),
                is_explicit,
                is_listing,
                payload: to_json(request),
            });
        }
        status
    }

    /// How far a request has got in this call. Queues nothing.
    pub fn status_of(&self, request: &ServerRequest) -> RequestStatus {
        self.queue.status(&self.request_id(request))
    }

    /// Queues a request for the listing, if `relist` includes this server.
    pub fn request_listing(&self, relist: Relist) {
        if self.listing.as_ref().is_none_or(|listing| relist.includes(listing, self.queue.now.get())) {
            let approved = self.entries().iter().filter(|entry| self.approvals.files(entry).is_some());
            self.request(&ServerRequest::List { approved: approved.cloned().collect() }, !relist.is_optional());
        }
    }

    pub(super) fn set_consent(&mut self, consent: Stored<Consent>) {
        self.consent = consent;
        // That consent was for a copy in another file, which the user has since removed, disabled or sandboxed.
        if self.configured.file.is_github_file() && self.is_allowed() && !self.is_consent_current() {
            self.consent = Stored::Absent;
        }
    }

    /// Takes the cached listing, once the approvals are read.
    pub(super) fn set_listing(&mut self, mut listing: Listing) {
        for (_, entry) in self.queue.received.borrow().iter().filter(|(server, _)| *server == self.key) {
            listing.put(entry.clone());
        }
        // Until its manifest is read again, a skill is taken to be as approved. Each fetch is checked against that.
        for entry in listing.entries.iter_mut().filter(|entry| entry.files == Files::Unread) {
            if let Some(approved) = self.approvals.files(entry) {
                entry.files = approved.clone();
            }
        }
        self.listing = Some(listing);
    }

    pub(super) fn is_consent_current(&self) -> bool {
        self.consent.valid().is_some_and(|consent| consent.terms >= CONSENT_TERMS)
    }

    /// Whether this call or an earlier one has gone on without the listing that it asked for.
    pub(super) fn is_overdue(&self) -> bool {
        let is_optional_listing =
            |request: &QueuedRequest| request.server == self.key && request.is_listing && !request.is_explicit;
        self.queue.requests.borrow().iter().any(is_optional_listing)
            || self.listing.as_ref().is_some_and(|listing| listing.abandoned_at.is_some())
    }

    fn has_just_failed(&self) -> bool {
        let now = self.queue.now.get();
        let failed = self.listing.as_ref().filter(|listing| listing.failure.is_some());
        failed.is_some_and(|listing| !listing.is_stale(now) || listing.has_hung_lately(now))
    }

    fn request_id(&self, request: &ServerRequest) -> String {
        format!("{} {}", self.key, request.id())
    }
}
