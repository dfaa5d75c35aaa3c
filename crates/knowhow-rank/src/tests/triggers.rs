//! Trigger phrases, and phrases that a description quotes.

use std::rc::Rc;

use crate::{Candidate, Document, Index, Triggers};

const SKILLS: [(&str, &str, &[&str]); 4] = [
    (
        "postmortem",
        "Look back on an outage.",
        &["five whys", "retro", "what is this", "shared phrase", "复盘", "no blame"],
    ),
    ("release", "Publish a version.", &["ship it", "five whys of a release", "shared phrase", "tag it"]),
    ("git", "Record work. Use when the user says \"commit\" or 'save my work' or 'tag it'. Not for \"rebase\".", &[]),
    ("mentor", "Teach juniors who say “walk me through”, or \"yes\".", &[]),
];

/// Each skill that is sent, with the trigger that sent it.
fn sent(message: &str) -> Vec<String> {
    let mut index = Index::default();
    let body = "Take care with each step. ".repeat(40);
    let pool = SKILLS.map(|(name, description, triggers)| {
        let triggers: Vec<String> = triggers.iter().map(|&phrase| phrase.to_owned()).collect();
        Candidate::new(index.insert(Document { name, description, body: Some(&body), triggers: &triggers }))
    });
    let ranking = index.search(message, &pool);
    let describe = |position: usize| format!("{}: {}", SKILLS[position].0, ranking.trigger(position).unwrap_or("-"));
    ranking.matches[..ranking.confident].iter().map(|found| describe(found.position)).collect()
}

#[test]
fn a_message_that_is_or_holds_a_trigger_gets_its_skill() {
    assert_eq!(sent("Five whys!"), ["postmortem: five whys"]);
    assert_eq!(sent("the queue backed up on friday night, so we owe finance a retro"), ["postmortem: retro"]);
    assert_eq!(sent("tests are green, ship it to the customers"), ["release: ship it"]);
    assert_eq!(sent("ok what is this?"), ["postmortem: what is this"]);
    assert_eq!(sent("帮我做一下昨天的复盘"), ["postmortem: 复盘"]);
}

#[test]
fn the_longer_trigger_wins_and_two_apart_both_count() {
    assert_eq!(sent("five whys of the release"), ["release: five whys of a release"]);
    assert_eq!(sent("ship it, then do the five whys").len(), 2);
}

#[test]
fn a_trigger_that_is_shared_pasted_or_ruled_out_sends_nothing() {
    for message in ["shared phrase", "don't ship it", "why\n```\nship it\n```", "what is this zebra"] {
        assert_eq!(sent(message), [""; 0], "{message}");
    }
}

#[test]
fn a_topic_among_the_triggers_does_not_take_a_request_for_another_skill() {
    let mut index = Index::default();
    let topics = ["Go".to_owned(), ".NET".to_owned(), "password".to_owned()];
    let pool = [
        Document { name: "generalist", description: "Write services.", triggers: &topics, ..Document::default() },
        Document { name: "crash-dumps", description: "Collect a crash dump from .NET.", ..Document::default() },
    ];
    let pool = pool.map(|document| Candidate::new(index.insert(document)));
    let sent = |message| {
        let ranking = index.search(message, &pool);
        ranking.matches[..ranking.confident].iter().map(|found| found.position).collect::<Vec<_>>()
    };
    assert_eq!(sent("collect a crash dump of my .NET app"), [1]);
    assert_eq!(sent("the password page dies, collect a crash dump"), [1]);
    assert_eq!(sent("go ahead"), [0; 0]);
    assert_eq!(sent("password?"), [0]);
}

#[test]
fn a_quoted_phrase_counts_where_it_is_the_request() {
    assert_eq!(sent("commit this"), ["git: commit"]);
    assert_eq!(sent("can you commit the staged files"), ["git: commit"]);
    assert_eq!(sent("please save my work"), ["git: save my work"]);
    for message in ["who wrote the last commit here", "rebase", "yes"] {
        assert_eq!(sent(message), [""; 0], "{message}");
    }
}

#[test]
fn a_trigger_beats_a_quotation_and_may_hold_a_negation() {
    assert_eq!(sent("tag it"), ["release: tag it"]);
    assert_eq!(sent("No blame!"), ["postmortem: no blame"]);
}

#[test]
fn added_triggers_rank_as_a_documents_own_do() {
    let phrases = ["blameless retro".to_owned()];
    let mut index = Index::default();
    let document = Document { name: "postmortem", description: "Look back.", ..Document::default() };
    let own = Candidate::new(index.insert(Document { triggers: &phrases, ..document }));
    let added = Candidate { triggers: &[Rc::new(Triggers::new(&phrases))], ..Candidate::new(index.insert(document)) };
    let ranking = index.search("keep it blameless", &[own]);
    assert_eq!(ranking.matched_words(0), ["blameless"]);
    assert_eq!(index.search("keep it blameless", &[added]), ranking);
}
