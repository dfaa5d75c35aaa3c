//! The prompt hook, and its entry in an agent's settings.

use knowhow_agents::hook::{self, HookEvent, HookPrompt, setup};
use wasm_bindgen::prelude::*;

use crate::task::{Job, to_js};
use crate::{Core, from_js};

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = answerHook, unchecked_return_type = "Task<HookAnswer>")]
    pub fn answer_hook(
        &self,
        #[wasm_bindgen(unchecked_param_type = "HookPrompt")] prompt: JsValue,
        record: String,
    ) -> Job {
        let prompt: HookPrompt = from_js(prompt);
        self.task(async move |engine, fs| to_js(&hook::answer(engine, fs, &prompt, &record).await))
    }
}

#[wasm_bindgen(js_name = readHookEvent, unchecked_return_type = "Refusable<HookEvent>")]
pub fn read_hook_event(#[wasm_bindgen(unchecked_param_type = "HookCall")] call: JsValue) -> JsValue {
    to_js(&HookEvent::read(&from_js(call)))
}

#[wasm_bindgen(js_name = afterCompaction, unchecked_return_type = "string")]
pub fn after_compaction(record: &str) -> JsValue {
    hook::after_compaction(record).into()
}

#[wasm_bindgen(js_name = editSetup, unchecked_return_type = "Refusable<SetupEdit>")]
pub fn edit_setup(file: &[u8], #[wasm_bindgen(unchecked_param_type = "SetupRequest")] request: JsValue) -> JsValue {
    to_js(&setup::edit(file, &from_js(request)))
}

#[wasm_bindgen(js_name = disablesHooks)]
pub fn disables_hooks(settings: &[u8]) -> bool {
    setup::disables_hooks(settings)
}
