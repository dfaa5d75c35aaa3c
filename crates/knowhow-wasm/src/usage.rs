//! The usage record, and what `status` and the Library Report show.

use knowhow_authoring::overlap::{self, Overlap};
use knowhow_core::prompt::{Injected, Listed};
use knowhow_core::usage::{self, LibraryStatus, ReportRequest, UsageReport};
use knowhow_js::{from_ts, to_js};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Core;
use crate::task::Job;

/// An [`Overlap`], with its skills given by URI.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct OverlapEntry {
    uri: String,
    other_uri: String,
    similarity: f32,
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = usageOfMessage, unchecked_return_type = "Task<Recording | undefined>")]
    pub fn usage_of_message(&self, injected: Vec<Ts<Injected>>, listed: Vec<Ts<Listed>>) -> Job {
        let injected: Vec<Injected> = injected.into_iter().map(from_ts).collect();
        let listed: Vec<Listed> = listed.into_iter().map(from_ts).collect();
        self.task(async move |engine, _| to_js(&usage::of_message(&engine.library, &injected, &listed)))
    }

    /// `target` is what the model gave to `load_skill`.
    #[wasm_bindgen(js_name = usageOfLoad, unchecked_return_type = "Task<Recording | undefined>")]
    pub fn usage_of_load(&self, target: String) -> Job {
        self.task(async move |engine, _| to_js(&usage::of_tool_call(&engine.library, &target)))
    }

    #[wasm_bindgen(js_name = usageReport, unchecked_return_type = "Task<UsageReport>")]
    pub fn usage_report(&self, logs: Vec<u8>, totals: Vec<u8>, request: Ts<ReportRequest>) -> Job {
        let request = from_ts(request);
        self.task(async move |engine, _| to_plain_js(&UsageReport::new(&engine.library, &logs, &totals, &request)))
    }

    #[wasm_bindgen(unchecked_return_type = "Task<OverlapEntry[]>")]
    pub fn overlaps(&self) -> Job {
        self.task(async move |engine, _| {
            let uri = |skill| engine.library[skill].uri(&engine.library.workspace);
            let entry = |Overlap { skill, other, similarity }| OverlapEntry {
                uri: uri(other),
                other_uri: uri(skill),
                similarity,
            };
            to_js(&overlap::find(&engine.library).into_iter().map(entry).collect::<Vec<_>>())
        })
    }

    #[wasm_bindgen(js_name = libraryStatus, unchecked_return_type = "Task<LibraryStatus>")]
    pub fn library_status(&self) -> Job {
        self.task(async move |engine, fs| to_js(&LibraryStatus::new(engine, fs).await))
    }
}

#[wasm_bindgen(js_name = foldUsage)]
pub fn fold_usage(log: &[u8], utc_offset_ms: f64) -> String {
    usage::fold(log, utc_offset_ms)
}

/// Converts a value by way of JSON. That keeps `null`, and is the quicker way for thousands of small objects.
fn to_plain_js(value: &impl Serialize) -> JsValue {
    js_sys::JSON::parse(&serde_json::to_string(value).unwrap_throw()).unwrap_throw()
}
