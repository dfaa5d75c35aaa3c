//! What a front end can ask of a refreshed library.

use knowhow_core::catalog;
use knowhow_core::delivery::Delivery;
use knowhow_core::load::{self, LoadRequest, output};
use knowhow_core::message::Message;
use knowhow_js::{from_ts, refusable, to_js};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::Core;
use crate::task::Job;

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(unchecked_return_type = "Task<Prompt>")]
    pub fn prompt(&self, message: Ts<Message>) -> Job {
        let message = from_ts(message);
        self.task(async move |engine, fs| to_js(&engine.answer(fs, &message, &Delivery::default()).await.prompt))
    }

    /// The prompt for a page that chat can attach.
    #[wasm_bindgen(unchecked_return_type = "Task<Prompt>")]
    pub fn preview(&self, message: Ts<Message>) -> Job {
        let message = from_ts(message);
        self.task(async move |engine, fs| {
            to_js(&engine.answer(fs, &message, &Delivery::default()).await.into_preview())
        })
    }

    #[wasm_bindgen(unchecked_return_type = "Task<Refusable<Explanation>>")]
    pub fn explain(&self, message: Ts<Message>, skill: Option<String>) -> Job {
        let message = from_ts(message);
        self.task(async move |engine, fs| {
            refusable(engine.answer(fs, &message, &Delivery::default()).await.explain(skill.as_deref()))
        })
    }

    #[wasm_bindgen(unchecked_return_type = "Task<Catalog>")]
    pub fn catalog(&self, query: String, window: Option<usize>) -> Job {
        self.task(async move |engine, fs| to_js(&engine.catalog(fs, &query, window).await))
    }

    /// What to tell a user who disables this skill, if an agent's own catalog has it too.
    #[wasm_bindgen(js_name = stillOffered, unchecked_return_type = "Task<string | null | undefined>")]
    pub fn still_offered(&self, uri: String) -> Job {
        self.task(async move |engine, fs| {
            let Ok((position, _)) = engine.library.resolve(&uri) else { return JsValue::NULL };
            to_js(&catalog::other_agents::still_offered(fs, &engine.scan, &engine.library[position]).await)
        })
    }

    #[wasm_bindgen(js_name = chatInput, unchecked_return_type = "Task<Refusable<string>>")]
    pub fn chat_input(&self, uri: String, plain_chat: bool) -> Job {
        self.task(async move |engine, _| refusable(catalog::actions::chat_input(&engine.library, &uri, plain_chat)))
    }

    #[wasm_bindgen(js_name = listForModel, unchecked_return_type = "Task<Refusable<string>>")]
    pub fn list_for_model(&self, query: String) -> Job {
        self.task(async move |engine, _| refusable(catalog::for_model(&engine.library, &engine.index, &query)))
    }

    /// What `knowhow load` prints.
    #[wasm_bindgen(unchecked_return_type = "Task<Refusable<LoadOutput>>")]
    pub fn load(&self, request: Ts<LoadRequest>, is_terminal: bool) -> Job {
        let request = from_ts(request);
        self.task(async move |engine, fs| refusable(output::load(fs, &engine.library, &request, is_terminal).await))
    }

    #[wasm_bindgen(js_name = loadForModel, unchecked_return_type = "Task<Refusable<string>>")]
    pub fn load_for_model(&self, request: Ts<LoadRequest>) -> Job {
        let request = from_ts(request);
        self.task(async move |engine, fs| refusable(load::for_model(fs, &engine.library, &request).await))
    }
}
