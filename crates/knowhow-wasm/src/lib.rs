//! The binding between the core and its JavaScript hosts: one long-lived object, whose calls are tasks.

mod check;
mod hook;
mod host_files;
mod library;
mod memory;
mod remote;
mod serve;
mod snapshot_file;
mod task;

use std::cell::Cell;
use std::rc::Rc;

use knowhow_core::engine::Engine;
use knowhow_core::rank::Index;
use knowhow_core::rarely::rarely;
use knowhow_core::{scan, snapshot};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::host_files::HostFiles;
use crate::memory::SnapshotBuffer;
use crate::snapshot_file::SnapshotFile;
use crate::task::{Job, Mailbox, to_js};

const BUILD: &str = env!("KNOWHOW_BUILD");

/// The host runs one task at a time. A task holds the engine while it runs, so one that is abandoned halfway leaves
/// an empty engine behind, never a half-updated one.
#[wasm_bindgen]
#[derive(Default)]
pub struct Core {
    engine: Rc<Cell<Option<Box<Engine>>>>,
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        console_error_panic_hook::set_once();
        Self::default()
    }

    /// A new snapshot, if there is anything new to save.
    pub fn snapshot(&self) -> Option<SnapshotBuffer> {
        self.with_engine(|engine| engine.snapshot(BUILD)).map(SnapshotBuffer)
    }

    /// Tells whether the library may be different. The first refresh may start from a `snapshot`.
    #[wasm_bindgen(unchecked_return_type = "Task<boolean>")]
    pub fn refresh(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Refresh")] refresh: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Setting")] setting: JsValue,
        snapshot: Option<SnapshotFile>,
    ) -> Job {
        self.task(async move |engine, fs| {
            let glanced = match snapshot {
                Some(file) => {
                    let (reading, with_packages) =
                        (file.reading(), refresh.unchecked_ref::<RawRefresh>().search_packages());
                    snapshot::glance(fs, Rc::new(file), BUILD, reading, with_packages).await
                }
                None => None,
            };
            // Every refresh does this. It is kept apart so that the first stats need not wait for it to be compiled.
            rarely(async {
                engine.remotes.setting = from_js(setting);
                engine.refresh(fs, from_js(refresh), glanced).await.into()
            })
            .await
        })
    }
}

#[wasm_bindgen]
extern "C" {
    /// A `Refresh` that is yet to be decoded.
    type RawRefresh;

    #[wasm_bindgen(method, getter, js_name = searchPackages)]
    fn search_packages(this: &RawRefresh) -> bool;
}

impl Core {
    fn with_engine<T>(&self, work: impl FnOnce(&mut Engine) -> T) -> T {
        let mut engine = self.engine.take().unwrap_or_else(empty_engine);
        let result = work(&mut engine);
        self.engine.set(Some(engine));
        result
    }

    fn task(&self, work: impl AsyncFnOnce(&mut Engine, &HostFiles) -> JsValue + 'static) -> Job {
        let (slot, mailbox) = (self.engine.clone(), Mailbox::default());
        let fs = HostFiles(mailbox.clone());
        Job::new(mailbox, async move {
            let mut engine = slot.take().unwrap_or_else(empty_engine);
            let result = work(&mut engine, &fs).await;
            slot.set(Some(engine));
            result
        })
    }
}

/// `folders` are those of the workspace, joined by NUL.
#[wasm_bindgen(js_name = snapshotName, unchecked_return_type = "string")]
pub fn snapshot_name(folders: &str) -> JsValue {
    snapshot::file_name(folders.split('\0')).into()
}

/// Parses and indexes one file for nothing. After a trap, this finds out whether that file caused it.
#[wasm_bindgen]
pub fn rehearse(bytes: &[u8]) -> bool {
    scan::examine(&mut Index::default(), "", bytes).is_ok()
}

#[wasm_bindgen(js_name = shareWindow, unchecked_return_type = "WindowShares")]
pub fn share_window(#[wasm_bindgen(unchecked_param_type = "WindowParts")] parts: JsValue) -> JsValue {
    to_js(&knowhow_core::window::share(&from_js(parts)))
}

/// Apart, so that no task carries the code.
#[inline(never)]
fn empty_engine() -> Box<Engine> {
    Box::default()
}

/// Throws if the host breaks the types. No export returns a `Result` or a `String`: V8 has a ready-made way into a
/// function with one result, and compiles one at every start for each other signature.
fn from_js<T: DeserializeOwned>(value: JsValue) -> T {
    serde_wasm_bindgen::from_value(value).unwrap_or_else(|error| wasm_bindgen::throw_val(error.into()))
}
