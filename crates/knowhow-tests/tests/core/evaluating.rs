use knowhow_authoring::eval::{EvalOptions, Evaluation, evaluate};
use knowhow_core::delivery::Delivery;
use pollster::block_on;
use serde_json::{Value, json};

use crate::project::{Project, say};
use crate::selecting::{INVOICE, large_library};

fn run_with(project: &mut Project, tests: &str, options: &EvalOptions) -> Result<Evaluation, String> {
    project.refresh();
    block_on(evaluate(&project.fs, &mut project.engine, tests.as_bytes(), options)).map_err(|error| error.to_string())
}

fn run(project: &mut Project, test: &Value) -> Evaluation {
    run_with(project, &test.to_string(), &EvalOptions::default()).unwrap()
}

/// Empty if the test passes.
fn miss(project: &mut Project, test: Value) -> String {
    run(project, &test).results.remove(0).miss.unwrap_or_default()
}

#[test]
fn a_miss_says_what_was_wanted_and_why_it_was_not_sent() {
    let project = &mut large_library();
    assert_eq!(miss(project, json!({"query": INVOICE, "gold": ["invoice-totals"]})), "");
    assert_eq!(miss(project, json!({"query": INVOICE, "gold": "skill://local/invoice-totals"})), "");
    assert_eq!(miss(project, json!({"query": "hello", "gold": []})), "");
    assert_eq!(miss(project, json!({"query": INVOICE, "gold": []})), "Wanted no skill, got invoice-totals.");
    assert_eq!(
        miss(project, json!({"query": "hello", "gold": "photo-resise"})),
        "Wanted photo-resise, got no match. No skill is named \"photo-resise\". Did you mean photo-resize?"
    );
}

#[test]
fn the_share_that_must_pass_is_exact() {
    let tests =
        "{\"query\": \"hello\", \"gold\": []}\r\n\r\n// A remark.\r\n{\"query\": \"hello\", \"gold\": \"gone\"}";
    let passed =
        |min_percent| run_with(&mut large_library(), tests, &EvalOptions { min_percent, hook: None }).unwrap().passed;
    assert!(passed(50.0) && !passed(51.0));
}

#[test]
fn not_fails_on_a_skill_that_is_sent_and_on_a_name_that_is_no_skills() {
    let project = &mut large_library();
    assert_eq!(miss(project, json!({"query": INVOICE, "not": ["photo-resize"]})), "");
    let both = json!({"query": INVOICE, "gold": ["invoice-totals"], "not": ["invoice-totals"]});
    assert!(miss(project, both).starts_with("Did not want invoice-totals, but got it. It ranked #1"));
    assert!(miss(project, json!({"query": INVOICE, "not": "photo-resise"})).ends_with("Did you mean photo-resize?"));
}

#[test]
fn turns_are_one_conversation_however_they_are_written() {
    let project = &mut large_library();
    let gold = json!(["invoice-totals"]);
    assert_ne!(miss(project, json!({"query": "go on", "gold": gold})), "");
    assert_eq!(miss(project, json!({"turns": [INVOICE], "query": "go on", "gold": gold})), "");
    assert_eq!(miss(project, json!({"turns": [INVOICE, "go on"], "gold": gold})), "");
    assert_eq!(
        miss(project, json!({"turns": [{"query": INVOICE, "gold": gold}, {"query": "go on", "gold": gold}]})),
        ""
    );
    let wrong_first = json!({"turns": [{"query": INVOICE, "gold": []}, {"query": "go on", "gold": gold}]});
    assert_eq!(miss(project, wrong_first), "Turn 1: Wanted no skill, got invoice-totals.");
}

#[test]
fn a_test_counts_as_sent_only_what_the_prompt_sends() {
    let mut project = large_library();
    // The body alone is within this budget, and in its frame it is not.
    project.file("knowhow.json", r#"{"budget": 5050}"#);
    assert!(project.sent(say(INVOICE)).is_empty());
    assert!(miss(&mut project, json!({"query": INVOICE, "gold": "invoice-totals"})).contains("does not fit"));
    assert_eq!(miss(&mut project, json!({"query": INVOICE, "gold": []})), "Wanted no skill, got invoice-totals.");
}

#[test]
fn a_hook_keeps_what_it_sent_and_has_a_limit() {
    let test = json!({"turns": [INVOICE, "go on"], "gold": "invoice-totals"}).to_string();
    let miss_within = |max_chars| {
        let hook = Some(Delivery { max_chars: Some(max_chars), ..Delivery::default() });
        run_with(&mut large_library(), &test, &EvalOptions { min_percent: 100.0, hook }).unwrap().results.remove(0).miss
    };
    assert_eq!(miss_within(100_000), None);
    assert!(miss_within(10_000).unwrap().contains("what this agent's hook can carry"));
}

#[test]
fn a_pass_that_a_larger_library_would_lose_is_told_apart() {
    let mut project = Project::new();
    project.skill("skills/deploy", "triggers: [ship it]", 0).skill("skills/tone", "alwaysApply: true", 0);
    project.skill("skills/photos", "", 0);
    let mut only_sent_whole = |query: &str, gold: &str| {
        let result = run(&mut project, &json!({"query": query, "gold": gold})).results.remove(0);
        assert_eq!(result.miss, None);
        result.only_sent_whole
    };
    assert!(only_sent_whole("what is the time", "deploy"));
    assert!(!only_sent_whole("ship it", "deploy") && !only_sent_whole("what is the time", "tone"));
    assert_eq!(run(&mut project, &json!({"query": "hi", "gold": "deploy"})).untested, ["photos"]);
    assert!(miss(&mut project, json!({"query": "hi", "not": "photos"})).contains("\"sendAll\": false"));
}

#[test]
fn a_line_that_would_test_less_than_it_says_is_refused() {
    let error = |line: &str| run_with(&mut Project::new(), &format!("\n{line}"), &EvalOptions::default()).err();
    for (typed, meant) in [("glod", "gold"), ("Not", "not"), ("nto", "not"), ("file", "files"), ("turn", "turns")] {
        let expected = format!("Line 2: There is no key \"{typed}\". Did you mean \"{meant}\"?");
        assert_eq!(error(&format!(r#"{{"query": "a", "gold": [], "{typed}": []}}"#)), Some(expected));
    }
    assert_eq!(error(r#"{"query": "a\d", "gold": [], "note": "", "source": "", "kind": ""}"#), None);
    for (line, cause) in [
        (r#"{"turns": [{"query": "a", "golds": []}]}"#, "Did you mean \"gold\"?"),
        (r#"{"query": "a"}"#, "It tests nothing."),
        (r#"{"turns": [], "gold": []}"#, "It needs a \"query\""),
        (r#"{"turns": [{"query": "a", "gold": []}], "gold": ["b"]}"#, "has its own \"gold\""),
        (r#"{"query": "a", "gold": 1}"#, "must be a list of strings"),
        (r#"{"query": "a", "gold": [], "files": ["src\a.sql"]}"#, "backslash"),
        ("[]", "must be an object"),
        ("", "It holds no tests."),
    ] {
        assert!(error(line).unwrap().contains(cause), "{line}");
    }
}
