//! What later messages get, in a host that keeps Knowhow's text and in one that does not.

use knowhow_core::delivery::{Delivery, Loader};
use knowhow_core::history::History;
use knowhow_core::message::{Kept, Message, Occasion, Recent};
use knowhow_core::prompt::Prompt;
use pollster::block_on;

use crate::project::{NONE, Project, say, say_with};
use crate::selecting::{INVOICE, large_library};

const PHOTOS: &str = "Resize the product photos for the catalogue";
const CHORE: &str = "there is a typo in the readme, please fix";

struct Chat {
    project: Project,
    history: Option<History>,
    max_chars: Option<usize>,
    kept: Vec<Kept>,
    recent: Recent,
}

impl Chat {
    fn participant(project: Project) -> Self {
        Self { project, history: None, max_chars: None, kept: Vec::new(), recent: Recent::default() }
    }

    fn hook(project: Project) -> Self {
        Self { history: Some(History::default()), ..Self::participant(project) }
    }

    fn send(&mut self, message: Message) -> Prompt {
        self.project.refresh();
        let message = Message { kept: self.kept.clone(), recent: self.recent.clone(), ..message };
        let loader = if self.history.is_some() { Loader::File } else { Loader::Tool };
        let delivery =
            Delivery { history: self.history.as_ref(), loader, max_chars: self.max_chars, ..Delivery::default() };
        let answer = block_on(self.project.engine.answer(&self.project.fs, &message, &delivery));
        (self.kept, self.recent) = (answer.prompt.keep.clone(), answer.prompt.recent.clone());
        if self.history.is_some() {
            self.history = Some(answer.history);
            self.kept = self.kept.drain(..).map(Kept::without_arguments).collect();
        }
        answer.prompt
    }

    fn text(&mut self, text: &str) -> String {
        self.send(say(text)).text
    }

    /// The skills whose bodies go with a message.
    fn bodies(&mut self, message: Message) -> Vec<String> {
        self.send(message).injected.into_iter().filter(|skill| !skill.held).map(|skill| skill.name).collect()
    }

    fn offers(&mut self, text: &str) -> Vec<String> {
        self.send(say(text)).listed.into_iter().map(|skill| skill.name).collect()
    }

    fn compact(&mut self) {
        self.history.as_mut().unwrap().clear();
    }
}

fn look_alikes() -> Project {
    let mut project = Project::new();
    for (number, topic) in "ferry tram bus train taxi bike plane barge coach sledge".split(' ').enumerate() {
        project.skill(&format!("skills/{topic}"), &format!("description: Plan a voyage by {topic} {number}."), 3000);
    }
    project
}

#[test]
fn a_body_goes_once_and_again_after_an_edit_or_when_named() {
    let mut chat = Chat::hook(Project::new());
    chat.project.skill("skills/tone", "", 100);
    assert_eq!(chat.bodies(say("hello")), ["tone"]);
    let reminder = chat.text("go on");
    assert!(reminder.lines().count() == 1 && reminder.contains("tone (/repo/skills/tone/SKILL.md)"), "{reminder}");
    assert_eq!(chat.bodies(say("$tone")), ["tone"]);
    chat.project.skill("skills/tone", "", 101);
    let text = chat.text("go on");
    assert!(text.starts_with("Earlier text no longer holds for: skill://local/tone\n") && text.contains("Body of"));
}

#[test]
fn a_skill_ends_when_the_topic_moves_on() {
    let mut chat = Chat::participant(large_library());
    assert_eq!(chat.bodies(say(INVOICE)), ["invoice-totals"]);
    assert_eq!(chat.bodies(say("now the same for March")), ["invoice-totals"]);
    assert_eq!(chat.bodies(say(PHOTOS)), ["photo-resize"]);
    assert_eq!(chat.bodies(say(CHORE)), NONE);
    assert_eq!(chat.bodies(say("go on")), NONE);
}

#[test]
fn only_standing_skills_and_the_topics_come_back_after_a_compaction() {
    let mut chat = Chat::hook(large_library());
    chat.project.skill("skills/tone", "alwaysApply: true", 10);
    for text in ["$backup-drill", INVOICE, PHOTOS] {
        chat.text(text);
    }
    chat.compact();
    assert_eq!(chat.bodies(Message { occasion: Occasion::FreshContext, ..say("") }), ["tone", "photo-resize"]);
    chat.compact();
    assert_eq!(chat.bodies(say(CHORE)), ["tone"]);
}

#[test]
fn a_stopped_skill_is_withdrawn_until_it_is_named() {
    let mut chat = Chat::hook(large_library());
    chat.text(INVOICE);
    assert!(chat.text("stop using that skill").starts_with("Earlier text no longer holds for: skill://local/invoice"));
    assert!(!chat.text(INVOICE).contains("invoice-totals"));
    assert_eq!(chat.bodies(say("$invoice-totals")), ["invoice-totals"]);
}

#[test]
fn a_bare_stop_ends_the_topic_and_bars_nothing() {
    let mut chat = Chat::participant(large_library());
    chat.text("$invoice-totals");
    assert_eq!([chat.bodies(say("stop")), chat.bodies(say("hello again"))], [NONE, NONE]);
    assert_eq!(chat.bodies(say(INVOICE)), ["invoice-totals"]);
}

#[test]
fn a_manual_only_skill_is_an_order_given_once() {
    for mut chat in [Chat::hook(Project::new()), Chat::participant(Project::new())] {
        let deploy = "---\nargument-hint: where\ndisable-model-invocation: true\n---\nDeploy to $0 now.";
        chat.project.file("skills/deploy/SKILL.md", deploy);
        assert!(chat.text("$deploy staging").contains("Deploy to staging now."));
        chat.history = chat.history.map(|_| History::default());
        let text = chat.text("fix the typo");
        assert!(!text.contains("Deploy to") && text.contains("do not start it again: deploy ("), "{text}");
    }
}

#[test]
fn a_named_skill_over_the_budget_survives_go_on() {
    let mut chat = Chat::participant(Project::new());
    chat.project.skill("skills/huge", "", 30_000);
    assert_eq!([chat.bodies(say("$huge")), chat.bodies(say("go on"))], [["huge"], ["huge"]]);
}

#[test]
fn a_shortlist_comes_back_as_names_and_not_for_thanks() {
    let mut chat = Chat::hook(look_alikes());
    let first = chat.text("help me to plan a long voyage");
    assert_eq!(first.matches("/SKILL.md): Plan a voyage").count(), 8, "{first}");
    assert!(!first.contains("load_skill"));
    let offered = chat.offers("help me to plan a long voyage");
    assert_eq!([chat.text("thanks!"), chat.text("yes")], ["", ""]);
    assert_eq!(chat.offers("go on"), offered);
    assert_eq!(chat.text("go on").matches("(described earlier)").count(), 8);
    chat.compact();
    assert!(!chat.text("go on").contains("(described earlier)"));
}

#[test]
fn a_files_skill_arrives_once_and_stays_through_follow_ups() {
    let mut chat = Chat::hook(large_library());
    chat.project.skill("skills/sql", "paths: '*.sql'", 10).skill("skills/tone", "alwaysApply: true", 10);
    let reading = || Message { occasion: Occasion::FileUse, ..say_with("", "db/a.sql") };
    assert_eq!(chat.bodies(reading()), ["sql"]);
    assert_eq!(chat.send(reading()).text, "");
    chat.compact();
    assert_eq!(chat.bodies(say("go on")), ["tone", "sql"]);
}

#[test]
fn a_skill_over_the_hosts_cap_is_pointed_to_and_never_called_sent() {
    for tokens in [2450, 2600, 5000] {
        let mut chat = Chat { max_chars: Some(10_000), ..Chat::hook(Project::new()) };
        chat.project.skill("skills/style", "alwaysApply: true", tokens);
        assert!(chat.text("hello").starts_with("Read the skill style first"));
        let later = chat.send(say("go on"));
        assert!(later.text.starts_with("These skills apply, and are too long to include."), "{}", later.text);
        assert!(later.injected.is_empty() && later.listed[0].read_first);
    }
}

#[test]
fn a_long_paste_does_not_cost_a_named_skill_its_place() {
    let mut chat = Chat { max_chars: Some(10_000), ..Chat::hook(Project::new()) };
    chat.project.file("skills/review/SKILL.md", "---\nname: review\n---\nReview $ARGUMENTS.");
    assert!(chat.text(&format!("$review {}", "a line ".repeat(3000))).contains("Review (see the user's message)."));
}

#[test]
fn short_requests_about_other_things_end_the_topic() {
    let mut chat = Chat::hook(large_library());
    assert_eq!(chat.bodies(say(INVOICE)).len(), 1);
    assert!(chat.text("make shorter").contains("still in force"));
    assert!(!chat.text("bump version").contains("still in force"));
    chat.compact();
    assert_eq!(chat.bodies(say("rename foo")), NONE);
}

#[test]
fn a_short_request_has_its_own_match_before_the_last_shortlist() {
    let mut chat = Chat::hook(look_alikes());
    assert_eq!(chat.offers("plan a voyage for next week").len(), 8);
    assert_eq!(chat.offers("tram taxi train")[0], "taxi");
    assert_eq!(chat.offers("thanks, that fixed it"), NONE);
}
