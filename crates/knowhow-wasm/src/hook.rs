//! The hook, and its entries in an agent's settings.

use knowhow_agents::hook::setup::{self, HookHost, SetupRequest};
use knowhow_agents::hook::{self, HookAnswer, HookCall, HookEvent, HookMemory};
use knowhow_base::problem::Refusal;
use knowhow_base::workspace::Workspace;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::task::{Job, to_js};
use crate::{Core, from_js, from_ts, to_ts};

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = answerHook, unchecked_return_type = "Task<HookAnswer>")]
    pub fn answer_hook(&self, call: Ts<HookCall>, memory: Ts<HookMemory>) -> Job {
        let (event, memory) = (event_of(call), from_ts(memory));
        self.task(async move |engine, fs| to_js(&hook::answer(engine, fs, &event, &memory).await))
    }
}

#[wasm_bindgen(js_name = readHookEvent, unchecked_return_type = "Refusable<HookEvent | undefined>")]
pub fn read_hook_event(call: Ts<HookCall>) -> JsValue {
    to_js(&hook::read_event(&from_ts(call)).map_err(Refusal::from))
}

#[wasm_bindgen(js_name = answerHookWithoutLibrary)]
pub fn answer_hook_without_library(call: Ts<HookCall>, memory: Ts<HookMemory>) -> Option<Ts<HookAnswer>> {
    hook::answer_without_library(&event_of(call), &from_ts(memory)).as_ref().map(to_ts)
}

#[wasm_bindgen(js_name = answerHookWhileIndexing)]
pub fn answer_hook_while_indexing(call: Ts<HookCall>, memory: Ts<HookMemory>) -> Ts<HookAnswer> {
    to_ts(&hook::answer_while_indexing(&event_of(call), &from_ts(memory)))
}

/// Throws unless `readHookEvent` has found an event in the call.
fn event_of(call: Ts<HookCall>) -> HookEvent {
    hook::read_event(&from_ts(call)).ok().flatten().expect_throw("the call holds an event")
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
    to_js(&setup::blocker(host, &from_ts(workspace).normalized(), &from_js(files)).map_err(Refusal::from))
}

#[wasm_bindgen(js_name = editSetup, unchecked_return_type = "Refusable<SetupEdit>")]
pub fn edit_setup(file: &[u8], request: Ts<SetupRequest>) -> JsValue {
    to_js(&setup::edit(file, &from_ts(request)).map_err(Refusal::from))
}
