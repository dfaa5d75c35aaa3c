use knowhow_authoring::eval::evaluate;
use knowhow_core::explain::{Status, Verdict};
use knowhow_core::message::Message;
use pollster::block_on;

use crate::project::{Project, say};
use crate::selecting::{INVOICE, large_library};

fn why(project: &mut Project, message: &Message, skill: &str) -> Result<Vec<Verdict>, String> {
    project.refresh();
    let explanation = block_on(project.engine.answer(&project.fs, message, &Default::default())).explain(Some(skill));
    explanation.map(|explanation| explanation.skills).map_err(|refusal| refusal.to_string())
}

#[test]
fn every_skill_has_its_reason_and_remedy() {
    let mut project = large_library();
    project.skill(".agents/skills/backup-drill", "", 0).skill("skills/manual", "disable-model-invocation: true", 0);
    project.skill("skills/off", "", 0).skill("skills/sql", "paths: '*.sql'", 0).skill(
        "skills/tax",
        "description: Rates.",
        5000,
    );
    project.file("knowhow.json", r#"{"disabled": ["off"]}"#).file("skills/latin/SKILL.md", b"\xe9");
    let lines = ["invoice-totals", "tax", "backup-drill", "manual", "off", "sql", "latin", "manuel"].map(|skill| {
        let line =
            |verdict: &Verdict| format!("{skill} {:?}: {}\n  {:?}\n", verdict.status, verdict.because, verdict.remedy);
        why(&mut project, &say(INVOICE), skill)
            .map_or_else(|refusal| refusal + "\n", |verdicts| verdicts.iter().map(line).collect())
    });
    insta::assert_snapshot!(lines.concat());
}

#[test]
fn the_budget_that_a_remedy_names_is_the_least_that_works() {
    let mut project = large_library();
    let with_budget = |budget| Message { budget: Some(budget), ..say(INVOICE) };
    let verdict = why(&mut project, &with_budget(1000), "invoice-totals").unwrap().remove(0);
    assert_eq!(verdict.status, Status::OverBudget);
    let needed: usize = verdict.remedy.unwrap().split(' ').find_map(|word| word.parse().ok()).unwrap();
    assert_eq!(project.sent(with_budget(needed)), ["invoice-totals Ranked"]);
    assert!(project.sent(with_budget(needed - 20)).is_empty());
}

#[test]
fn trigger_tests_name_their_misses() {
    let mut project = large_library();
    project.refresh();
    let run = |tests: &str, percent| block_on(evaluate(&project.fs, &project.engine, tests.as_bytes(), percent));
    let tests = format!(
        "{{\"query\": \"{INVOICE}\", \"gold\": [\"invoice-totals\"]}}\r\n\r\n{{\"query\": \"hello\", \"gold\": []}}\r\n\
         {{\"query\": \"{INVOICE}\", \"gold\": []}}\r\n{{\"query\": \"hello\", \"gold\": \"photo-resise\"}}"
    );
    let misses: Vec<_> =
        run(&tests, 100.0).unwrap().results.into_iter().map(|result| result.miss.unwrap_or_default()).collect();
    let typo = "Wanted photo-resise, got no match. No skill is named \"photo-resise\". Did you mean photo-resize?";
    assert_eq!(misses, ["", "", "Wanted no skill, got invoice-totals.", typo]);
    assert!(run(&tests, 50.0).unwrap().passed && !run(&tests, 51.0).unwrap().passed);
    assert!(run("\n{\"query\": \"no gold\"}", 0.0).unwrap_err().0.starts_with("Line 2 "));
    assert!(run("\n", 0.0).is_err());
}

#[test]
fn a_trigger_test_counts_as_sent_only_what_the_prompt_sends() {
    let tests = [r#"["invoice-totals"]"#, "[]"].map(|gold| format!("{{\"query\": \"{INVOICE}\", \"gold\": {gold}}}\n"));
    let run = |budget: usize| {
        let mut project = large_library();
        let prompt = project.file("knowhow.json", format!("{{\"budget\": {budget}}}")).prompt(say(INVOICE));
        let sent: Vec<String> = prompt.injected.into_iter().map(|skill| skill.name).collect();
        let results = block_on(evaluate(&project.fs, &project.engine, tests.concat().as_bytes(), 0.0)).unwrap().results;
        assert_eq!(results[0].injected, sent);
        results.into_iter().map(|result| result.miss.unwrap_or_default()).collect::<Vec<_>>()
    };
    let unwanted = "Wanted no skill, got invoice-totals.";
    assert_eq!(run(6000), ["", unwanted]);
    // The body alone is within this budget, and in its frame it is not.
    let misses = run(5050);
    assert!(misses[0].contains("But it is over budget by "));
    assert_eq!(misses[1], unwanted);
}
