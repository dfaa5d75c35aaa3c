//! What an author's tools ask of a refreshed library: checks, repairs, pins and new skills.

use knowhow_authoring::check::new_skill::{self, NewSkill};
use knowhow_authoring::check::{self, CheckRequest, fix};
use knowhow_authoring::{config_edit, outline};
use knowhow_base::problem::Refusal;
use knowhow_core::catalog::actions::Change;
use wasm_bindgen::prelude::*;

use crate::task::{Job, to_js};
use crate::{Core, from_js};

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = checkTargets, unchecked_return_type = "Task<CheckTarget[]>")]
    pub fn check_targets(&self) -> Job {
        self.task(async move |engine, _| to_js(&check::targets(engine)))
    }

    #[wasm_bindgen(unchecked_return_type = "Task<Finding[]>")]
    pub fn check(&self, #[wasm_bindgen(unchecked_param_type = "CheckRequest")] request: JsValue) -> Job {
        let request: CheckRequest = from_js(request);
        self.task(async move |engine, fs| to_js(&check::run(fs, engine, request).await))
    }

    #[wasm_bindgen(js_name = planFixes, unchecked_return_type = "Task<Rewrite[]>")]
    pub fn plan_fixes(&self) -> Job {
        self.task(async move |engine, fs| to_js(&fix::rewrites(fs, &engine.scan).await))
    }

    #[wasm_bindgen(js_name = planChange, unchecked_return_type = "Task<{ Ok: Rewrite[] } | { Err: EditError }>")]
    pub fn plan_change(&self, uri: String, #[wasm_bindgen(unchecked_param_type = "Change")] change: JsValue) -> Job {
        let change: Change = from_js(change);
        self.task(async move |engine, fs| to_js(&config_edit::plan(fs, engine, &uri, change).await))
    }

    #[wasm_bindgen(js_name = skillPlaces, unchecked_return_type = "Task<Place[]>")]
    pub fn skill_places(&self) -> Job {
        self.task(async move |engine, _| to_js(&new_skill::places(&engine.library)))
    }

    #[wasm_bindgen(js_name = draftSkill, unchecked_return_type = "Task<Refusable<Draft>>")]
    pub fn draft_skill(&self, #[wasm_bindgen(unchecked_param_type = "NewSkill")] skill: JsValue) -> Job {
        let skill: NewSkill = from_js(skill);
        self.task(async move |engine, _| to_js(&new_skill::draft(&engine.library, &skill).map_err(Refusal::from)))
    }

    #[wasm_bindgen(js_name = skillsWithFiles, unchecked_return_type = "Task<string[]>")]
    pub fn skills_with_files(&self) -> Job {
        self.task(async move |engine, fs| to_js(&outline::skills_with_files(fs, &engine.library).await))
    }

    #[wasm_bindgen(js_name = supportingFiles, unchecked_return_type = "Task<SupportingFile[]>")]
    pub fn supporting_files(&self, uri: String) -> Job {
        self.task(async move |engine, fs| to_js(&outline::supporting_files(fs, &engine.library, &uri).await))
    }
}
