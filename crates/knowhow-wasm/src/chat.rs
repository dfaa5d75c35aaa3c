//! What the editor's chat asks of a refreshed library.

use knowhow_core::answer::LastMessage;
use knowhow_core::delivery::Delivery;
use knowhow_core::load::{self, LoadRequest};
use knowhow_core::message::{Kept, Message};
use knowhow_core::prompt::Prompt;
use knowhow_js::{from_ts, refusable, to_js};
use serde::Serialize;
use serde_bytes::ByteBuf;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Core;
use crate::task::Job;

/// The text for a message to `@knowhow`, and the account of it for the status bar.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct ChatAnswer {
    prompt: Prompt,
    last_message: LastMessage,
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = answerChat, unchecked_return_type = "Task<ChatAnswer>")]
    pub fn answer_chat(&self, message: Ts<Message>) -> Job {
        let message = from_ts(message);
        self.task(async move |engine, fs| {
            let answer = engine.answer(fs, &message, &Delivery::default()).await;
            let last_message = answer.last_message();
            to_js(&ChatAnswer { prompt: answer.prompt, last_message })
        })
    }

    /// The entry for a conversation's topic, after `load_skill` has answered for `target`.
    #[wasm_bindgen(js_name = keptAfterLoad, unchecked_return_type = "Task<Kept | undefined>")]
    pub fn kept_after_load(&self, target: String) -> Job {
        self.task(async move |engine, _| {
            let library = &engine.library;
            let uri = library.resolve(target.trim()).ok().map(|(skill, _)| library[skill].uri(&library.workspace));
            to_js(&uri.map(|uri| Kept { uri, ..Kept::default() }))
        })
    }

    /// A skill's body, for the user to attach to one message. Unlike `load`, this does not count as having read it.
    #[wasm_bindgen(js_name = loadAttachment, unchecked_return_type = "Task<Refusable<Uint8Array>>")]
    pub fn load_attachment(&self, request: Ts<LoadRequest>) -> Job {
        let request = from_ts(request);
        self.task(async move |engine, fs| {
            refusable(load::for_user(fs, &engine.library, &request).await.map(ByteBuf::from))
        })
    }
}
