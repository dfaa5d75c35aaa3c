//! The hook, and its entries in an agent's settings.

use knowhow_agents::hook::setup::{self, HookHost, SetupRequest};
use knowhow_agents::hook::{self, HookAnswer, HookCall, HookMemory};
use knowhow_base::workspace::Workspace;
use knowhow_js::triage::event_of;
use knowhow_js::{from_js, from_ts, refusable, to_js, to_ts};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::Core;
use crate::task::Job;

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = answerHook, unchecked_return_type = "Task<HookAnswer>")]
    pub fn answer_hook(&self, call: Ts<HookCall>, memory: Ts<HookMemory>) -> Job {
        let (event, memory) = (event_of(call), from_ts(memory));
        self.task(async move |engine, fs| to_js(&hook::answer(engine, fs, &event, &memory).await))
    }
}

#[wasm_bindgen(js_name = answerHookWhileIndexing)]
pub fn answer_hook_while_indexing(call: Ts<HookCall>, memory: Ts<HookMemory>) -> Ts<HookAnswer> {
    to_ts(&hook::answer_while_indexing(&event_of(call), &from_ts(memory)))
}

#[wasm_bindgen(js_name = hookHosts)]
pub fn hook_hosts(workspace: Ts<Workspace>) -> Vec<Ts<HookHost>> {
    setup::hosts(&from_ts(workspace).normalized()).iter().map(to_ts).collect()
}

#[wasm_bindgen(js_name = hookBlocker, unchecked_return_type = "Refusable<string | undefined>")]
pub fn hook_blocker(
    host: &str,
    workspace: Ts<Workspace>,
    #[wasm_bindgen(unchecked_param_type = "Record<string, string>")] files: JsValue,
) -> JsValue {
    refusable(setup::blocker(host, &from_ts(workspace).normalized(), &from_js(files)))
}

#[wasm_bindgen(js_name = editSetup, unchecked_return_type = "Refusable<SetupEdit>")]
pub fn edit_setup(file: &[u8], request: Ts<SetupRequest>) -> JsValue {
    refusable(setup::edit(file, &from_ts(request)))
}
