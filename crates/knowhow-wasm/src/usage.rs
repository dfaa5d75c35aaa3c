//! The usage record: what to add to it, and what it says.

use knowhow_core::prompt::{Injected, Listed};
use knowhow_core::usage;
use wasm_bindgen::prelude::*;

use crate::task::{Job, to_js};
use crate::{Core, from_js};

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = usageOfMessage, unchecked_return_type = "Task<Recording | undefined>")]
    pub fn usage_of_message(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Injected[]")] injected: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Listed[]")] listed: JsValue,
    ) -> Job {
        let (injected, listed): (Vec<Injected>, Vec<Listed>) = (from_js(injected), from_js(listed));
        self.task(async move |engine, _| to_js(&usage::of_message(&engine.library, &injected, &listed)))
    }

    /// `target` is what the model gave to `load_skill`.
    #[wasm_bindgen(js_name = usageOfLoad, unchecked_return_type = "Task<Recording | undefined>")]
    pub fn usage_of_load(&self, target: String) -> Job {
        self.task(async move |engine, _| to_js(&usage::of_tool_call(&engine.library, &target)))
    }
}

#[wasm_bindgen(js_name = foldUsage)]
pub fn fold_usage(log: &[u8], utc_offset_ms: f64) -> String {
    usage::fold(log, utc_offset_ms)
}
