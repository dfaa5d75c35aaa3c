use knowhow_authoring::config_edit;
use knowhow_core::catalog::actions::Change;
use pollster::block_on;

use crate::project::{Project, USER_CONFIG, say};

/// Makes the change, and returns each file that it wrote as `path: text`.
fn apply(project: &mut Project, skill: &str, change: Change) -> Result<String, String> {
    project.refresh();
    let rewrites =
        block_on(config_edit::plan(&project.fs, &project.engine, skill, change)).map_err(|error| error.message)?;
    let mut written = String::new();
    for rewrite in rewrites {
        written += &format!("{}: {}", rewrite.path, String::from_utf8_lossy(&rewrite.after));
        project.file(&rewrite.location, rewrite.after);
    }
    Ok(written)
}

fn changed(config: &str, change: Change) -> Result<String, String> {
    let written = apply(Project::new().skill("skills/a", "", 0).file("knowhow.json", config), "a", change)?;
    Ok(written.replacen("knowhow.json: ", "", 1))
}

#[test]
fn an_entry_is_added_and_the_rest_stays() {
    for (before, after) in [
        ("", "{\n  \"pinned\": [\"a\"]\n}\n"),
        (
            "\u{feff}{\r\n\t// Ours.\r\n\t\"budget\":9,\r\n}",
            "\u{feff}{\r\n\t// Ours.\r\n\t\"budget\":9,\r\n\t\"pinned\": [\"a\"],\r\n}",
        ),
        (r#"{ "pinned": ["b"] }"#, r#"{ "pinned": ["b", "a"] }"#),
        (r#"{ "pinned": "b" }"#, r#"{ "pinned": ["b", "a"] }"#),
        ("{\n  \"pinned\": [\n    \"b\" // Why.\n  ]\n}", "{\n  \"pinned\": [\n    \"b\", // Why.\n    \"a\"\n  ]\n}"),
        (r#"{"pinned": ["a"]}"#, ""),
    ] {
        assert_eq!(changed(before, Change::Pin).unwrap(), after);
    }
}

#[test]
fn every_spelling_of_an_entry_is_removed() {
    let config =
        "{\n  // Ours.\n  \"disabled\": [\"a\", \"b\", \"./skills/a/\", \"skill://local/a\"], \"pinned\": \"a\"\n}";
    assert_eq!(
        changed(config, Change::Enable).unwrap(),
        "{\n  // Ours.\n  \"disabled\": [\"b\"], \"pinned\": \"a\"\n}"
    );
    let commented = "{\"pinned\": [\r\n  // Style.\r\n  \"a\",\r\n  \"b\" // Why.\r\n]}";
    assert_eq!(changed(commented, Change::Unpin).unwrap(), commented.replace("  \"a\",\r\n", ""));
    assert_eq!(changed(r#"{"pinned": "a"}"#, Change::Unpin).unwrap(), r#"{"pinned": []}"#);
}

#[test]
fn what_an_edit_could_harm_is_left_to_the_user() {
    for broken in [r#"{"pinned": ["b""#, "[1]", r#"{"pinned": {"b": true}}"#] {
        assert!(changed(broken, Change::Pin).unwrap_err().contains("Correct its errors first"));
    }
    assert!(
        changed(r#"{"pinned": ["a", "skills/*"]}"#, Change::Unpin).unwrap_err().contains("\"skills/*\" in \"pinned\"")
    );

    let mut project = Project::new();
    project.skill("skills/a", "alwaysApply: true", 0).file("/home/private.json", "{}");
    project.link("knowhow.json", "/home/private.json");
    assert!(apply(&mut project, "a", Change::Unpin).unwrap_err().contains("alwaysApply"));
    project.skill("skills/manual", "disable-model-invocation: true", 0);
    assert!(apply(&mut project, "manual", Change::Pin).unwrap_err().contains("only when you name it"));
    assert!(apply(&mut project, "a", Change::Disable).unwrap_err().contains("outside the workspace"));
}

#[test]
fn a_personal_skill_goes_in_the_users_file() {
    let mut project = Project::new();
    project.skill("/home/.claude/skills/diary", "", 0).file("/home/dotfiles/k.json", "{}");
    project.link(USER_CONFIG, "/home/dotfiles/k.json");
    let written = apply(&mut project, "diary", Change::Pin).unwrap();
    assert!(
        written.starts_with("~/.config/knowhow/knowhow.json: ") && written.contains("~/.claude/skills/diary/SKILL.md")
    );
    assert_eq!(project.sent(say("hello")), ["diary Pinned"]);
    apply(&mut project, "diary", Change::Unpin).unwrap();
    assert!(project.sent(say("hello")).is_empty());
}

#[test]
fn disabling_a_skill_spares_its_namesake() {
    let mut project = Project::new();
    project.skill("skills/a", "", 0).skill(".agents/skills/a", "", 0);
    apply(&mut project, "a", Change::Disable).unwrap();
    assert!(project.prompt(say("hello")).text.contains("Body of .agents/skills/a."));
    let disabled = project.catalog("").skills.remove(1).uri;
    apply(&mut project, &disabled, Change::Enable).unwrap();
    assert!(project.prompt(say("hello")).text.contains("Body of skills/a."));
}
