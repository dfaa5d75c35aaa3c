//! The calls behind `knowhow init`.

use knowhow_authoring::init;
use knowhow_core::catalog::new_roots::Effort;
use knowhow_js::to_js;
use wasm_bindgen::prelude::*;

use crate::Core;
use crate::task::Job;

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = planRoots, unchecked_return_type = "Task<RootsPlan[]>")]
    pub fn plan_roots(&self) -> Job {
        self.task(async move |engine, fs| to_js(&engine.new_roots(fs, Effort::Full).await))
    }

    /// `folder` is the position of a workspace folder.
    #[wasm_bindgen(js_name = addRoots, unchecked_return_type = "Task<{ Ok: Rewrite } | { Err: EditError }>")]
    pub fn add_roots(&self, folder: usize, roots: Vec<String>) -> Job {
        self.task(async move |engine, fs| to_js(&init::add_roots(fs, engine, folder, &roots).await))
    }

    #[wasm_bindgen(js_name = sampleMessage, unchecked_return_type = "Task<SampleMessage | undefined>")]
    pub fn sample_message(&self) -> Job {
        self.task(async move |engine, fs| to_js(&init::sample::find(fs, engine).await))
    }
}
