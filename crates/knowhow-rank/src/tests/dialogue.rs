//! What part a message plays in a conversation.

use crate::ParsedMessage;

#[track_caller]
fn check(test: fn(&ParsedMessage) -> bool, holding: &[&str], failing: &[&str]) {
    let is_wrong = |text: &&&str| test(&ParsedMessage::new(text)) != holding.contains(text);
    let wrong: Vec<_> = holding.iter().chain(failing).filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn small_talk() {
    check(
        |message| message.is_small_talk(),
        &["thanks!", "Yes", "go on", "ok, do it", "Thank you so much", "looks good to me", "👍", "好的，谢谢", "danke"],
        &["thanks, now deploy", "help", "commit this", "go vet", "好的，写周报", "ok?\n```\npanic\n```"],
    );
}

#[test]
fn follow_ups() {
    check(
        |message| message.is_follow_up(),
        &[
            "go on",
            "and the invoices",
            "same for the staging cluster",
            "what about older browsers then",
            "it still hangs on start",
        ],
        &["write the release notes for 2.4", "set up a nightly backup of the database"],
    );
}

#[test]
fn halts() {
    check(
        |message| message.is_halt(),
        &["stop", "STOP!", "ok, stop that", "no wait, cancel it", "that's enough"],
        &["don't stop", "stop the server", "cancel my order", "is that enough", "ok"],
    );
}

#[test]
fn orders_to_stop() {
    check(
        |message| message.stops_skills(),
        &[
            "stop using skills",
            "Stop using that skill and fix the typo",
            "no more skills please",
            "don't use any skills",
        ],
        &[
            "no skills are found",
            "drop the skills table",
            "stop using the pdf skill",
            "stop the server",
            "list my skills",
        ],
    );
}

#[test]
fn notices() {
    check(
        |message| message.is_notice(),
        &[
            "<task-notification>done</task-notification>",
            "<system-reminder>a</system-reminder>\n",
            "[Request interrupted by user]",
        ],
        &[
            "",
            "what is <task-notification>?",
            "<Notification>a</Notification>",
            "<system-reminder>a</system-reminder> hi",
        ],
    );
}
