//! The binding between the core and its JavaScript hosts: one long-lived object, whose calls are tasks.

mod chat;
mod check;
mod hook;
mod host_files;
mod init;
mod library;
mod remote;
mod serve;
mod task;
mod teach;
mod usage;

use std::cell::Cell;
use std::rc::Rc;

use knowhow_agents::context_window::{self, WindowParts, WindowShares};
use knowhow_agents::serve::Standing;
use knowhow_core::engine::{Engine, Refresh};
use knowhow_core::snapshot;
use knowhow_rank::Index;
use knowhow_sources::local;
use knowhow_sources::mcp::McpSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::host_files::HostFiles;
use crate::task::{Job, Mailbox, to_js};

const BUILD: &str = env!("KNOWHOW_BUILD");

/// The engine as the host sees it.
///
/// The host runs one task at a time. A task holds the engine while it runs, so one that is abandoned halfway leaves
/// an empty engine behind, never a half-updated one.
#[wasm_bindgen]
pub struct Core {
    engine: Rc<Cell<Engine>>,
    /// The standing skills of the present library, once `knowhow serve` has needed them.
    standing: Rc<Cell<Option<Standing>>>,
}

#[wasm_bindgen]
impl Core {
    /// Starts from a snapshot, if there is one that is whole and of this build.
    #[wasm_bindgen(constructor)]
    pub fn new(snapshot: Option<Vec<u8>>) -> Self {
        console_error_panic_hook::set_once();
        let engine = snapshot.map_or_else(Engine::default, |snapshot| Engine::restore(&snapshot, BUILD));
        Self { engine: Rc::new(Cell::new(engine)), standing: Rc::default() }
    }

    /// A new snapshot, if there is anything new to save.
    pub fn snapshot(&self) -> Option<Vec<u8>> {
        self.with_engine(|engine| engine.snapshot(BUILD))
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
        let mut engine = self.engine.take();
        let result = work(&mut engine);
        self.engine.set(engine);
        result
    }

    fn task(&self, work: impl AsyncFnOnce(&mut Engine, &HostFiles) -> JsValue + 'static) -> Job {
        let (slot, mailbox) = (self.engine.clone(), Mailbox::default());
        let fs = HostFiles(mailbox.clone());
        Job::new(mailbox, async move {
            let mut engine = slot.take();
            let result = work(&mut engine, &fs).await;
            slot.set(engine);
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

/// Reads a parameter. Throws if the host breaks its type.
fn from_ts<T: Tsify + DeserializeOwned>(value: Ts<T>) -> T {
    from_js(value.into())
}

/// Converts a return value.
fn to_ts<T: Tsify + Serialize>(value: &T) -> Ts<T> {
    Ts::new_unchecked(to_js(value))
}

/// Reads a parameter whose type `Ts` cannot name, such as a `Result`. Throws if the host breaks that type.
fn from_js<T: DeserializeOwned>(value: JsValue) -> T {
    serde_wasm_bindgen::from_value(value).unwrap_or_else(|error| wasm_bindgen::throw_val(error.into()))
}
