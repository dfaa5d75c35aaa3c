use std::collections::BTreeSet;

use knowhow_base::problem::Code;
use knowhow_base::workspace::Scope;
use knowhow_core::message::Message;
use knowhow_sources::config::{Config, KEYS};

use crate::project::{NONE, Project, USER_CONFIG, say, say_with};

#[test]
fn a_workspace_governs_only_its_own_skills() {
    let mut project = Project::new();
    project.skill("skills/deploy", "", 0).skill("/home/.claude/skills/deploy", "", 0).skill(
        "/home/.claude/skills/diary",
        "",
        0,
    );
    project.file("knowhow.json", r#"{"pinned": ["diary"], "disabled": ["dep*"]}"#);
    assert_eq!(project.sent(say("hello")), NONE);
    assert!(project.prompt(say("/use deploy")).text.contains("Body of /home/.claude/skills/deploy."));

    project.file(USER_CONFIG, r#"{"pinned": ["skill://local/diary"]}"#);
    assert_eq!(project.sent(say("hello")), ["diary Pinned"]);
}

#[test]
fn a_workspace_cannot_name_a_root_outside_it() {
    let mut project = Project::new();
    project.file("/home/notes/a.md", "private").file("/other/b.md", "private").link("out", "/other");
    project.file(
        "knowhow.json",
        r#"{"roots": ["/home/notes", "~/notes", "../other", "a\\..\\..\\other", "C:\\x", "out", "o*", ".git"]}"#,
    );
    assert_eq!(project.names(), NONE);
    assert_eq!(project.problems().iter().filter(|problem| *problem == "knowhow.json InvalidConfig").count(), 5);
}

#[test]
fn the_budget_comes_from_the_nearest_setting() {
    let mut project = Project::new();
    assert_eq!(project.prompt(say("")).budget, 16_000);
    assert_eq!(project.prompt(Message { window: Some(8000), ..say("") }).budget, 2000);
    assert_eq!(project.file(USER_CONFIG, r#"{"budget": 50000}"#).prompt(say("")).budget, 50_000);
    assert_eq!(project.file("knowhow.json", r#"{"budget": 40000}"#).prompt(say("")).budget, 32_000);
    assert_eq!(project.prompt(Message { budget: Some(99), ..say("") }).budget, 99);
}

#[test]
fn a_bad_entry_costs_only_itself() {
    let mut project = Project::new();
    project.skill("docs/a/b/how", "", 0).skill("skills/old", "", 0).skill(".agents/skills/old", "", 0);
    let config = "\u{feff}{\r\n// ours\r\n\"roots\": [\"**/b/**\", {}, \"[\"],\r\n\"budget\": -1, \"pins\": [], \"disabled\": \"skills/old\",\r\n}";
    project.file("knowhow.json", config);
    assert_eq!(project.sent(say("hello")), ["old All", "how All"]);
    assert!(project.prompt(say("hello")).text.contains("Body of .agents/skills/old."));
    let lines: Vec<_> =
        project.catalog("").problems.iter().map(|problem| format!("{} {:?}", problem.line, problem.code)).collect();
    assert_eq!(lines, ["3 InvalidConfig", "4 InvalidConfig", "3 InvalidGlob", "4 UnknownKey"]);
}

#[test]
fn a_broken_file_is_reported_with_every_message() {
    let mut project = Project::new();
    let prompt = project.skill("skills/a", "", 0).file("knowhow.json", "{\n\"pinned\": [").prompt(say("hello"));
    assert_eq!(prompt.injected.len(), 0);
    assert!(prompt.notices[0].message.starts_with("knowhow.json, line 2: It is not valid JSON"));
}

#[test]
fn a_slip_in_the_json_is_named() {
    for (config, cause) in [
        (r#"{"roots": ["more\users"]}"#, "a backslash starts an escape"),
        (r#"{"roots": ["more\"]}"#, "a backslash hides a closing quote"),
        (r#"{"pinned": [“a”]}"#, "curly quotes"),
        ("{\"pinned\": [], // don’t", "Unterminated object"),
        ("```json\n{}\n```", "a Markdown code block"),
    ] {
        let problems = Project::new().file("knowhow.json", config).catalog("").problems;
        assert!(problems[0].message.contains(cause), "{config}: {problems:?}");
    }
}

#[test]
fn a_lone_backslash_separates_folders() {
    let mut project = Project::new();
    project.skill("more/skills/kept", "", 0).skill("more/skills/tidy", "", 0).skill("more/skills/café", "", 0);
    let config =
        r#"{"roots": ["more\skills"], "disabled": ["more\\skills\tidy", "none\n", "more\\skills\/caf\u00e9"]}"#;
    assert_eq!(project.file("knowhow.json", config).sent(say("hello")), ["kept All"]);
    assert_eq!(project.problems(), NONE);
}

#[test]
fn an_entry_matches_whether_its_accents_are_composed_or_not() {
    for (folder, entry) in [("cafe\u{301}", "café"), ("café", "cafe\u{301}"), ("cafe\u{301}s", "café*")] {
        let mut project = Project::new();
        project
            .skill(&format!("skills/{folder}"), "", 0)
            .file("knowhow.json", format!(r#"{{"disabled": ["{entry}"]}}"#));
        assert_eq!(project.sent(say("hello")), NONE);
    }
}

#[test]
fn a_budget_with_a_thousands_separator_is_refused() {
    let mut project = Project::new();
    assert_eq!(project.file("knowhow.json", r#"{"budget": 8.000}"#).prompt(say("")).budget, 16_000);
    assert_eq!(project.problems(), ["knowhow.json InvalidConfig"]);
}

#[test]
fn a_users_pin_does_not_pass_to_a_workspaces_skill() {
    let mine = "/home/.claude/skills/guard";
    for entry in ["guard", "gu*", "skill://local/guard", "skill://*/guard", "**/guard", "~/.claude/skills/guard"] {
        for root in ["skills", "app/.claude/skills", "~/.claude/skills"] {
            let mut project = Project::new();
            project.skill(&format!("{root}/guard"), "", 0).file(USER_CONFIG, format!(r#"{{"pinned": ["{entry}"]}}"#));
            assert!(!project.sent(say("see app/a.ts")).contains(&"guard Pinned".to_owned()), "{entry} {root}");
            let prompt = project.skill(mine, "", 0).prompt(say("see app/a.ts"));
            assert!(prompt.text.contains(&format!("Body of {mine}.")) && prompt.injected.len() == 1, "{entry} {root}");
        }
    }
}

#[test]
fn a_user_pins_a_workspaces_skill_by_its_full_path() {
    let mut project = Project::new();
    project.skill("skills/guard", "", 0).file(USER_CONFIG, r#"{"pinned": ["/repo/skills/guard"]}"#);
    assert_eq!(project.sent(say("hello")), ["guard Pinned"]);
}

#[test]
fn paths_may_be_separated_as_people_do() {
    for paths in ["*.js; *.ts", "*.js *.ts", ".ts", ".js, .ts", "'*.js' '*.ts'", "*.{js, ts}; *.ts", "My Code/*.ts"] {
        let sent = Project::new().skill("skills/a", &format!("paths: {paths}"), 0).sent(say_with("hi", "My Code/a.ts"));
        assert_eq!(sent, ["a Paths"], "{paths}");
    }
}

fn triggers_of(project: &mut Project, name: &str) -> Vec<String> {
    project.refresh();
    let library = &project.engine.library;
    let skill = &library[library.find(name).unwrap()];
    let added = skill.candidate().triggers.iter().flat_map(|phrases| phrases.texts());
    skill.file.triggers().chain(added).map(str::to_owned).collect()
}

#[test]
fn triggers_are_read_as_people_write_them() {
    for frontmatter in [
        "triggers: [ship it, \"don't wait\"]",
        "triggers: [\n  'ship it', # first\n  don't wait,\n]",
        "triggers:\n- ship it # first\n- \"don't wait\"",
        "triggers: ship it, don't wait",
        "Triggers: \"ship it\", \"don't wait\"",
        "triggers: “ship it”; don't wait",
        "triggers:\n  keywords: [ship it, don't wait]\n  files: ['*.ts']",
        "metadata:\n  author: me\n  triggers: \"ship it, don't wait\"\n  version: '1'",
        "metadata:\r\n  triggers: |\r\n    ship it\r\n    don't wait",
        "metadata:\n  triggers: >-\n    ship it, don't\n    wait",
        "metadata:\n  triggers:\n    - ship it\n    - don't wait",
        "metadata: {triggers: \"ship it | don't wait\"}",
        "metadata:\n  triggers: '[\"ship it\", \"don''t wait\"]'",
        "description: Use when: asked\ntriggers: ship it\nmetadata:\n  triggers: ship it, don't wait",
    ] {
        let triggers = triggers_of(Project::new().skill("skills/a", frontmatter, 0), "a");
        assert_eq!(triggers, ["ship it", "don't wait"], "{frontmatter}");
    }
    assert_eq!(triggers_of(Project::new().skill("skills/a", "triggers: ok, go; now", 0), "a"), ["ok, go", "now"]);
}

#[test]
fn configured_triggers_reach_the_ranker_and_survive_a_restart() {
    let mut project = Project::new();
    project.skill("/home/.claude/skills/deploy", "description: Releases the service.", 0);
    project.file(USER_CONFIG, r#"{"triggers": {"skill://local/deploy": "go live", "other": [true]}}"#);
    project.file("knowhow.json", r#"{"triggers": {"deploy": ["ship it"]}}"#).refresh();
    let snapshot = project.snapshot().unwrap();
    project.restart(snapshot);
    assert_eq!(triggers_of(&mut project, "deploy"), ["ship it", "go live"]);
    assert_eq!(project.sent(say("ship it")), ["deploy Ranked"]);
    assert_eq!(project.problems(), ["~/.config/knowhow/knowhow.json InvalidConfig"]);
}

#[test]
fn the_schema_has_the_keys_that_are_read() {
    let schema: serde_json::Value =
        serde_json::from_str(include_str!("../../../../schemas/knowhow.schema.json")).unwrap();
    let keys: BTreeSet<&str> = schema["properties"].as_object().unwrap().keys().map(String::as_str).collect();
    assert_eq!(keys, KEYS.into_iter().chain(["$schema"]).collect());
    for key in keys {
        let faults = Config::parse(&format!(r#"{{"{key}": null}}"#), Scope::User).faults;
        assert!(faults.iter().all(|fault| fault.code != Code::UnknownKey), "{key}");
    }
}
