//! Queues requests to MCP servers.
//!
//! The core never waits on the network. A call records its request here and returns what it has. The host then sends
//! the request and repeats the call, which finds the result here.

use std::cell::{Cell, RefCell};

use knowhow_skill::spec::{MAX_FILE_BYTES, MAX_FILES};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::error::ServerError;
use super::listing::{Entry, Listing};
use super::request::QueuedRequest;
use super::store::RecordWrite;

/// The requests and writes that the current call has queued, and the results of its earlier rounds.
#[derive(Default)]
pub struct RequestQueue {
    /// The time of the last refresh, in milliseconds since 1970.
    pub(super) now: Cell<f64>,
    /// `None` unless the host may connect for this call.
    results: RefCell<Option<Vec<RequestResult>>>,
    pub(super) requests: RefCell<Vec<QueuedRequest>>,
    records: RefCell<Vec<RecordWrite>>,
    /// The entries received for a call that has yet to end, with their servers' keys. Another process may save its own
    /// copy of a listing over them before the call has read them back.
    pub(super) received: RefCell<Vec<(String, Entry)>>,
    /// The size of each file read, by skill and path, since a dynamic skill declares none.
    sizes: RefCell<FxHashMap<String, FxHashMap<String, usize>>>,
}

/// What one round of a call has left for the host to do.
#[derive(Debug, Serialize, Tsify)]
pub struct PendingWork {
    pub requests: Vec<QueuedRequest>,
    /// To be written if this round's result is the one that the user gets.
    pub records: Vec<RecordWrite>,
}

/// How a request ended, as the host passes it to the call's next round.
#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct RequestResult {
    pub id: String,
    /// The digest of the fetched file, which is now in the cache.
    pub digest: Option<String>,
    pub error: Option<ServerError>,
}

/// How far a request has got, in the current call.
pub enum RequestStatus {
    /// The host may not connect, or has yet to.
    NotSent,
    /// With the digest of the file, if one was fetched.
    Done(Option<String>),
    Failed(ServerError),
}

/// Which servers to ask for their listing. A server that was never asked is always among them.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Relist {
    /// The servers with no listing in the cache.
    Unlisted,
    /// Like `Unlisted`, for a message that names no server and so does not wait long.
    UnlistedIfQuick,
    Stale,
    /// The stale servers, and those that failed, which may be running by now.
    StaleOrFailed,
    /// Like `StaleOrFailed`, but skips servers that timed out in the last ten minutes.
    #[serde(rename = "doubtful-unless-hung")]
    StaleOrFailedUnlessHung,
    All,
    /// For a name that may be a typo: skips servers that were too slow lately, and does not wait long for the others.
    AllIfQuick,
}

impl Relist {
    /// Whether the host may go on without these listings if they are slow to come.
    pub(super) fn is_optional(self) -> bool {
        matches!(self, Self::UnlistedIfQuick | Self::AllIfQuick)
    }

    pub(super) fn includes(self, listing: &Listing, now: f64) -> bool {
        let (was_abandoned, has_hung) = (listing.was_abandoned_lately(now), listing.has_hung_lately(now));
        let is_stale = listing.abandoned_at.is_some() || listing.is_stale(now);
        let has_failed = listing.failure.is_some();
        match self {
            Self::Unlisted => listing.is_placeholder(),
            Self::UnlistedIfQuick => listing.is_placeholder() && !was_abandoned,
            Self::Stale => is_stale,
            Self::StaleOrFailed => is_stale || has_failed,
            Self::StaleOrFailedUnlessHung => listing.abandoned_at.is_some() || ((is_stale || has_failed) && !has_hung),
            Self::All => true,
            // A server that was too slow for a message may still be the only one to have the name.
            Self::AllIfQuick => listing.is_placeholder() || !(was_abandoned || has_hung),
        }
    }
}

impl RequestQueue {
    /// Lets the next call queue requests. `results` are those of its earlier rounds.
    pub fn open(&self, results: Vec<RequestResult>) {
        self.results.replace(Some(results));
    }

    /// Ends a round, and hands over what it queued.
    pub fn close(&self) -> PendingWork {
        self.results.take();
        if !self.is_waiting() {
            self.received.take();
        }
        PendingWork { requests: self.requests.take(), records: self.records.take() }
    }

    pub fn is_open(&self) -> bool {
        self.results.borrow().is_some()
    }

    /// Whether this round has queued a request, so that what it knows may be out of date.
    pub fn is_waiting(&self) -> bool {
        !self.requests.borrow().is_empty()
    }

    /// Has the host write a record once the call has ended.
    pub fn write_later(&self, record: RecordWrite) {
        if self.is_open() {
            self.records.borrow_mut().push(record);
        }
    }

    /// Counts a file against its skill's limits. Returns false, and leaves it out, if it does not fit.
    pub fn count_file(&self, skill: &str, path: &str, size: usize) -> bool {
        let mut sizes = self.sizes.borrow_mut();
        let sizes = sizes.entry(skill.to_owned()).or_default();
        sizes.remove(path);
        let fits = sizes.len() < MAX_FILES && sizes.values().sum::<usize>() + size <= MAX_FILE_BYTES;
        if fits {
            sizes.insert(path.to_owned(), size);
        }
        fits
    }

    pub(super) fn status(&self, id: &str) -> RequestStatus {
        match self.results.borrow().iter().flatten().find(|result| result.id == id) {
            Some(RequestResult { error: Some(error), .. }) => RequestStatus::Failed(error.clone()),
            Some(result) => RequestStatus::Done(result.digest.clone()),
            None => RequestStatus::NotSent,
        }
    }
}
