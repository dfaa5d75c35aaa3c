//! What an author's tools ask of a refreshed library: checks, repairs, tests, pins and new skills.

use knowhow_agents::hook;
use knowhow_authoring::check::new_skill::{self, NewSkill};
use knowhow_authoring::check::{self, CheckRequest, fix};
use knowhow_authoring::eval::{self, EvalOptions};
use knowhow_authoring::{config_edit, outline, rewrite, spelling};
use knowhow_base::problem::Refusal;
use knowhow_core::catalog::actions::Change;
use knowhow_core::catalog::new_roots::Effort;
use knowhow_core::explain::OutsideRoots;
use knowhow_js::{from_ts, refusable, to_js};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::Core;
use crate::task::Job;

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = checkTargets, unchecked_return_type = "Task<CheckTarget[]>")]
    pub fn check_targets(&self) -> Job {
        self.task(async move |engine, _| to_js(&check::targets(engine)))
    }

    #[wasm_bindgen(js_name = checkTargetsAt, unchecked_return_type = "Task<PathTargets>")]
    pub fn check_targets_at(&self, paths: Vec<String>) -> Job {
        self.task(async move |engine, fs| to_js(&check::targets_at(fs, engine, &paths).await))
    }

    #[wasm_bindgen(unchecked_return_type = "Task<Finding[]>")]
    pub fn check(&self, request: Ts<CheckRequest>) -> Job {
        let request = CheckRequest { hooks: hook::HOSTS.map(|host| host.delivery()).into(), ..from_ts(request) };
        self.task(async move |engine, fs| to_js(&check::run(fs, engine, request).await))
    }

    #[wasm_bindgen(js_name = planFixes, unchecked_return_type = "Task<Rewrite[]>")]
    pub fn plan_fixes(&self, request: Ts<CheckRequest>) -> Job {
        let request = from_ts(request);
        self.task(async move |engine, fs| to_js(&fix::rewrites(fs, &engine.scan, &request).await))
    }

    #[wasm_bindgen(js_name = outsideRoots, unchecked_return_type = "Task<OutsideRoots | undefined>")]
    pub fn outside_roots(&self) -> Job {
        self.task(async move |engine, fs| to_js(&OutsideRoots::new(&engine.new_roots(fs, Effort::Quick).await)))
    }

    /// Runs a file of tests, on the terms of the hook of `host` if that is given.
    #[wasm_bindgen(unchecked_return_type = "Task<Refusable<Evaluation>>")]
    pub fn evaluate(&self, tests: Vec<u8>, min_percent: f64, host: Option<String>) -> Job {
        self.task(async move |engine, fs| {
            let evaluation = async {
                let hook = host.as_deref().map(hook::host).transpose()?.map(|host| host.delivery());
                Ok::<_, Refusal>(eval::evaluate(fs, engine, &tests, &EvalOptions { min_percent, hook }).await?)
            };
            to_js(&evaluation.await)
        })
    }

    #[wasm_bindgen(js_name = planChange, unchecked_return_type = "Task<{ Ok: Rewrite[] } | { Err: EditError }>")]
    pub fn plan_change(&self, name_or_uri: String, change: Ts<Change>) -> Job {
        let change = from_ts(change);
        self.task(async move |engine, fs| to_js(&config_edit::plan(fs, engine, &name_or_uri, change).await))
    }

    #[wasm_bindgen(js_name = skillPlaces, unchecked_return_type = "Task<Place[]>")]
    pub fn skill_places(&self) -> Job {
        self.task(async move |engine, _| to_js(&new_skill::places(&engine.library)))
    }

    #[wasm_bindgen(js_name = draftSkill, unchecked_return_type = "Task<Refusable<Draft>>")]
    pub fn draft_skill(&self, skill: Ts<NewSkill>) -> Job {
        let skill = from_ts(skill);
        self.task(async move |engine, _| refusable(new_skill::draft(&engine.library, &skill)))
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

#[wasm_bindgen(js_name = parseCode, unchecked_return_type = "Refusable<Code>")]
pub fn parse_code(name: &str) -> JsValue {
    refusable(check::parse_code(name))
}

/// The word that `typed` was probably meant to be.
#[wasm_bindgen(js_name = nearestWord)]
pub fn nearest_word(typed: &str, words: Vec<String>) -> Option<String> {
    spelling::nearest(typed, words.iter().map(String::as_str)).map(str::to_owned)
}

#[wasm_bindgen(js_name = unifiedDiff)]
pub fn unified_diff(before: &[u8], after: &[u8]) -> String {
    rewrite::diff(before, after)
}
