//! The binding between the core and its JavaScript hosts: one long-lived object, whose calls are tasks.

mod chat;
mod check;
mod hook;
mod host_files;
mod init;
mod library;
mod remote;
mod serve;
mod snapshot_file;
mod task;
mod teach;
mod usage;

use std::cell::Cell;
use std::rc::Rc;

use knowhow_agents::context_window::{self, WindowParts, WindowShares};
use knowhow_agents::serve::Standing;
use knowhow_core::engine::{Engine, Refresh};
use knowhow_core::snapshot;
use knowhow_js::{from_ts, to_ts};
use knowhow_rank::Index;
use knowhow_sources::local;
use knowhow_sources::mcp::McpSettings;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::host_files::HostFiles;
use crate::snapshot_file::SnapshotFile;
use crate::task::{Job, Mailbox};

const BUILD: &str = env!("KNOWHOW_BUILD");

/// The engine as the host sees it.
///
/// The host runs one task at a time. A task holds the engine while it runs, so one that is abandoned halfway leaves
/// an empty engine behind, never a half-updated one.
#[wasm_bindgen]
pub struct Core {
    /// `None` stands for an empty engine, which is slow to make for every task.
    engine: Rc<Cell<Option<Box<Engine>>>>,
    /// The standing skills of the present library, once `knowhow serve` has needed them.
    standing: Rc<Cell<Option<Standing>>>,
}

#[wasm_bindgen]
impl Core {
    /// Starts from a snapshot, if there is one that is whole and of this build.
    #[wasm_bindgen(constructor)]
    pub fn new(snapshot: Option<SnapshotFile>) -> Self {
        console_error_panic_hook::set_once();
        let engine = snapshot.map(|file| Box::new(Engine::restore(&file.read(), BUILD)));
        Self { engine: Rc::new(Cell::new(engine)), standing: Rc::default() }
    }

    /// Writes a new snapshot, if there is anything new to save. Returns the error if that fails.
    pub fn save(&self, file: &SnapshotFile) -> Option<js_sys::Error> {
        file.write(&self.with_engine(|engine| engine.snapshot(BUILD))?)
    }

    /// Brings the library up to date, and returns whether it may be different. Without `mcp`, it uses no servers.
    #[wasm_bindgen(unchecked_return_type = "Task<boolean>")]
    pub fn refresh(&self, refresh: Ts<Refresh>, mcp: Option<Ts<McpSettings>>) -> Job {
        let standing = self.standing.clone();
        self.task(async move |engine, fs| {
            engine.servers.settings = mcp.map(from_ts);
            let is_changed = engine.refresh(fs, from_ts(refresh)).await;
            if is_changed {
                standing.take();
            }
            is_changed.into()
        })
    }
}

impl Core {
    fn with_engine<T>(&self, work: impl FnOnce(&mut Engine) -> T) -> T {
        let mut engine = self.engine.take().unwrap_or_default();
        let result = work(&mut engine);
        self.engine.set(Some(engine));
        result
    }

    fn task(&self, work: impl AsyncFnOnce(&mut Engine, &HostFiles) -> JsValue + 'static) -> Job {
        let (slot, mailbox) = (self.engine.clone(), Mailbox::default());
        let fs = HostFiles(mailbox.clone());
        Job::new(mailbox, async move {
            let mut engine = slot.take().unwrap_or_default();
            let result = work(&mut engine, &fs).await;
            slot.set(Some(engine));
            result
        })
    }
}

/// The name of the snapshot for a set of workspace folders.
#[wasm_bindgen(js_name = snapshotName)]
pub fn snapshot_name(folders: Vec<String>) -> String {
    snapshot::file_name(&folders)
}

/// Parses one file and discards the result, to find which file caused a trap.
#[wasm_bindgen(js_name = parseOnly)]
pub fn parse_only(bytes: &[u8]) -> bool {
    local::examine(&mut Index::default(), "", bytes).is_ok()
}

/// Divides a model's context window among the parts of a request.
#[wasm_bindgen(js_name = shareWindow)]
pub fn share_window(parts: Ts<WindowParts>) -> Ts<WindowShares> {
    to_ts(&context_window::share(&from_ts(parts)))
}
