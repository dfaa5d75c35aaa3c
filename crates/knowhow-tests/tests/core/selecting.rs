use knowhow_core::message::Message;
use knowhow_core::prompt::NoticeKind;

use crate::project::{NONE, Project, say, say_with};

pub const INVOICE: &str = "Recompute the invoice totals with sales tax";

/// Too large to be sent whole.
pub fn large_library() -> Project {
    let mut project = Project::new();
    project.skill("skills/invoice-totals", "description: Recompute invoice totals and sales tax.", 5000);
    project.skill("skills/photo-resize", "description: Resize product photos for the catalogue.", 5000);
    project.skill("skills/backup-drill", "description: Rehearse a restore from the nightly backup.", 5000);
    project
}

#[test]
fn the_prompt_is_exactly_this() {
    let mut project = large_library();
    project.skill("skills/tone", "description: Say \"we\" <b>.\nalwaysApply: true", 0).skill("skills/short", "", 0);
    project.file("skills/ship.md", "---\nargument-hint: [where]\ndisable-model-invocation: true\n---\nShip to $0.");
    insta::assert_snapshot!(
        project.prompt(Message { budget: Some(2000), ..say(&format!("$ship production {INVOICE}")) }).text
    );
}

#[test]
fn an_empty_library_adds_nothing() {
    let prompt = Project::new().prompt(say("hello"));
    assert_eq!((prompt.text.as_str(), prompt.notices.len()), ("", 0));
}

#[test]
fn all_leaves_out_what_is_not_the_workspaces_own() {
    let mut project = Project::new();
    project.skill("skills/own", "", 9000).skill("/home/.claude/skills/personal", "", 9000);
    project.skill("skills/scoped", "paths: '*.sql'", 9000).skill("app/.claude/skills/package", "", 9000);
    project.file("skills/notes.md", "and ".repeat(9000)).skill("skills/manual", "disable-model-invocation: true", 9000);
    assert_eq!(project.sent(say("hello")), ["own All"]);
    assert_eq!(project.file("knowhow.json", r#"{"sendAll": false}"#).sent(say("hello")), NONE);
}

#[test]
fn past_two_thirds_of_the_budget_only_matches_go() {
    let mut project = large_library();
    project.skill("skills/short", "", 20);
    assert_eq!(project.sent(say("hello")), NONE);
    assert_eq!(project.sent(say(INVOICE)), ["invoice-totals Ranked"]);
    assert_eq!(project.prompt(say("hello")).notices[0].kind, NoticeKind::Overflow);
}

#[test]
fn a_loose_note_is_offered_but_not_sent_unasked() {
    let mut project = large_library();
    project.file("skills/salaries.md", "Salary review of the payroll team. Salaries rise in the payroll review.");
    let prompt = project.prompt(say("salaries: the payroll salary review"));
    assert_eq!((prompt.injected.len(), prompt.listed[0].name.as_str()), (0, "salaries"));
    assert_eq!(project.sent(say("$salaries")), ["salaries Named"]);
}

#[test]
fn a_skill_is_named_in_three_ways() {
    let mut project = large_library();
    project.skill("skills/Meeting Notes", "", 5000).skill("skills/Meeting", "", 5000).skill(
        "skills/inner",
        "user-invocable: false",
        5000,
    );
    for text in [
        "/use Meeting Notes now",
        "$Meeting Notes，帮我",
        "请看skill://local/Meeting%20Notes的内容",
        "/use \"Meeting Notes\"",
        " $Meeting Notes, please",
        "See (skill://local/Meeting%20Notes).",
    ] {
        assert_eq!(project.sent(say(text))[0], "Meeting Notes Named", "{text}");
    }
    let from_subagent = Message { from_subagent: true, ..say("/use Meeting") };
    for message in [say("$meeting"), say("$Meetings"), say("$inner"), say("/use inner"), from_subagent] {
        assert!(!project.sent(message.clone()).iter().any(|sent| sent.ends_with("Named")), "{}", message.text);
    }
    let notice = project.prompt(say("/use photo-resise")).notices.remove(0);
    assert_eq!(notice.kind, NoticeKind::Unmet);
    assert_eq!(notice.message, "No skill is named \"photo-resise\". Did you mean photo-resize?");
}

#[test]
fn only_a_named_skill_may_exceed_the_budget() {
    let mut project = Project::new();
    project.skill("skills/huge", "", 30_000).skill("skills/tone", "alwaysApply: true", 10);
    let prompt = project.prompt(say("/use huge"));
    assert_eq!(project.sent(say("/use huge")), ["huge Named"]);
    assert!(
        prompt.text.contains("Read the skill tone first, as it applies here: call load_skill with skill://local/tone")
    );

    let capped = project.prompt(Message { ceiling: Some(20_000), ..say("/use huge") });
    assert!(capped.tokens < 1000 && capped.text.contains("Read the skill huge first"));
}

#[test]
fn a_crowd_of_pins_leaves_a_line_for_the_match() {
    let mut project = large_library();
    for number in 0..400 {
        project.skill(&format!("skills/pin-{number}"), "alwaysApply: true", 300);
    }
    let prompt = project.prompt(say(INVOICE));
    assert!(prompt.tokens <= 16_000 && prompt.text.contains("Read the skill invoice-totals first"));
}

#[test]
fn scoped_skills_follow_the_files_in_play() {
    let mut project = Project::new();
    project.skill("skills/sql", "paths: '*.sql'", 0).skill("skills/scripts", "paths: '*.js'", 0);
    project.skill("apps/web/.claude/skills/web", "", 0).skill("apps/web/.claude/skills/css", "paths: src/*.css", 0);
    assert_eq!(
        project
            .sent(say("Is Node.js fast, e.g. at https://example.com/a.sql?"))
            .iter()
            .filter(|sent| sent.ends_with("Paths"))
            .count(),
        0
    );
    for text in
        ["Check `db/init.sql`.", "请修改init.sql文件", "fix app/(auth)/a.sql", "see [it](db/a.sql)", "(数据/表.sql)"]
    {
        assert_eq!(project.sent(say(text)), ["sql Paths"], "{text}");
    }
    assert_eq!(project.sent(say_with("hello", "../repo/apps/./web/a.ts")), ["web Paths"]);
    assert_eq!(project.sent(say_with("hello", "apps/web/src/a.css")), ["css Paths", "web Paths"]);
    assert_eq!(project.sent(say_with("hello", "/elsewhere/a.sql")), NONE);
    assert_eq!(
        project.sent(Message { working_directory: Some("/repo/apps/web".into()), ..say("hello") }),
        ["web Paths"]
    );
}

#[test]
fn scoped_skills_that_do_not_all_fit_compete() {
    let mut project = Project::new();
    project.skill("app/.claude/skills/invoice-totals", "description: Recompute invoice totals and sales tax.", 8000);
    project.skill("app/.claude/skills/photo-resize", "description: Resize product photos.", 8000);
    assert_eq!(project.sent(say_with("hello", "app/a.ts")), NONE);
    assert_eq!(project.sent(say_with(INVOICE, "app/a.ts")), ["invoice-totals Ranked"]);
}

#[test]
fn a_package_or_folder_wins_its_name_while_its_file_is_in_play() {
    let mut project = Project::new();
    project.workspace.folders.push("/second".into());
    for root in ["skills", ".agents/skills", "app/.claude/skills", "/second/skills"] {
        project.skill(&format!("{root}/deploy"), "", 0);
    }
    for (file, root) in
        [("README.md", "skills"), ("app/a.ts", "app/.claude/skills"), ("/second/a.ts", "/second/skills")]
    {
        for text in ["hello", "$deploy"] {
            let prompt = project.prompt(say_with(text, file));
            assert!(
                prompt.injected.len() == 1 && prompt.text.contains(&format!("Body of {root}/deploy.")),
                "{file} {text}"
            );
        }
    }
}

#[test]
fn an_identical_copy_adds_its_scope() {
    let mut project = Project::new();
    project.file("a/.claude/skills/lint/SKILL.md", "same").file("b/.claude/skills/lint/SKILL.md", "same");
    assert_eq!(project.sent(say_with("hello", "b/x.ts")), ["lint Paths"]);
    assert_eq!(project.sent(say_with("hello", "c/x.ts")), NONE);
}

#[test]
fn go_on_keeps_its_skills_newest_first_with_their_arguments() {
    let mut project = large_library();
    project.skill("skills/spare", "", 5000);
    let mut kept = Vec::new();
    for text in ["/use backup-drill Tuesday", INVOICE, "thanks"] {
        kept = project.prompt(Message { kept, ..say(text) }).keep;
    }
    let go_on = Message { kept, ..say("go on") };
    assert_eq!(project.sent(go_on.clone()), ["invoice-totals Kept", "backup-drill Kept"]);
    assert!(project.prompt(go_on.clone()).text.contains("Arguments: Tuesday"));
    assert_eq!(project.file("knowhow.json", r#"{"disabled": ["backup-drill"]}"#).sent(go_on), ["invoice-totals Kept"]);
}

#[test]
fn an_untrusted_workspace_is_listed_and_not_sent() {
    let mut project = Project::new();
    project.skill("skills/a", "alwaysApply: true", 0).workspace.trusted = false;
    assert_eq!(project.names(), ["a"]);
    assert_eq!(project.prompt(say("/use a")).text, "");
}

#[test]
fn a_search_finds_words_and_parts_of_names() {
    let mut project = large_library();
    for (query, name) in [("resizing a photo", "photo-resize"), ("invo", "invoice-totals")] {
        assert_eq!(project.catalog(query).skills.iter().map(|skill| &skill.name).collect::<Vec<_>>(), [name]);
    }
}

#[test]
fn a_workspace_opened_through_a_link_knows_its_files_by_their_real_paths() {
    let mut project = Project::new();
    project.skill("skills/sql", "paths: '*.sql'", 0).link("/shortcut", "/repo").workspace.folders =
        vec!["/shortcut".into()];
    assert_eq!(project.sent(say_with("hello", "/repo/a.sql")), ["sql Paths"]);
}
