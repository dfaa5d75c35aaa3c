use knowhow_core::catalog;
use knowhow_core::load::{self, LoadRequest};
use pollster::block_on;

use crate::project::{Project, say};

fn for_user(project: &mut Project, target: &str) -> Result<String, String> {
    project.refresh();
    let request = LoadRequest { target: target.into(), ..LoadRequest::default() };
    let loaded = block_on(load::for_user(&project.fs, &project.engine.library, &request));
    loaded.map(|bytes| String::from_utf8(bytes).unwrap()).map_err(|refusal| refusal.0)
}

fn for_model(project: &mut Project, target: &str, user_said: &str) -> Result<String, String> {
    let request =
        LoadRequest { target: target.into(), kept: project.prompt(say(user_said)).keep, ..LoadRequest::default() };
    block_on(load::for_model(&project.fs, &project.engine.library, &request)).map_err(|refusal| refusal.0)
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
    for path in [
        "../secret",
        "%2e%2e/secret",
        "..%2Fsecret",
        "..%5Csecret",
        "/etc/secret",
        ".env",
        ".git/config",
        "out/secret",
        "env",
        "near",
    ] {
        assert!(for_user(&mut project, &format!("skill://local/a/{path}")).is_err(), "{path}");
    }
    assert!(for_user(&mut project, "skill://local/single/secret").is_err());
    assert!(for_user(&mut project, "skill://local/renamed/secret").is_err());
    assert_eq!(for_user(&mut project, "a/_manifest").unwrap().matches("\"path\"").count(), 2);
    assert!(project.fs.reads.take().iter().all(|file| file.ends_with(".md") || file.ends_with("ok.txt")));
}

#[test]
fn a_manual_skill_is_closed_to_the_model_until_the_user_names_it() {
    let mut project = Project::new();
    project.skill("skills/outer", "", 0).skill("skills/outer/deploy", "disable-model-invocation: true", 0);
    project.file("skills/outer/deploy/steps.md", "Steps");
    for target in ["deploy", "skill://local/deploy/SKILL.md", "skill://local/outer/deploy/SKILL.md"] {
        assert!(for_model(&mut project, target, "deploy it").is_err(), "{target}");
    }
    assert!(!for_model(&mut project, "deplo", "").unwrap_err().contains("deploy"));
    assert!(!catalog::for_model(&project.engine.library, &project.engine.index, "").unwrap().contains("deploy"));
    assert!(for_model(&mut project, "skill://local/deploy/steps.md", "/use deploy").unwrap().contains("Steps"));
}

#[test]
fn the_model_gets_nothing_from_an_untrusted_workspace() {
    let mut project = Project::new();
    project.skill("skills/a", "", 0).workspace.trusted = false;
    assert!(for_model(&mut project, "a", "").is_err());
    assert!(catalog::for_model(&project.engine.library, &project.engine.index, "").is_err());
}

#[test]
fn a_shadowed_skill_is_disabled_by_its_own_uri() {
    let mut project = Project::new();
    let uri = project.file("skills/a.md", "first").file(".ai/skills/a.md", "second").catalog("").skills.remove(1).uri;
    project.file("knowhow.json", format!(r#"{{"disabled": ["{uri}"]}}"#));
    assert!(for_user(&mut project, &uri).unwrap_err().contains("disabled"));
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
