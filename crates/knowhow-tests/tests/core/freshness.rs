use knowhow_sources::mcp::McpSettings;
use proptest::prelude::*;

use crate::project::{NONE, Project, SETTLE_MS, absolute, say};
use crate::properties::seeded;

#[test]
fn an_edit_of_the_same_size_in_the_same_clock_tick_is_seen() {
    let mut project = Project::new();
    assert!(project.file("skills/a.md", "first").prompt(say("")).text.contains("first"));
    assert!(project.file("skills/a.md", "other").file("skills/b.md", "new").prompt(say("")).text.contains("other"));
    assert_eq!(project.names(), ["a", "b"]);
}

#[test]
fn only_what_changed_is_read_again_even_by_a_new_process() {
    let mut project = Project::new();
    project.skill("skills/a", "", 0).skill("skills/b", "", 0).file("knowhow.json", "{}").fs.now += SETTLE_MS;
    project.refresh();
    let snapshot = project.snapshot().unwrap();
    project.restart(snapshot);
    project.fs.reads.take();
    project.refresh();
    assert!(project.snapshot().is_none());
    assert!(!project.refresh());
    assert!(project.skill("skills/b", "", 1).refresh());
    assert_eq!(project.fs.reads.take(), ["/repo/skills/b/SKILL.md"]);
}

#[test]
fn a_change_to_the_servers_of_a_restored_library_keeps_its_skills() {
    let mut project = Project::new();
    project.skill("skills/a", "", 0).file(".mcp.json", "{").fs.now += SETTLE_MS;
    let setting = McpSettings { config_folder: "/home/.config".into(), ..McpSettings::default() };
    project.engine.servers.settings = Some(setting.clone());
    project.refresh();
    let snapshot = project.snapshot().unwrap();
    project.restart(snapshot);
    project.engine.servers.settings = Some(setting);
    assert_eq!(project.problems(), [".mcp.json InvalidValue"]);
    assert_eq!(project.file(".mcp.json", "{}").problems(), NONE);
    assert_eq!(project.names(), ["a"]);
}

#[derive(Clone, Debug)]
enum Step {
    Write(String, &'static str),
    Link(String, String),
    Remove(String),
    Rename(String, String),
    Configure(&'static str),
    Wait,
    Restart,
}

fn folder() -> impl Strategy<Value = String> {
    let roots = ["skills", ".claude/skills", "app/.agents/skills", "/home/.claude/skills", "extra/x", "/outside"];
    let below = ["", "/a", "/b", "/a/c", "/a/assets"];
    (prop::sample::select(roots.to_vec()), prop::sample::select(below.to_vec()))
        .prop_map(|(root, below)| absolute(root) + below)
}

fn step() -> impl Strategy<Value = Step> {
    let file = || (folder(), prop::sample::select(vec!["/SKILL.md", "/SKILL.md", "/x.md"])).prop_map(|(a, b)| a + b);
    let contents =
        vec!["invoice tax", "invoice vat", "---\nname: a\n---\ntax photo", "---\nalwaysApply: true\n---\n", "\0"];
    let configs = vec!["{}", r#"{"roots": ["extra/*"]}"#, r#"{"disabled": ["a"], "budget": 500}"#, "{"];
    prop_oneof![
        6 => (file(), prop::sample::select(contents)).prop_map(|(file, content)| Step::Write(file, content)),
        2 => prop_oneof![file(), folder()].prop_map(Step::Remove),
        3 => prop_oneof![(file(), file()), (folder(), folder())].prop_map(|(from, to)| Step::Rename(from, to)),
        2 => prop_oneof![(file(), file()), (folder(), folder())].prop_map(|(from, to)| Step::Link(from, to)),
        1 => prop::sample::select(configs).prop_map(Step::Configure),
        4 => Just(Step::Wait),
        3 => Just(Step::Restart),
    ]
}

fn apply(project: &mut Project, step: Step) {
    match step {
        Step::Write(file, content) => _ = project.file(&file, content),
        Step::Link(link, target) => {
            project.fs.remove(&link);
            project.link(&link, &target);
        }
        Step::Remove(location) => project.fs.remove(&location),
        Step::Rename(from, to) => project.fs.rename(&from, &to),
        Step::Configure(config) => _ = project.file("knowhow.json", config),
        Step::Wait => project.fs.now += SETTLE_MS,
        Step::Restart => {
            if let Some(snapshot) = project.snapshot() {
                project.restart(snapshot);
            }
        }
    }
}

fn everything(project: &mut Project) -> String {
    format!("{:#?}", (project.catalog(""), project.catalog("invoice tax").skills, project.prompt(say("invoice tax"))))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_series_of_changes_gives_what_a_fresh_scan_gives_in_any_file_order(steps in prop::collection::vec(step(), 1..40)) {
        let mut project = Project::new();
        for step in steps {
            apply(&mut project, step);
            let mut fresh = project.reopened();
            fresh.fs.lists_backwards = true;
            prop_assert_eq!(everything(&mut project), everything(&mut fresh));
        }
    }
}
