//! The calls behind `knowhow teach` and Suggest Triggers.

use std::num::NonZeroUsize;

use knowhow_authoring::teach::{self, PhraseReport, Teaching};
use knowhow_js::{from_js, refusable, to_js};
use wasm_bindgen::prelude::*;

use crate::Core;
use crate::task::Job;

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = teachableSkills, unchecked_return_type = "Task<string[]>")]
    pub fn teachable_skills(&self) -> Job {
        self.task(async move |engine, _| to_js(&teach::teachable_uris(&engine.library)))
    }

    #[wasm_bindgen(js_name = planTeaching, unchecked_return_type = "Task<Refusable<TeachingPlan>>")]
    pub fn plan_teaching(&self, #[wasm_bindgen(unchecked_param_type = "Teaching")] teaching: JsValue) -> Job {
        let teaching: Teaching = from_js(teaching);
        self.task(async move |engine, fs| to_js(&teach::plan(fs, engine, &teaching).await))
    }

    #[wasm_bindgen(js_name = verifyTeaching, unchecked_return_type = "Task<PhraseReport[]>")]
    pub fn verify_teaching(&self, #[wasm_bindgen(unchecked_param_type = "PhraseReport[]")] phrases: JsValue) -> Job {
        let phrases: Vec<PhraseReport> = from_js(phrases);
        self.task(async move |engine, fs| to_js(&teach::verify(fs, engine, phrases).await))
    }

    /// Without a `batch_size`, one request holds all the skills.
    #[wasm_bindgen(js_name = suggestRequests, unchecked_return_type = "Task<Refusable<SuggestRequest[]>>")]
    pub fn suggest_requests(&self, target: Option<String>, batch_size: Option<usize>) -> Job {
        let batch_size = batch_size.and_then(NonZeroUsize::new).unwrap_or(NonZeroUsize::MAX);
        self.task(async move |engine, fs| {
            to_js(&teach::requests(fs, &engine.library, target.as_deref(), batch_size).await)
        })
    }

    #[wasm_bindgen(js_name = readSuggestions, unchecked_return_type = "Task<Refusable<Lesson[]>>")]
    pub fn read_suggestions(&self, answer: Vec<u8>) -> Job {
        self.task(async move |_, _| refusable(teach::read_answer(&answer)))
    }
}
