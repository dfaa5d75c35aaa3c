//! The first step of a hook: to read its event, and to answer that if it takes no library.

use knowhow_agents::hook::{self, HookAnswer, HookCall, HookEvent, HookMemory};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::{from_ts, refusable, to_ts};

#[wasm_bindgen(js_name = readHookEvent, unchecked_return_type = "Refusable<HookEvent | undefined>")]
pub fn read_hook_event(call: Ts<HookCall>) -> JsValue {
    refusable(hook::read_event(&from_ts(call)))
}

#[wasm_bindgen(js_name = answerHookWithoutLibrary)]
pub fn answer_hook_without_library(call: Ts<HookCall>, memory: Ts<HookMemory>) -> Option<Ts<HookAnswer>> {
    hook::answer_without_library(&event_of(call), &from_ts(memory)).as_ref().map(to_ts)
}

/// Throws unless `readHookEvent` has found an event in the call.
pub fn event_of(call: Ts<HookCall>) -> HookEvent {
    hook::read_event(&from_ts(call)).ok().flatten().expect_throw("the call holds an event")
}
