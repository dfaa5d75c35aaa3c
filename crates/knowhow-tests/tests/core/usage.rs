//! What the usage record holds, and what a report makes of it.

use knowhow_core::delivery::Delivery;
use knowhow_core::history::History;
use knowhow_core::message::{Message, Occasion};
use knowhow_core::usage::{self, Recording, ReportRequest, SkillUsage, UsageEvent, UsageReport};
use pollster::block_on;

use crate::project::{Project, USER_CONFIG, say, say_with};

const HOUR: f64 = 3_600_000.0;
const DAY: f64 = 24.0 * HOUR;
/// Noon on 2028-03-01, in UTC.
const NOON: f64 = 21_244.0 * DAY + 12.0 * HOUR;
const INVOICE: &str = "Extract the totals from this PDF invoice for Zanzibar";

/// A project with a log, which it appends to as the host does.
struct Recorded {
    project: Project,
    history: History,
    log: String,
    now: f64,
}

impl Recorded {
    fn new() -> Self {
        let mut project = Project::new();
        project
            .file("knowhow.json", r#"{"sendAll": false, "budget": 1000, "pinned": ["style"], "disabled": ["old"]}"#)
            .skill(".claude/skills/style", "description: House style", 10)
            .skill(".claude/skills/invoices", "description: Extract totals from PDF invoices", 100)
            .skill(".claude/skills/handbook", "description: The company handbook", 5000)
            .skill(".claude/skills/sql", "description: Database migrations\npaths: '**/*.sql'", 10)
            .skill(".claude/skills/photos", "description: Resize product photos", 10)
            .skill(".claude/skills/old", "description: Obsolete", 10);
        project.refresh();
        Self { project, history: History::default(), log: String::new(), now: NOON }
    }

    fn send(&mut self, message: Message) {
        self.project.refresh();
        let delivery = Delivery { history: Some(&self.history), ..Delivery::default() };
        let answer = block_on(self.project.engine.answer(&self.project.fs, &message, &delivery));
        let recording = usage::of_delivery(&self.project.engine.library, &message, &answer, &[]);
        self.history = answer.history;
        self.append("claude", recording);
    }

    fn load(&mut self, target: &str) {
        self.append("load_skill", usage::of_tool_call(&self.project.engine.library, target));
    }

    fn append(&mut self, agent: &str, recording: Option<Recording>) {
        let Some(Recording { is_message, skills, .. }) = recording else { return };
        let event = UsageEvent { at: self.now, agent: agent.to_owned(), is_message, skills };
        self.log += &format!("\n{}\n", serde_json::to_string(&event).expect("JSON"));
    }

    fn report_for(&self, days: Option<u16>, utc_offset_ms: f64) -> UsageReport {
        let request = ReportRequest { now: self.now, utc_offset_ms, days };
        UsageReport::new(&self.project.engine.library, self.log.as_bytes(), b"", &request)
    }

    fn report(&self) -> UsageReport {
        self.report_for(None, 0.0)
    }

    fn skill(&self, name: &str) -> SkillUsage {
        self.report().skills.into_iter().find(|skill| skill.name == name).expect("the skill is in the report")
    }

    fn names(&self, wanted: impl Fn(&SkillUsage) -> bool) -> Vec<String> {
        let mut names: Vec<String> = self.report().skills.into_iter().filter(wanted).map(|skill| skill.name).collect();
        names.sort();
        names
    }
}

#[test]
fn a_body_costs_tokens_once_while_the_model_holds_it() {
    let mut recorded = Recorded::new();
    recorded.send(say(INVOICE));
    let cost = recorded.skill("invoices").tokens;
    recorded.send(say(INVOICE));

    let invoices = recorded.skill("invoices");
    assert_eq!((invoices.sent, invoices.held, invoices.tokens), (1, 1, cost));
    assert!(cost as usize > invoices.size, "the frame costs tokens too");
    let report = recorded.report();
    assert_eq!((report.messages, report.agents["claude"]), (2, 2));
    assert_eq!(report.skills[0].name, "invoices");
    assert_eq!(report.tokens, u64::from(cost + recorded.skill("style").tokens));
    assert!(!recorded.log.to_lowercase().contains("zanzibar"));
}

#[test]
fn a_pointer_is_a_use_and_an_offer_is_not() {
    let mut recorded = Recorded::new();
    recorded
        .project
        .file("knowhow.json", r#"{"budget": 1000, "pinned": ["handbook"], "disabled": ["old"], "sendAll": false}"#);
    recorded.send(say("is the product ready to be shown at the fair next week"));

    let (handbook, photos) = (recorded.skill("handbook"), recorded.skill("photos"));
    assert_eq!((handbook.sent, handbook.pointed_to, handbook.last_used.as_deref()), (0, 1, Some("2028-03-01")));
    assert_eq!((photos.offered, photos.last_used), (1, None));
    assert_eq!(recorded.names(|skill| skill.unused), ["invoices", "photos", "sql", "style"]);
}

#[test]
fn a_file_that_the_agent_reads_is_not_a_message() {
    let mut recorded = Recorded::new();
    let read = || Message { occasion: Occasion::FileUse, ..say_with("", "db/a.sql") };
    recorded.send(read());
    let log = recorded.log.clone();
    recorded.send(read());

    assert_eq!((recorded.report().messages, recorded.skill("sql").sent), (0, 1));
    assert_eq!(recorded.log, log);
}

#[test]
fn only_a_skill_that_was_held_back_needs_a_trigger() {
    let mut recorded = Recorded::new();
    // No message came first, as in a client that has only `knowhow serve`.
    recorded.load("sql");
    recorded.load("sql");
    for _ in 0..2 {
        assert!(recorded.names(|skill| skill.needs_trigger).is_empty());
        recorded.send(say(INVOICE));
        for target in ["invoices", "skill://local/photos/SKILL.md", "photos/notes.md", "unknown"] {
            recorded.load(target);
        }
    }
    recorded.now += 2.0 * HOUR;
    recorded.load("photos");

    assert_eq!(recorded.names(|skill| skill.needs_trigger), ["photos"]);
    let counts = ["sql", "invoices", "photos"].map(|name| (recorded.skill(name).loaded, recorded.skill(name).missed));
    assert_eq!(counts, [(2, 0), (2, 0), (3, 2)]);
}

#[test]
fn totals_give_the_same_report_as_their_log() {
    let mut recorded = Recorded::new();
    for _ in 0..5 {
        recorded.send(say(INVOICE));
        recorded.load("photos");
        recorded.now += 9.0 * HOUR;
    }
    let request = ReportRequest { now: recorded.now, utc_offset_ms: -5.0 * HOUR, days: None };
    let totals = usage::fold(recorded.log.as_bytes(), request.utc_offset_ms);
    let folded = UsageReport::new(&recorded.project.engine.library, b"", totals.as_bytes(), &request);

    let json = |report: &UsageReport| serde_json::to_value(report).expect("JSON");
    assert_eq!(json(&folded), json(&recorded.report_for(None, request.utc_offset_ms)));
    assert_eq!(folded.messages, 5);
}

#[test]
fn days_follow_the_local_calendar_without_gaps() {
    let mut recorded = Recorded::new();
    for days_ago in [400.0, 2.0, 0.0] {
        recorded.now = NOON - days_ago * DAY;
        recorded.send(say("hello"));
    }
    let days = |days, offset| -> Vec<String> {
        recorded.report_for(days, offset).days.iter().map(|day| format!("{} {}", day.date, day.messages)).collect()
    };
    assert_eq!(days(None, 0.0), ["2028-02-28 1", "2028-02-29 0", "2028-03-01 1"]);
    assert_eq!(days(None, 13.0 * HOUR), ["2028-02-29 1", "2028-03-01 0", "2028-03-02 1"]);
    assert_eq!(days(Some(2), 0.0), ["2028-03-01 1"]);
}

#[test]
fn a_damaged_line_loses_only_itself() {
    let mut recorded = Recorded::new();
    recorded.send(say(INVOICE));
    recorded.log += "{\"at\":1,\"agent\":\"cla";
    recorded.send(say(INVOICE));
    recorded.log += "\0\0\0\n[]\n{\"at\":-1e300,\"agent\":\"x\",\"isMessage\":true,\"skills\":[]}\n";
    recorded.send(say(INVOICE));
    assert_eq!(recorded.report().messages, 3);
}

#[test]
fn an_untrusted_workspace_records_nothing() {
    let mut recorded = Recorded::new();
    recorded.project.workspace.trusted = false;
    recorded.send(say(INVOICE));
    assert_eq!(recorded.log, "");
}

#[test]
fn the_user_s_switch_holds_whatever_the_workspace_says() {
    let mut recorded = Recorded::new();
    recorded.send(say(INVOICE));
    recorded.project.file(USER_CONFIG, r#"{"usage": false}"#).file("knowhow.json", r#"{"usage": true}"#);
    recorded.send(say(INVOICE));
    recorded.load("photos");

    let report = recorded.report();
    assert_eq!((report.recording, report.messages, recorded.skill("photos").loaded), (false, 1, 0));
}
