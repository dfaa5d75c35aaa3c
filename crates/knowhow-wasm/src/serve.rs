//! The calls behind `knowhow serve`.

use knowhow_agents::serve::{self, Briefing, Standing};
use knowhow_base::problem::Refusal;
use knowhow_core::engine::Engine;
use knowhow_js::to_js;
use serde::Serialize;
use serde_bytes::ByteBuf;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

use crate::Core;
use crate::host_files::HostFiles;
use crate::task::Job;

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = serveBriefing, unchecked_return_type = "Task<Briefing>")]
    pub fn serve_briefing(&self) -> Job {
        self.task(async move |engine, fs| to_js(&Briefing::new(fs, engine).await))
    }

    #[wasm_bindgen(js_name = serveList, unchecked_return_type = "Task<Refusable<SkillsPage>>")]
    pub fn serve_list(&self, cursor: Option<String>) -> Job {
        self.task_with_standing(async move |engine, fs, standing| {
            to_json(&serve::list(fs, &engine.library, standing, cursor.as_deref()).await.map_err(Refusal::from))
        })
    }

    #[wasm_bindgen(js_name = serveGet, unchecked_return_type = "Task<ServedSkill | null>")]
    pub fn serve_get(&self, uri: String) -> Job {
        self.task_with_standing(async move |engine, fs, standing| {
            to_json(&serve::get(fs, &engine.library, standing, &uri).await)
        })
    }

    #[wasm_bindgen(js_name = serveResources, unchecked_return_type = "Task<Refusable<ResourcesPage>>")]
    pub fn serve_resources(&self, cursor: Option<String>) -> Job {
        self.task_with_standing(async move |engine, _, standing| {
            to_json(&serve::resources(&engine.library, standing, cursor.as_deref()).map_err(Refusal::from))
        })
    }

    #[wasm_bindgen(js_name = serveRead, unchecked_return_type = "Task<[bytes: Uint8Array, mimeType?: string] | undefined>")]
    pub fn serve_read(&self, uri: String) -> Job {
        self.task(async move |engine, fs| {
            let content = serve::read(fs, &engine.library, &uri).await;
            to_js(&content.map(|(bytes, mime_type)| (ByteBuf::from(bytes), mime_type)))
        })
    }

    /// How many skills the library had at the last refresh.
    #[wasm_bindgen(js_name = skillCount)]
    pub fn skill_count(&self) -> usize {
        self.with_engine(|engine| engine.library.skills.len())
    }
}

impl Core {
    fn task_with_standing(&self, work: impl AsyncFnOnce(&Engine, &HostFiles, &Standing) -> JsValue + 'static) -> Job {
        let slot = self.standing.clone();
        self.task(async move |engine, fs| {
            let standing = match slot.take() {
                Some(standing) => standing,
                None => Standing::new(fs, engine).await,
            };
            let result = work(engine, fs, &standing).await;
            slot.set(Some(standing));
            result
        })
    }
}

/// An empty field of a frontmatter must be `null`: as `undefined`, it would not reach the client.
fn to_json(value: &impl Serialize) -> JsValue {
    value.serialize(&Serializer::json_compatible()).unwrap_throw()
}
