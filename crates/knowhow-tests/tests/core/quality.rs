//! How well skills are chosen, on a small library and messages that are model-written and model-labelled.
//!
//! The messages give symptoms in other words than the skills', and the ranker is not tuned to them. The bounds are what
//! it reaches, so that no change makes it worse unnoticed.

use knowhow_core::prompt::Prompt;
use serde_json::Value;

use crate::project::{Project, say};

const SKILLS: &str = include_str!("quality/skills.jsonl");
const MESSAGES: &str = include_str!("quality/messages.jsonl");

/// Percentages of the messages of one kind, as docs/ranking.md defines them.
#[derive(Debug)]
struct Figures {
    right: usize,
    reached: usize,
    wrong: usize,
}

fn records(lines: &str) -> impl Iterator<Item = Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap())
}

fn figures(kind: &str) -> Figures {
    let mut project = Project::new();
    project.file("knowhow.json", r#"{"sendAll": false}"#);
    for skill in records(SKILLS) {
        let text = format!("---\ndescription: {}\n---\n{}", skill["description"], skill["body"].as_str().unwrap());
        project.file(&format!("skills/{}/SKILL.md", skill["name"].as_str().unwrap()), text);
    }
    let (mut count, mut right, mut reached, mut wrong) = (0, 0, 0, 0);
    for message in records(MESSAGES).filter(|message| message["kind"] == kind) {
        let is_gold = |name: &str| message["gold"].as_array().unwrap().iter().any(|gold| gold == name);
        let Prompt { injected, listed, .. } = project.prompt(say(message["query"].as_str().unwrap()));
        let is_right = injected.iter().any(|skill| is_gold(&skill.name));
        count += 1;
        right += usize::from(is_right);
        reached += usize::from(is_right || listed.iter().any(|skill| is_gold(&skill.name)));
        wrong += usize::from(injected.iter().any(|skill| !is_gold(&skill.name)));
    }
    Figures { right: 100 * right / count, reached: 100 * reached / count, wrong: 100 * wrong / count }
}

#[test]
fn a_terse_message_gets_its_skill_or_is_offered_it() {
    let terse = figures("terse");
    assert!(terse.right >= 25 && terse.reached >= 81 && terse.wrong == 0, "{terse:?}");
}

#[test]
fn a_pasted_log_does_not_outweigh_the_request() {
    let pasted = figures("pasted");
    assert!(pasted.right >= 20 && pasted.reached >= 90 && pasted.wrong <= 10, "{pasted:?}");
}

#[test]
fn a_message_that_needs_no_skill_gets_none() {
    let none = figures("none");
    assert!(none.wrong <= 4, "{none:?}");
}
