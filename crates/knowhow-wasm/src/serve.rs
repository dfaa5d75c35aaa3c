//! The answers of Knowhow's own MCP server.

use knowhow_agents::serve;
use serde::Serialize;
use serde_bytes::ByteBuf;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

use crate::Core;
use crate::task::{Job, to_js};

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = serveList, unchecked_return_type = "Task<Refusable<ServedPage>>")]
    pub fn serve_list(&self, cursor: Option<String>) -> Job {
        self.task(async move |engine, fs| to_json(&serve::list(fs, &engine.library, cursor.as_deref()).await))
    }

    #[wasm_bindgen(js_name = serveGet, unchecked_return_type = "Task<ServedSkill | null>")]
    pub fn serve_get(&self, uri: String) -> Job {
        self.task(async move |engine, fs| to_json(&serve::get(fs, &engine.library, &uri).await))
    }

    #[wasm_bindgen(js_name = serveResources, unchecked_return_type = "Task<ServedResource[]>")]
    pub fn serve_resources(&self) -> Job {
        self.task(async move |engine, _| to_js(&serve::resources(&engine.library)))
    }

    #[wasm_bindgen(js_name = serveRead, unchecked_return_type = "Task<[bytes: Uint8Array, mimeType: string] | undefined>")]
    pub fn serve_read(&self, uri: String) -> Job {
        self.task(async move |engine, fs| {
            let content = serve::read(fs, &engine.library, &uri).await;
            to_js(&content.map(|(bytes, mime_type)| (ByteBuf::from(bytes), mime_type)))
        })
    }
}

/// An empty field of a frontmatter must be `null`: as `undefined`, it would not reach the client.
fn to_json(value: &impl Serialize) -> JsValue {
    value.serialize(&Serializer::json_compatible()).unwrap_throw()
}
