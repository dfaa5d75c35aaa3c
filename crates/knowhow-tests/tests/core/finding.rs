use knowhow_core::catalog::StateName;

use crate::memory_fs::Node;
use crate::project::{NONE, Project, USER_CONFIG, say};

#[test]
fn roots_are_in_order_of_precedence() {
    let mut project = Project::new();
    project.workspace.folders.push("/second".into());
    project.file("knowhow.json", r#"{"roots": ["plugins/*/skills"]}"#).file(USER_CONFIG, r#"{"roots": ["~/mine"]}"#);
    let roots = [
        ".claude/skills",
        "skills",
        ".github/skills",
        ".ai/skills",
        ".agents/skills",
        "plugins/p/skills",
        "/second/skills",
        "apps/web/.claude/skills",
        "/home/.claude/skills",
        "/home/.agents/skills",
        "/home/.copilot/skills",
        "/home/mine",
    ];
    for root in roots.iter().rev() {
        project.skill(&format!("{root}/deploy"), "", 0);
    }
    let skills = project.catalog("").skills;
    let sources: Vec<_> = skills.iter().map(|skill| skill.source.replace("/deploy/SKILL.md", "")).collect();
    assert_eq!(sources, roots.map(|root| root.replace("/home", "~").replace("/second/", "")));
    assert_eq!(skills[0].uri, "skill://local/deploy");
    assert!(
        skills[1..]
            .iter()
            .all(|skill| skill.state == StateName::Shadowed && skill.uri.starts_with("skill://local/deploy~"))
    );
}

#[test]
fn within_a_root_the_shallower_path_wins() {
    let mut project = Project::new();
    project.skill("skills/a/deep", "name: x", 0).skill("skills/z", "name: x", 0).skill("skills/m", "name: x", 0);
    let sources: Vec<_> = project.catalog("").skills.into_iter().map(|skill| skill.source).collect();
    assert_eq!(sources, ["skills/m/SKILL.md", "skills/z/SKILL.md", "skills/a/deep/SKILL.md"]);
}

#[test]
fn a_file_without_a_name_is_named_by_its_place() {
    let mut project = Project::new();
    project.file("skills/top.MD", "1").file("skills/alone/guide.md", "2").file("skills/alone/README.md", "3");
    project
        .file("skills/pair/a.md", "4")
        .file("skills/pair/b.md", "5")
        .file("skills/CLAUDE.md", "---\nname: named\n---\n");
    assert_eq!(project.names(), ["named", "top", "alone", "a", "b"]);
}

#[test]
fn supporting_files_and_samples_are_not_skills() {
    let mut project = Project::new();
    project.skill("skills/outer", "", 0).skill("skills/outer/inner", "", 0).skill("skills/tests/unit", "", 0);
    project.skill("skills/outer/Examples/one", "", 0).skill("skills/outer/docs/fixtures/two", "", 0);
    project.file("skills/outer/docs/more.md", "x").file("skills/outer/._SKILL.md", b"\0\x05");
    assert_eq!(project.names(), ["outer", "inner", "unit"]);
    assert_eq!(project.problems(), NONE);
}

#[test]
fn packages_are_found_four_folders_down_outside_hidden_and_ignored_ones() {
    let mut project = Project::new();
    project.file(".gitignore", "build/\n/gen*\n!/generic\n.claude/\n").file("a/.gitignore", "/local\r\n");
    for package in ["a/b/c/d", "a/b/c/d/e", "a/build", "a/local", "generated", "generic", "local", ".hidden"] {
        project.skill(&format!("{package}/.claude/skills/{}", package.replace('/', "-")), "", 0);
    }
    assert_eq!(project.names(), ["generic", "local", "a-b-c-d"]);
}

#[test]
fn links_and_identical_copies_are_one_skill() {
    let mut project = Project::new();
    project
        .file("skills/a/SKILL.md", "same")
        .file("/home/.claude/skills/a/SKILL.md", "same")
        .link(".agents/skills", "skills");
    project
        .link("skills/alias", "skills/a")
        .link("skills/a/up", "/repo")
        .link("skills/loop", "skills")
        .file("notes.md", "x");
    assert_eq!(project.names(), ["a"]);
}

#[test]
fn a_repository_that_is_one_skill_can_link_to_itself() {
    let mut project = Project::new();
    project.file("SKILL.md", "x").file("docs/guide.md", "y").link(".claude/skills/itself", "/repo");
    assert_eq!(project.names(), ["itself"]);
}

#[test]
fn links_cannot_reach_private_files() {
    let mut project = Project::new();
    project.file("/home/diary.md", "private").file("/home/notes/plan.md", "private").skill("/home/notes/a/b", "", 0);
    project.file(".env", "private").file(".git/notes.md", "private").skill(".git/hooks", "", 0);
    project.skill("/shared/team/review", "", 0).file("/shared/team/salaries.md", "private");
    for (link, target) in [
        ("skills/diary/SKILL.md", "/home/diary.md"),
        ("skills/env.md", ".env"),
        ("skills/git.md", ".git/notes.md"),
        ("skills/hooks", ".git/hooks"),
        ("skills/notes", "/home/notes"),
        (".ai/skills", "/home/notes"),
        ("skills/team", "/shared/team"),
    ] {
        project.link(link, target);
    }
    assert_eq!(project.names(), ["review"]);
    assert_eq!(project.problems().iter().filter(|problem| problem.ends_with("LinkOutOfReach")).count(), 7);
    assert!(project.fs.reads.take().iter().all(|file| file == "/shared/team/review/SKILL.md"));
}

#[test]
fn a_personal_root_may_link_to_any_markdown_file() {
    let mut project = Project::new();
    project.file("/dotfiles/tone.md", "x").link("/home/.claude/skills/tone.md", "/dotfiles/tone.md");
    assert_eq!(project.names(), ["tone"]);
}

#[test]
fn each_bad_input_is_one_problem() {
    let mut project = Project::new();
    project.skill("skills/good", "", 0).skill("skills/huge", "", 600_000).file("skills/latin.md", b"caf\xe9");
    project.skill(&format!("skills{}", "/d".repeat(16)), "", 0).skill(&format!("skills{}", "/e".repeat(200)), "", 0);
    project.link("skills/gone", "nowhere").fs.put("/repo/skills/pipe.md", Node::Pipe);
    assert_eq!(project.names(), ["good", "d"]);
    let too_deep = format!("skills{} TooDeep", "/e".repeat(17));
    let problems = [
        "skills/huge/SKILL.md FileTooLarge",
        "skills/latin.md NotText",
        "skills/pipe.md SpecialFile",
        "skills/gone BrokenLink",
    ];
    assert_eq!(project.problems(), [&[too_deep.as_str()], &problems[..]].concat());
}

#[test]
fn a_suggested_root_adds_the_skills_that_it_counts() {
    let mut project = Project::new();
    project.skill("plugins/a/skills/one", "", 0).skill("plugins/b/skills/group/two", "", 0).skill(
        "science/three",
        "name: three",
        0,
    );
    project
        .skill(".other/skills/four", "", 0)
        .file("src/skills/index.md", "x")
        .link(".another/skills/three", "science/three");
    let suggested: Vec<_> = project.catalog("").suggestions.into_iter().map(|hint| (hint.root, hint.skills)).collect();
    assert_eq!(suggested, [("plugins/*/skills".into(), 2), (".other/skills".into(), 1), ("science/three".into(), 1)]);

    project.file("knowhow.json", r#"{"roots": ["plugins/*/skills", ".other/skills", "science/three"]}"#);
    assert_eq!(project.names(), ["one", "two", "four", "three"]);
    assert!(project.catalog("").suggestions.is_empty());
}

#[test]
fn windows_paths_work_in_any_spelling() {
    let mut project = Project::new();
    project.workspace.folders = vec![r"c:\Repo\".into()];
    project.skill("C:/Repo/skills/sql", "paths: db/*.sql", 0);
    assert_eq!(project.catalog("").skills[0].source, "skills/sql/SKILL.md");
    assert_eq!(project.sent(crate::project::say_with("hello", r"c:\repo\db\a.sql")), ["sql Paths"]);
    assert_eq!(project.sent(crate::project::say(r"look at .\db\a.sql:12")), ["sql Paths"]);
}

#[test]
fn hidden_folders_hold_no_skills_except_where_tools_keep_them() {
    let mut project = Project::new();
    for folder in [".trash/a", ".venv/b", "group/.old/c", "own/.venv/lib/.agents/skills/d", "own/.system/e"] {
        project.skill(&format!("skills/{folder}"), "", 0);
    }
    for folder in ["own", ".curated/f", ".experimental/g", ".system/h"] {
        project.skill(&format!("skills/{folder}"), "", 0);
    }
    project.link("skills/.linked", "skills/.trash");
    assert_eq!(project.names(), ["own", "f", "g", "h"]);
}

#[test]
fn a_backup_never_replaces_the_live_skill() {
    let suffixes = [".bak", ".old", ".orig", "~", " copy", " copy 2", " - Copy", " (1)", "-backup", "_old", ".bak2"];
    let dated = ["-2026-01-14", ".20260114T0930", ".backup-1768383000", " (conflicted copy 2026-01-14)"];
    let worded =
        [".bak-jan", ".bak.jo", ".backup-before-rewrite", "-old-version", ".sync-conflict-20260101-101010-ABCDEFG"];
    let folders = suffixes.iter().chain(&dated).chain(&worded).map(|suffix| format!("skills/api{suffix}"));
    let others = ["skills/Copy of api", "skills/_old-api", ".claude/skills/api.bak"].map(str::to_owned);
    for backup in folders.chain(others).chain([".claude/skills/backup/api".to_owned()]) {
        for frontmatter in ["name: api", "description: Errors."] {
            if backup == ".claude/skills/api.bak" && !frontmatter.starts_with("name") {
                continue;
            }
            let mut project = Project::new();
            project.skill("skills/api", frontmatter, 0).skill(&backup, frontmatter, 0);
            let sources: Vec<_> = project.catalog("").skills.into_iter().map(|skill| skill.source).collect();
            assert_eq!(sources, ["skills/api/SKILL.md"], "{backup}, {frontmatter}");
            assert_eq!(project.problems(), [format!("{backup}/SKILL.md BackupCopy")]);
            project.file("knowhow.json", r#"{"disabled": ["skills/api"]}"#);
            assert_eq!(project.sent(say("hello")), NONE, "{backup}");
        }
    }
}

#[test]
fn a_namesake_whose_folder_adds_to_the_live_ones_is_a_backup() {
    for (live, backup) in [("api", "api.v1"), ("api", "api2"), ("api", "_api"), ("errors", "_errors")] {
        let mut project = Project::new();
        project.skill(&format!("skills/{live}"), "name: api", 0).skill(&format!("skills/{backup}"), "name: api", 0);
        assert_eq!(project.problems(), [format!("skills/{backup}/SKILL.md BackupCopy")]);
        project.file("knowhow.json", format!(r#"{{"disabled": ["skills/{live}"]}}"#));
        assert_eq!(project.sent(say("hello")), NONE, "{backup}");
    }
    let mut project = Project::new();
    project.skill("skills/move", "", 0).skill("skills/move-old-data", "name: archiver", 0);
    project.skill("skills/git-move", "name: move\ndescription: Rename tracked files.", 0);
    assert_eq!((project.names().len(), project.problems()), (3, vec![]));
}

#[test]
fn a_skill_of_its_own_is_no_backup() {
    let mut project = Project::new();
    project.skill("skills/db", "", 0).skill("skills/db-backup", "", 0).skill("skills/db-old", "name: db-old", 0);
    project.skill("skills/archive/tidy", "", 0).skill("skills/db-2", "", 0);
    assert_eq!(project.names(), ["db-2", "db-backup", "db-old", "db", "tidy"]);
}

#[test]
fn a_name_goes_to_the_folder_that_has_it() {
    let mut project = Project::new();
    project.skill("skills/api", "name: api", 0).skill("skills/api-draft", "name: api", 0);
    assert_eq!(project.catalog("").skills[0].source, "skills/api/SKILL.md");
}

#[test]
fn a_note_that_git_ignores_is_no_skill() {
    let mut project = Project::new();
    project.file(".gitignore", "skills/hr/\n*.local.md\n.claude/\n").file("skills/hr/review.md", "private");
    project.file("CLAUDE.local.md", "private").link("skills/bait/SKILL.md", "CLAUDE.local.md");
    project.skill("skills/hr/own", "", 0).file("skills/mine.local.md", "---\nname: mine\n---\n");
    project.file(".claude/skills/tone.md", "x");
    assert_eq!(project.names(), ["tone", "mine", "own"]);
    assert!(project.file(".gitignore", "").names().contains(&"hr".to_owned()));
}

#[test]
fn a_skill_is_indexed_under_the_name_that_it_is_listed_by() {
    let mut project = Project::new();
    project.file("skills/deploy/notes.md", "Go slowly.").file("skills/other.md", "Something else.");
    let found = |project: &mut Project, query| project.catalog(query).skills.len();
    assert_eq!((found(&mut project, "deploying"), found(&mut project, "notes")), (1, 0));
    project.file("skills/deploy/second.md", "More.");
    assert_eq!((found(&mut project, "deploying"), found(&mut project, "my notes")), (0, 1));
}

#[test]
fn what_is_installed_or_built_inside_a_skill_is_no_skill() {
    let mut project = Project::new();
    project.file(".gitignore", "dist/\n").skill("skills/own", "", 0).skill("skills/own/inner", "", 0);
    project.skill("skills/own/venv/lib/site-packages/x", "", 0).skill("skills/own/dist/y", "", 0);
    assert_eq!(project.names(), ["own", "inner"]);
    assert_eq!(project.file(".gitignore", "skills/\n").names(), ["own", "inner", "y"]);
}
