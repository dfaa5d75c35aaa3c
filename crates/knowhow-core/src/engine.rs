//! The long-lived state, and the one path that every front end takes: refresh, select, render.

use serde::Deserialize;
use tsify::Tsify;

use crate::catalog::Catalog;
use crate::explain::Explanation;
use crate::files::FileSystem;
use crate::library::{Library, Refusal};
use crate::prompt::Prompt;
use crate::rank::Index;
use crate::remote::Remotes;
use crate::scan::Scan;
use crate::select::{Message, Selection};
use crate::snapshot;
use crate::workspace::Workspace;

#[derive(Default)]
pub struct Engine {
    pub scan: Scan,
    pub index: Index,
    pub remotes: Remotes,
    pub library: Library,
    is_built: bool,
}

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
    /// Starts afresh if the snapshot is damaged or is from another `build`.
    pub fn restore(snapshot: Vec<u8>, build: &str) -> Self {
        let (scan, index) = snapshot::read(snapshot, build).unwrap_or_default();
        Self { scan, index, ..Self::default() }
    }

    /// A new snapshot, if there is anything new to save.
    pub fn snapshot(&mut self, build: &str) -> Option<Vec<u8>> {
        if !self.scan.take_unsaved() {
            return None;
        }
        let snapshot = self.remotes.apart_from(&mut self.index, |index| snapshot::write(&self.scan, index, build));
        if self.library.skills.last().is_some_and(|skill| skill.remote().is_some()) {
            self.build();
        }
        snapshot
    }

    /// Tells whether the library may be different.
    pub async fn refresh(&mut self, fs: &impl FileSystem, refresh: Refresh) -> bool {
        let workspace = refresh.workspace.normalized();
        let changed = self.scan.refresh(fs, &mut self.index, workspace, refresh.now, refresh.search_packages).await;
        let relisted = self.remotes.refresh(fs, &mut self.index, &self.scan.workspace, refresh.now).await;
        let must_build = changed || relisted || !self.is_built;
        if must_build {
            self.build();
        }
        must_build
    }

    fn build(&mut self) {
        self.library = Library::build(&self.scan);
        self.library.add_remote(&self.remotes, &self.scan.configs);
        self.is_built = true;
    }

    pub async fn prompt(&self, fs: &impl FileSystem, message: &Message) -> Prompt {
        let selection = Selection::new(&self.library, &self.index, message);
        Prompt::compose(fs, &self.library, &selection, message).await.0
    }

    pub async fn explain(
        &self,
        fs: &impl FileSystem,
        message: &Message,
        skill: Option<&str>,
    ) -> Result<Explanation, Refusal> {
        let selection = Selection::new(&self.library, &self.index, message);
        let composed = Prompt::compose(fs, &self.library, &selection, message).await;
        Explanation::new(&self.library, &self.index, message, &selection, &composed, skill)
    }

    /// `window` is that of the model in use, if any, since the default budget depends on it.
    pub async fn catalog(&self, fs: &impl FileSystem, query: &str, window: Option<usize>) -> Catalog {
        let standing = self.prompt(fs, &Message { window, ..Message::default() }).await;
        Catalog::new(&self.library, &self.index, query, &standing, self.scan.suggestions(fs).await)
    }
}
