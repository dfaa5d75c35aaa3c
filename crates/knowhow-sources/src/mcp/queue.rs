//! Where a task leaves its errands, and finds their receipts when it is run again.

use std::cell::{Cell, RefCell};

use knowhow_skill::spec::{MAX_FILE_BYTES, MAX_FILES};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::listing::Entry;
use super::request::ServerRequest;
use super::servers::{Definition, Policy, Server};
use super::session::{ServerError, ServerErrorKind};
use super::store::RecordWrite;

#[derive(Default)]
pub struct RequestQueue {
    /// The time of the last refresh.
    pub now: Cell<f64>,
    /// `None` unless the host may connect for this task.
    receipts: RefCell<Option<Vec<RequestResult>>>,
    wants: RefCell<Vec<QueuedRequest>>,
    records: RefCell<Vec<RecordWrite>>,
    /// The entries filed for a task that has yet to end, with their servers' keys. Another process may save its own
    /// copy of a listing over them before the task has read them back.
    pub(super) filed: RefCell<Vec<(String, Entry)>>,
    /// The size of each file read, by skill and path, since a dynamic skill declares none.
    sizes: RefCell<FxHashMap<String, FxHashMap<String, usize>>>,
}

/// What one run of a task has left for the host.
#[derive(Debug, Serialize, Tsify)]
pub struct PendingWork {
    pub wants: Vec<QueuedRequest>,
    /// To be written if this run's result is the one that the user gets.
    pub records: Vec<RecordWrite>,
}

/// An errand for the host to run.
#[derive(Debug, Default, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct QueuedRequest {
    /// The same for the same errand, so that tasks can share one.
    pub id: String,
    /// The server's key.
    pub server: String,
    pub label: String,
    /// The server's name in its file.
    pub name: String,
    pub definition: Definition,
    pub policy: Option<Policy>,
    pub is_consent_current: bool,
    /// Someone asked for this very thing. A message does not wait long for anything else.
    pub asked: bool,
    pub is_listing: bool,
    /// As JSON.
    pub request: String,
}

impl QueuedRequest {
    /// The reason not to connect, if the policy forbids what the definition has turned out to start or reach.
    pub fn forbidden(&self, launched: &Definition) -> Option<ServerError> {
        let cause = self.policy.as_ref()?.forbids(&self.name, &self.definition, Some(launched))?;
        Some(ServerError { kind: ServerErrorKind::Forbidden, cause })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, Tsify)]
pub struct RequestResult {
    pub id: String,
    /// The digest of what was fetched, which is now in the cache.
    pub digest: Option<String>,
    pub trouble: Option<ServerError>,
}

pub enum Answer {
    /// The host may not connect, or has yet to.
    NotYet,
    Done(Option<String>),
    Failed(ServerError),
}

/// Which servers to list again.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Relist {
    Unlisted,
    /// The same, for a message that does not name them, and so does not wait long.
    UnlistedIfQuick,
    Stale,
    /// The stale ones, and those that failed, which may be running by now.
    StaleOrFailed,
    /// The same, without those that have lately kept someone waiting in vain.
    DoubtfulUnlessHung,
    All,
    /// For a name that may be a slip: all but those that have lately kept someone waiting, and not for long.
    AllIfQuick,
}

impl RequestQueue {
    /// Lets the next task leave errands. `receipts` are for those of its earlier runs.
    pub fn open(&self, receipts: Vec<RequestResult>) {
        self.receipts.replace(Some(receipts));
    }

    pub fn close(&self) -> PendingWork {
        self.receipts.take();
        if !self.is_waiting() {
            self.filed.take();
        }
        PendingWork { wants: self.wants.take(), records: self.records.take() }
    }

    pub fn leave(&self, record: RecordWrite) {
        self.records.borrow_mut().extend(self.is_open().then_some(record));
    }

    /// Whether this run of the task has left an errand, so that what it knows may be out of date.
    pub fn is_waiting(&self) -> bool {
        !self.wants.borrow().is_empty()
    }

    /// Counts a file, unless that would take its skill past the limits.
    pub fn tally(&self, skill: &str, path: &str, size: usize) -> bool {
        let mut sizes = self.sizes.borrow_mut();
        let sizes = sizes.entry(skill.to_owned()).or_default();
        sizes.remove(path);
        let fits = sizes.len() < MAX_FILES && sizes.values().sum::<usize>() + size <= MAX_FILE_BYTES;
        sizes.extend(fits.then(|| (path.to_owned(), size)));
        fits
    }

    pub fn is_open(&self) -> bool {
        self.receipts.borrow().is_some()
    }
}

impl Server {
    /// Leaves the errand unless it has been run for this task. Nothing is ever asked of a server that is not allowed.
    pub fn ask(&self, request: &ServerRequest, asked: bool) -> Answer {
        let (answer, id) = (self.answer(request), self.errand_id(request));
        let is_listing = matches!(request, ServerRequest::List { .. });
        let mut wants = self.queue.wants.borrow_mut();
        if let (Answer::NotYet, Ok(definition)) = (&answer, &self.configured.definition)
            && self.is_allowed()
            && self.queue.is_open()
            && (asked || is_listing || !self.has_just_failed())
            && wants.iter().all(|want| want.id != id)
        {
            wants.push(QueuedRequest {
                id,
                server: self.key.clone(),
                label: self.label.clone(),
                name: self.configured.name.clone(),
                definition: definition.clone(),
                policy: self.setting.policy.clone(),
                is_consent_current: self.is_consent_current(),
                asked,
                is_listing,
                request: serde_json::to_string(request).unwrap_or_default(),
            });
        }
        answer
    }

    pub fn answer(&self, request: &ServerRequest) -> Answer {
        let id = self.errand_id(request);
        match self.queue.receipts.borrow().iter().flatten().find(|receipt| receipt.id == id) {
            Some(RequestResult { trouble: Some(trouble), .. }) => Answer::Failed(trouble.clone()),
            Some(receipt) => Answer::Done(receipt.digest.clone()),
            None => Answer::NotYet,
        }
    }

    pub fn list_if(&self, due: Relist) {
        let now = self.queue.now.get();
        let only_if_quick = matches!(due, Relist::UnlistedIfQuick | Relist::AllIfQuick);
        let is_due = match (due, &self.listing) {
            (Relist::All, _) | (_, None) => true,
            // A server that was too slow for a message may still be the only one to have the name.
            (Relist::AllIfQuick, Some(listing)) if listing.is_placeholder() => true,
            (_, Some(listing)) if only_if_quick && listing.was_abandoned_lately(now) => false,
            (Relist::AllIfQuick, Some(listing)) => !listing.has_hung_lately(now),
            (Relist::Unlisted | Relist::UnlistedIfQuick, Some(listing)) => listing.is_placeholder(),
            (_, Some(listing)) if listing.abandoned_at.is_some() => true,
            (Relist::Stale, Some(listing)) => listing.is_stale(now),
            (Relist::DoubtfulUnlessHung, Some(listing)) if listing.has_hung_lately(now) => false,
            (Relist::StaleOrFailed | Relist::DoubtfulUnlessHung, Some(listing)) => {
                listing.failure.is_some() || listing.is_stale(now)
            }
        };
        if is_due {
            let approved = self.entries().iter().filter(|entry| self.approved(entry).is_some());
            self.ask(&ServerRequest::List { approved: approved.cloned().collect() }, !only_if_quick);
        }
    }

    /// Whether this task or an earlier one has gone ahead without the listing that it asked for.
    pub(super) fn is_overdue(&self) -> bool {
        let is_its_listing = |want: &QueuedRequest| want.server == self.key && want.is_listing && !want.asked;
        self.queue.wants.borrow().iter().any(is_its_listing)
            || self.listing.as_ref().is_some_and(|listing| listing.abandoned_at.is_some())
    }

    fn has_just_failed(&self) -> bool {
        let now = self.queue.now.get();
        let failed = self.listing.as_ref().filter(|listing| listing.failure.is_some());
        failed.is_some_and(|listing| !listing.is_stale(now) || listing.has_hung_lately(now))
    }

    fn errand_id(&self, request: &ServerRequest) -> String {
        format!("{} {}", self.key, request.id())
    }
}
