use knowhow_core::catalog;
use knowhow_core::load::{self, LoadError, LoadRequest};
use pollster::block_on;

use crate::project::{Project, say};

fn load_for_user(project: &mut Project, target: &str) -> Result<Vec<u8>, LoadError> {
    project.refresh();
    let request = LoadRequest { target: target.into(), ..LoadRequest::default() };
    block_on(load::for_user(&project.fs, &project.engine.library, &request))
}

fn load_for_model(project: &mut Project, target: &str, user_said: &str) -> Result<String, LoadError> {
    let request =
        LoadRequest { target: target.into(), kept: project.prompt(say(user_said)).keep, ..LoadRequest::default() };
    block_on(load::for_model(&project.fs, &project.engine.library, &request))
}

/// The text that the user gets, or the message that they read.
pub fn for_user(project: &mut Project, target: &str) -> Result<String, String> {
    load_for_user(project, target).map(|bytes| String::from_utf8(bytes).unwrap()).map_err(|error| error.to_string())
}

/// The text that the model gets, or the message that it reads.
pub fn for_model(project: &mut Project, target: &str, user_said: &str) -> Result<String, String> {
    load_for_model(project, target, user_said).map_err(|error| error.to_string())
}

#[test]
fn an_address_names_a_body_a_file_or_a_manifest() {
    let mut project = Project::new();
    project.file("skills/a/SKILL.md", "---\nname: a/b c\n---\nBody").file("skills/a/ref/x y.txt", "Ref");
    let uri = project.catalog("").skills.remove(0).uri;
    assert_eq!(uri, "skill://local/a%2Fb%20c");
    assert_eq!(for_user(&mut project, "a/b c").unwrap(), "Body");
    assert_eq!(for_user(&mut project, &uri).unwrap(), "Body");
    assert!(for_user(&mut project, &format!("{uri}/SKILL.md")).unwrap().starts_with("---\nname"));
    assert_eq!(for_user(&mut project, "skill://a%2Fb%20c/ref/x%20y.txt").unwrap(), "Ref");
    assert!(for_user(&mut project, &format!("{uri}/nope")).unwrap_err().ends_with("It has: ref/x y.txt."));
    insta::assert_snapshot!(for_user(&mut project, &format!("{uri}/_manifest")).unwrap());
}

#[test]
fn a_shadowed_skill_loads_by_its_own_uri() {
    let mut project = Project::new();
    let uri = project.file("skills/a.md", "first").file(".ai/skills/a.md", "second").catalog("").skills.remove(1).uri;
    assert_eq!(for_user(&mut project, &uri).unwrap(), "second");
    assert_eq!(project.file(".claude/skills/a.md", "third").catalog("").skills[2].uri, uri);
}

#[test]
fn a_served_uri_works_for_the_user_the_model_and_a_message() {
    let mut project = Project::new();
    project.file("skills/a/SKILL.md", "---\nname: Café Menu\n---\nBody").file("skills/a/ref.txt", "Ref");
    let root = "skill://local/Caf%C3%A9%20Menu/cafe-menu";
    assert_eq!(for_user(&mut project, root).unwrap(), "Body");
    assert!(for_user(&mut project, &format!("{root}/SKILL.md")).unwrap().starts_with("---\nname"));
    assert_eq!(for_user(&mut project, &format!("{root}/ref.txt")).unwrap(), "Ref");
    assert!(for_model(&mut project, &format!("{root}/ref.txt"), "").unwrap().contains("Ref"));
    assert_eq!(project.sent(say(&format!("see {root}/SKILL.md"))), ["Café Menu Named"]);

    project.file("skills/a/cafe-menu/wine.txt", "Wine");
    assert_eq!(for_user(&mut project, &format!("{root}/wine.txt")).unwrap(), "Wine");
    assert_eq!(for_user(&mut project, &format!("{root}/cafe-menu/wine.txt")).unwrap(), "Wine");

    project.file("skills/b/SKILL.md", "Body").file("skills/b/b/x.txt", "Inner");
    assert_eq!(for_user(&mut project, "skill://local/b/b/x.txt").unwrap(), "Inner");
}

#[test]
fn no_path_leaves_the_skills_folder() {
    let mut project = Project::new();
    project.skill("skills/a", "", 0).file("skills/single.md", "x").file("skills/a/ok.txt", "fine");
    project.file("docs/page.md", "x").link("skills/renamed/SKILL.md", "docs/page.md");
    for secret in
        ["skills/a/.env", "skills/a/.git/config", "skills/secret", "skills/a-secret/x", "docs/secret", "/etc/secret"]
    {
        project.file(secret, "private");
    }
    project
        .link("skills/a/out", "/etc")
        .link("skills/a/env", "skills/a/.env")
        .link("skills/a/near", "skills/a-secret/x");
    let mut error = |path: &str| load_for_user(&mut project, &format!("skill://local/{path}")).unwrap_err();
    for path in ["../secret", "%2e%2e/secret", "..%2Fsecret", "..%5Csecret", "/etc/secret", ".env", ".git/config"] {
        assert!(matches!(error(&format!("a/{path}")), LoadError::HiddenPath { .. }), "{path}");
    }
    for path in ["a/out/secret", "a/env", "a/near", "renamed/secret"] {
        assert!(matches!(error(path), LoadError::NoSuchFile { .. }), "{path}");
    }
    assert!(matches!(error("single/secret"), LoadError::SingleFile { .. }));
    assert_eq!(for_user(&mut project, "a/_manifest").unwrap().matches("\"path\"").count(), 2);
    assert!(project.fs.reads.take().iter().all(|file| file.ends_with(".md") || file.ends_with("ok.txt")));
}

#[test]
fn a_manual_skill_is_closed_to_the_model_until_the_user_names_it() {
    let mut project = Project::new();
    project.skill("skills/outer", "", 0).skill("skills/outer/deploy", "disable-model-invocation: true", 0);
    project.file("skills/outer/deploy/steps.md", "Steps");
    let mut error = |target| load_for_model(&mut project, target, "deploy it").unwrap_err();
    assert!(matches!(error("deploy"), LoadError::UserOnly { .. }));
    assert!(matches!(error("skill://local/deploy/SKILL.md"), LoadError::UserOnly { .. }));
    assert!(matches!(error("skill://local/outer/deploy/SKILL.md"), LoadError::ClosedFile));
    assert!(!for_model(&mut project, "deplo", "").unwrap_err().contains("deploy"));
    assert!(!catalog::for_model(&project.engine.library, &project.engine.index, "").unwrap().contains("deploy"));
    assert!(for_model(&mut project, "skill://local/deploy/steps.md", "/use deploy").unwrap().contains("Steps"));
}

#[test]
fn the_model_gets_nothing_from_an_untrusted_workspace() {
    let mut project = Project::new();
    project.skill("skills/a", "", 0).workspace.trusted = false;
    assert!(matches!(load_for_model(&mut project, "a", ""), Err(LoadError::Untrusted)));
    assert!(catalog::for_model(&project.engine.library, &project.engine.index, "").is_err());
}

#[test]
fn a_shadowed_skill_is_disabled_by_its_own_uri() {
    let mut project = Project::new();
    let uri = project.file("skills/a.md", "first").file(".ai/skills/a.md", "second").catalog("").skills.remove(1).uri;
    project.file("knowhow.json", format!(r#"{{"disabled": ["{uri}"]}}"#));
    assert!(matches!(load_for_user(&mut project, &uri), Err(LoadError::Disabled { .. })));
    assert_eq!(for_user(&mut project, "a").unwrap(), "first");
}

#[test]
fn an_identical_copy_keeps_its_supporting_files() {
    let mut project = Project::new();
    project.file("skills/a/SKILL.md", "same").file(".ai/skills/a/SKILL.md", "same").file(".ai/skills/a/ref.md", "Ref");
    assert_eq!(for_user(&mut project, "a/ref.md").unwrap(), "Ref");
}

#[test]
fn a_skill_that_failed_to_load_is_not_merely_missing() {
    assert!(
        for_user(Project::new().file("skills/a/SKILL.md", b"\xe9"), "a").unwrap_err().ends_with("Save it as UTF-8.")
    );
}

#[test]
fn the_files_of_a_closed_skill_do_not_load_through_its_outer_skill() {
    let mut project = Project::new();
    project
        .skill("skills/outer", "", 0)
        .skill("skills/outer/inner", "", 0)
        .file("skills/outer/inner/notes.md", "Inner");
    project.file("skills/outer/own.md", "Own").file("knowhow.json", r#"{"disabled": ["inner"]}"#);
    let inner = load_for_model(&mut project, "skill://local/outer/inner/notes.md", "");
    assert!(matches!(inner, Err(LoadError::ClosedFile)));
    assert!(for_model(&mut project, "skill://local/outer/own.md", "").unwrap().contains("Own"));
}

#[test]
fn a_leftover_draft_is_no_supporting_file() {
    let mut project = Project::new();
    project
        .skill("skills/a", "", 0)
        .file("skills/a/SKILL.md.tmp-8789012345a1b2c3", "x")
        .file("skills/a/b.tmp-notes", "y");
    let refusal = for_user(&mut project, "a/SKILL.md.tmp-8789012345a1b2c3").unwrap_err();
    assert!(refusal.ends_with("It has: b.tmp-notes."), "{refusal}");
}

#[test]
fn a_file_edited_during_a_message_is_not_sent_under_its_old_frontmatter() {
    for edit in ["---\ndisable-model-invocation: true\n---\nDrop the tables.", ""] {
        let mut project = Project::new();
        project.skill("skills/a", "", 0).refresh();
        project.file("skills/a/SKILL.md", edit);
        let prompt = block_on(project.engine.answer(&project.fs, &say("hello"), &Default::default())).prompt;
        assert!(prompt.injected.is_empty() && prompt.notices[0].message.contains("being edited"));
        assert!(project.prompt(say("hello")).injected.is_empty());
    }
}

#[test]
fn a_standing_skill_that_cannot_be_read_gives_a_notice() {
    let mut project = Project::new();
    project.file("skills/always/SKILL.md", b"---\nalwaysApply: true\n---\nDon\x92t push");
    project.file("skills/folder/SKILL.md", b"---\nname: named\n---\n\x92").file("skills/other/SKILL.md", b"\x92");
    project.file("skills/off/SKILL.md", b"---\nalwaysApply: true\n---\n\x92").link("skills/gone", "nowhere");
    project.file("knowhow.json", r#"{"pinned": ["named", "gone"], "disabled": ["off"]}"#);
    let notices: Vec<String> = project.prompt(say("hello")).notices.into_iter().map(|notice| notice.message).collect();
    let cause = "It is not UTF-8 text. Save it as UTF-8.";
    assert_eq!(
        notices,
        [
            "The pinned skill gone was not sent. skills/gone: The link cannot be followed: its target does not exist."
                .to_owned(),
            format!("The skill always, which has alwaysApply: true, was not sent. skills/always/SKILL.md: {cause}"),
            format!("The pinned skill named was not sent. skills/folder/SKILL.md: {cause}"),
        ]
    );
}
