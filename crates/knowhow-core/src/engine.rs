//! The long-lived state, and the one path that every front end takes: refresh, select, render.

use serde::Deserialize;
use tsify::Tsify;

use crate::catalog::Catalog;
use crate::explain::Explanation;
use crate::files::FileSystem;
use crate::library::{Library, Refusal};
use crate::prompt::Prompt;
use crate::rank::Index;
use crate::rarely::{rarely, seldom};
use crate::remote::Remotes;
use crate::scan::{Disk, Look, Scan, Watch};
use crate::select::{Message, Selection};
use crate::snapshot::{self, Glanced, LazyScan};
use crate::workspace::Workspace;

pub struct Engine {
    pub scan: LazyScan,
    pub index: Index,
    pub remotes: Remotes,
    pub library: Library,
    watch: Watch,
    is_unsaved: bool,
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

impl Default for Engine {
    fn default() -> Self {
        Self {
            scan: LazyScan::new(Box::new(Scan::default)),
            index: Index::default(),
            remotes: Remotes::default(),
            library: Library::default(),
            watch: Watch::default(),
            is_unsaved: false,
        }
    }
}

impl Engine {
    /// A new snapshot, if there is anything new to save.
    pub fn snapshot(&mut self, build: &str) -> Option<Vec<u8>> {
        std::mem::take(&mut self.is_unsaved).then(|| seldom(|| self.write_snapshot(build)))?
    }

    fn write_snapshot(&mut self, build: &str) -> Option<Vec<u8>> {
        if !self.remotes.is_empty() {
            self.library = Library::build(&self.scan);
        }
        let write = |index: &Index| snapshot::write(&self.watch, &self.library, &self.scan, index, build);
        let snapshot = self.remotes.apart_from(&mut self.index, write);
        self.add_remote();
        snapshot
    }

    /// Tells whether the library may be different.
    ///
    /// An engine's first refresh may start from a `snapshot`, which was glanced at after `refresh.now`.
    pub async fn refresh(&mut self, fs: &impl FileSystem, refresh: Refresh, snapshot: Option<Glanced>) -> bool {
        let first_look = snapshot.and_then(|snapshot| seldom(|| self.restore(snapshot)));
        let workspace = refresh.workspace.normalized();
        let moved = workspace != self.library.workspace;
        let with_packages = refresh.search_packages || moved;
        let look = match first_look {
            Some(look) if look.with_packages == with_packages => look,
            _ => self.watch.look(fs, with_packages).await,
        };
        let disk = Disk { fs, now: refresh.now };
        let changed = (moved || !look.is_same) && rarely(self.rescan(&disk, workspace.clone(), look)).await;

        let had_remotes = !self.remotes.is_empty();
        let relisted = self.remotes.refresh(fs, &mut self.index, &workspace, refresh.now).await;
        if changed || (relisted && had_remotes) {
            seldom(|| self.build());
        } else if relisted && !self.remotes.is_empty() {
            seldom(|| self.add_remote());
        }
        changed || relisted
    }

    fn restore(&mut self, snapshot: Glanced) -> Option<Look> {
        let (library, scan, index) = snapshot.read_rest()?;
        (self.library, self.scan, self.index, self.watch) = (library, scan, index, snapshot.watch);
        Some(snapshot.look)
    }

    async fn rescan(&mut self, disk: &Disk<'_, impl FileSystem>, workspace: Workspace, look: Look) -> bool {
        let changed = self.scan.update(disk, &mut self.index, workspace, look).await;
        self.watch = self.scan.watch(std::mem::take(&mut self.watch));
        self.is_unsaved |= changed | self.scan.take_unsaved();
        changed
    }

    fn build(&mut self) {
        self.library = Library::build(&self.scan);
        self.add_remote();
    }

    fn add_remote(&mut self) {
        self.library.add_remote(&self.remotes, || &self.scan.configs);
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
