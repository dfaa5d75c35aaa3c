//! The binding between the core and its JavaScript hosts: one long-lived object, whose calls are tasks.

mod check;
mod hook;
mod host_files;
mod library;
mod memory;
mod remote;
mod serve;
mod task;

use std::cell::Cell;
use std::rc::Rc;

use knowhow_core::engine::{Engine, Refresh};
use knowhow_core::rank::Index;
use knowhow_core::remote::Setting;
use knowhow_core::{scan, snapshot};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::host_files::HostFiles;
use crate::memory::SnapshotBuffer;
use crate::task::{Job, Mailbox, to_js};

const BUILD: &str = env!("KNOWHOW_BUILD");

/// The host runs one task at a time. A task holds the engine while it runs, so one that is abandoned halfway leaves
/// an empty engine behind, never a half-updated one.
#[wasm_bindgen]
pub struct Core {
    engine: Rc<Cell<Option<Box<Engine>>>>,
}

#[wasm_bindgen]
impl Core {
    /// An empty or damaged snapshot is ignored.
    #[wasm_bindgen(constructor)]
    pub fn new(snapshot: SnapshotBuffer) -> Self {
        console_error_panic_hook::set_once();
        Self { engine: Rc::new(Cell::new(Some(Box::new(Engine::restore(snapshot.0, BUILD))))) }
    }

    /// A new snapshot, if there is anything new to save.
    pub fn snapshot(&self) -> Option<SnapshotBuffer> {
        self.with_engine(|engine| engine.snapshot(BUILD)).map(SnapshotBuffer)
    }

    /// Tells whether the library may be different.
    #[wasm_bindgen(unchecked_return_type = "Task<boolean>")]
    pub fn refresh(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Refresh")] refresh: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Setting")] setting: JsValue,
    ) -> Result<Job, JsError> {
        let (refresh, setting): (Refresh, Setting) = (from_js(refresh)?, from_js(setting)?);
        self.with_engine(|engine| engine.remotes.setting = setting);
        Ok(self.task(async move |engine, fs| engine.refresh(fs, refresh).await.into()))
    }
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

#[wasm_bindgen(js_name = snapshotName)]
pub fn snapshot_name(
    #[wasm_bindgen(unchecked_param_type = "Workspace")] workspace: JsValue,
) -> Result<String, JsError> {
    Ok(snapshot::file_name(&from_js(workspace)?))
}

/// Parses and indexes one file for nothing. After a trap, this finds out whether that file caused it.
#[wasm_bindgen]
pub fn rehearse(bytes: &[u8]) -> bool {
    scan::examine(&mut Index::default(), "", bytes).is_ok()
}

#[wasm_bindgen(js_name = shareWindow, unchecked_return_type = "WindowShares")]
pub fn share_window(#[wasm_bindgen(unchecked_param_type = "WindowParts")] parts: JsValue) -> Result<JsValue, JsError> {
    Ok(to_js(&knowhow_core::window::share(&from_js(parts)?)))
}

/// Apart, so that no task carries the code.
#[inline(never)]
fn empty_engine() -> Box<Engine> {
    Box::default()
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}
