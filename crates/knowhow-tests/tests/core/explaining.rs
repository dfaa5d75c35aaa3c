use knowhow_core::explain::{Status, Verdict};
use knowhow_core::message::Message;
use pollster::block_on;

use crate::project::{Project, say, say_with};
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

/// Each way that a remedy names is tried, with skills that leave more or less room beside a pin.
#[test]
fn only_what_would_work_is_advised() {
    for tokens in [100, 1500, 2500, 5000] {
        let project = |config: &str| {
            let mut project = Project::new();
            project.skill("skills/style", "alwaysApply: true", 2000).skill("skills/sql", "paths: '*.sql'", tokens);
            project.file("knowhow.json", format!(r#"{{"budget": 4000, {config}}}"#));
            project
        };
        let remedy = why(&mut project(""), &say("zap the widgets"), "sql").unwrap().remove(0).remedy.unwrap();
        let gets = |config, message| {
            let sent = project(config).sent(message);
            sent.len() == 2 && sent.iter().any(|skill| skill.starts_with("sql "))
        };
        let taught = gets(r#""triggers": {"sql": ["zap the widgets"]}"#, say("zap the widgets"));
        assert_eq!(remedy.contains("knowhow teach sql"), taught, "{tokens}: {remedy}");
        assert_eq!(remedy.contains("knowhow pin sql"), gets(r#""pinned": ["sql"]"#, say("hi")), "{tokens}: {remedy}");
        assert_eq!(remedy.contains("open or name"), gets("", say_with("hi", "a.sql")), "{tokens}: {remedy}");
        assert!(remedy.contains("$sql") && project("").sent(say("$sql")).contains(&"sql Named".to_owned()));
    }
}

#[test]
fn a_huge_skill_gets_no_advice_to_raise_the_budget() {
    let mut project = Project::new();
    project.skill("skills/huge", "alwaysApply: true", 400_000);
    let verdict = why(&mut project, &say("hi"), "huge").unwrap().remove(0);
    assert!(verdict.because.contains("larger than the whole budget of 16,000 tokens"), "{}", verdict.because);
    assert!(!verdict.remedy.unwrap().contains("budget"));
}

#[test]
fn a_verdict_counts_tokens_as_the_list_does_and_gives_the_cost_apart() {
    let mut project = Project::new();
    project.skill("skills/a", "description: Says hello.", 10);
    let verdict = why(&mut project, &say("hi"), "a").unwrap().remove(0);
    assert_eq!(verdict.tokens, project.catalog("").skills[0].tokens);
    assert_eq!(verdict.cost, project.prompt(say("hi")).injected[0].tokens);
}
