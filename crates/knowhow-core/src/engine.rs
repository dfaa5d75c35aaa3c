//! The long-lived state, and the one path that every front end takes: refresh, then answer.

use knowhow_base::files::FileSystem;
use knowhow_base::workspace::Workspace;
use knowhow_rank::Index;
use knowhow_sources::local::{Disk, Scan};
use knowhow_sources::mcp::Servers;
use serde::Deserialize;
use tsify::Tsify;

use crate::answer::Answer;
use crate::catalog::Catalog;
use crate::catalog::new_roots::{Effort, RootSearch, RootsPlan};
use crate::delivery::Delivery;
use crate::library::Library;
use crate::message::Message;
use crate::snapshot;

/// All that is known about a workspace's skills. A front end refreshes it, and then asks it for an answer.
#[derive(Default)]
pub struct Engine {
    pub scan: Scan,
    pub index: Index,
    pub servers: Servers,
    pub library: Library,
    is_built: bool,
    /// The `now` of the last refresh.
    refreshed_at: f64,
}

/// What the host tells the engine for one refresh.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Refresh {
    pub workspace: Workspace,
    /// Milliseconds since 1970.
    pub now: f64,
    /// Also look for new package roots. That takes a stat of every folder near the top, so not every message does it.
    pub search_packages: bool,
}

impl Engine {
    /// An engine that starts from a snapshot, or an empty one if that is damaged or is from another `build`.
    pub fn restore(snapshot: &[u8], build: &str) -> Self {
        match snapshot::read(snapshot, build) {
            Some((scan, index)) => Self { scan, index, ..Self::default() },
            None => Self::default(),
        }
    }

    /// A new snapshot, if there is anything new to save.
    pub fn snapshot(&mut self, build: &str) -> Option<Vec<u8>> {
        if !self.scan.take_unsaved() {
            return None;
        }
        let snapshot = self.servers.apart_from(&mut self.index, |index| snapshot::write(&self.scan, index, build));
        if !self.servers.is_empty() {
            self.build();
        }
        Some(snapshot)
    }

    /// Brings the library up to date with the files. Returns whether it may be different.
    pub async fn refresh(&mut self, fs: &impl FileSystem, refresh: Refresh) -> bool {
        let workspace = refresh.workspace.normalized();
        self.refreshed_at = refresh.now;
        let disk = Disk { fs, now: refresh.now };
        let rescanned = self.scan.update(&disk, &mut self.index, workspace, refresh.search_packages).await;
        let relisted = self.servers.refresh(fs, &mut self.index, &self.scan.workspace, refresh.now).await;
        let must_build = rescanned || relisted || !self.is_built;
        if must_build {
            self.build();
        }
        must_build
    }

    fn build(&mut self) {
        self.library = Library::build(&self.scan);
        self.library.add_remote(&self.servers, &self.scan);
        self.is_built = true;
    }

    /// Answers a message. Trust, the budget and the host's size limit are applied here and nowhere else.
    ///
    /// This never waits for an MCP server. If a server is needed, a request is queued, and a host that may connect
    /// sends it and asks again.
    pub async fn answer(&self, fs: &impl FileSystem, message: &Message, delivery: &Delivery<'_>) -> Answer<'_> {
        Answer::new(fs, &self.library, &self.index, message, delivery).await
    }

    /// The library as a list. The default budget depends on `window`, the size of the model's input, if it is known.
    pub async fn catalog(&self, fs: &impl FileSystem, query: &str, window: Option<usize>) -> Catalog {
        let standing = self.answer(fs, &Message { window, ..Message::default() }, &Delivery::default()).await.prompt;
        let plans = self.new_roots(fs, Effort::Quick).await;
        let suggestions = plans.iter().flat_map(RootsPlan::suggestions).collect();
        Catalog::new(&self.library, &self.index, query, &standing, suggestions)
    }

    /// For each workspace folder, the `roots` that would add its other skills and rules. Too slow for a chat message.
    pub async fn new_roots(&self, fs: &impl FileSystem, effort: Effort) -> Vec<RootsPlan> {
        let Self { scan, index, library, .. } = self;
        RootSearch { scan, index, library, now: self.refreshed_at, effort }.plans(fs).await
    }
}
