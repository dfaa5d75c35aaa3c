//! The roots that `knowhow init` proposes, and its sample message.

use knowhow_authoring::init;
use knowhow_base::path;
use knowhow_core::catalog::new_roots::{Effort, RootsPlan};
use pollster::block_on;

use crate::checking::codes;
use crate::project::{NONE, Project};

/// A project with a skill in each of `folders`, named after its folder.
fn with_skills(folders: &[&str]) -> Project {
    let mut project = Project::new();
    for folder in folders {
        project.skill(folder, &format!("name: {}\ndescription: Does things.", path::file_name(folder)), 1);
    }
    project
}

fn plan(project: &mut Project) -> RootsPlan {
    project.refresh();
    block_on(project.engine.new_roots(&project.fs, Effort::Full)).remove(0)
}

/// Writes the proposed roots and returns them. A second run must propose none.
fn initialize(project: &mut Project) -> Vec<String> {
    let roots: Vec<String> = plan(project).roots.into_iter().map(|new| new.root).collect();
    let rewrite = block_on(init::add_roots(&project.fs, &project.engine, 0, &roots)).unwrap();
    project.file("knowhow.json", rewrite.after);
    assert_eq!((plan(project).roots.len(), project.catalog("").suggestions.len()), (0, 0));
    roots
}

fn sorted_names(project: &mut Project) -> Vec<String> {
    let mut names = project.names();
    names.sort();
    names
}

fn left_out(project: &mut Project) -> Vec<String> {
    plan(project).left_out.iter().map(|group| format!("{} {} {:?}", group.folder, group.count, group.reason)).collect()
}

#[test]
fn roots_are_few_and_general() {
    let cases: [(&[&str], &[&str]); 11] = [
        (&["skills/a", ".claude/skills/b"], &[]),
        (&["team-skills/a", "team-skills/web/b"], &["team-skills"]),
        (&["plugins/one/skills/a"], &["plugins/*/skills"]),
        (
            &["x/skills/a", "y/skills/b", "z/skills/c", "x/in/skills/d", "y/on/skills/e"],
            &["*/skills", "x/in/skills", "y/on/skills"],
        ),
        (&["x/skills/a", "y/skills/b"], &["x/skills", "y/skills"]),
        (&["packages/x/skills/a", "packages/y/skills/b"], &["packages/*/skills"]),
        (&["a", "b", "c"], &["*/SKILL.md"]),
        (&["web/a", "data/b", "ops/c", "ops/d"], &["*/*/SKILL.md"]),
        (&["tools/a"], &["tools/a"]),
        (
            &["one/two/three/four/five/six/skills/a", ".windsurf/skills/b"],
            &[".windsurf/skills", "one/two/three/four/five/six/skills"],
        ),
        (&["[id], {x}/skills/a"], &["[[]id[]][,] [{]x[}]/skills"]),
    ];
    for (folders, roots) in cases {
        let mut project = with_skills(folders);
        assert_eq!(initialize(&mut project), roots, "{folders:?}");
        assert_eq!(project.names().len(), folders.len(), "{folders:?}");
    }
}

#[test]
fn the_list_and_the_check_suggest_what_init_would_add() {
    let suggested =
        |project: &mut Project| Vec::from_iter(project.catalog("").suggestions.into_iter().map(|it| it.root));
    let mut projects = Vec::from(
        [".claude/plugins/p/skills/review", ".ai-tools/review", "a/b/c/d/e/skills/review"].map(|it| with_skills(&[it])),
    );
    for file in ["SKILL.md", ".cursor/rules/a.mdc"] {
        projects.push(Project::new());
        projects.last_mut().unwrap().file(file, "---\nname: a\ndescription: b\n---\nText.");
    }
    for mut project in projects {
        assert_eq!(codes(&mut project), ["knowhow.json OutsideRoots"]);
        assert_eq!(suggested(&mut project), initialize(&mut project));
    }
    let mut project = with_skills(&["skills/a", "tests/fixtures/skills/b", "docs/skills/a"]);
    assert_eq!((suggested(&mut project), codes(&mut project)), (vec![], vec![]));
}

#[test]
fn a_repository_may_be_one_skill() {
    let mut project = Project::new();
    project.file("SKILL.md", "---\nname: whole\n---\nBody.").file("docs/guide.md", "A guide.");
    assert_eq!(initialize(&mut project), ["SKILL.md"]);
    assert_eq!(project.names(), ["whole"]);
}

#[test]
fn fixtures_examples_and_templates_stay_out() {
    let samples = [
        "tests/skills/a",
        "src/__fixtures__/b",
        "pkg/testdata/skills/c",
        "sdk/test-data/skills/d",
        "Tool.Tests/skills/e",
        "examples/app/skills/f",
        "plugins/example-plugin/skills/g",
        "templates/h",
        "skill-template",
        "vendor/lib/skills/i",
        ".venv/lib/skills/j",
    ];
    let mut project = with_skills(&samples);
    project.skill("scaffold/k", "name: \"{{name}}\"", 1);
    assert_eq!(initialize(&mut project), NONE);
    assert!(left_out(&mut project).contains(&"tests/skills/a 1 Sample".to_owned()));
}

#[test]
fn a_skill_may_be_about_tests_or_builds() {
    let folders =
        ["plugins/test/skills/templates", "plugins/build/skills/pytest-fixtures", "plugins/go-test/skills/evals/build"];
    let mut project = with_skills(&folders);
    assert_eq!(initialize(&mut project), ["plugins/*/skills"]);
    assert_eq!(sorted_names(&mut project), ["build", "pytest-fixtures", "templates"]);
}

#[test]
fn a_wildcard_that_would_reach_a_fixture_becomes_a_list() {
    let mut project = with_skills(&["x/skills/a", "y/skills/b", "z/skills/c", "tests/skills/d"]);
    assert_eq!(initialize(&mut project), ["{x,y,z}/skills"]);

    let mut project = with_skills(&["w/skills/a", "w/skills/_template", "x/skills/b", "y/skills/c", "z/skills/d"]);
    assert_eq!(initialize(&mut project), ["{x,y,z}/skills", "w/skills/a"]);
}

#[test]
fn documents_beside_skills_stay_out() {
    let mut project = with_skills(&["a", "b", "c", "team/skills/d", "team/skills/e"]);
    project.file("docs/install.md", "---\ntitle: Install\ndescription: How to install.\n---\nText.");
    project.file("docs/commands/skill.md", "# The skill command").file("team/skills/INDEX.md", "A list.");
    initialize(&mut project);
    assert_eq!(sorted_names(&mut project), ["a", "b", "c", "d", "e"]);
}

#[test]
fn translations_ignored_folders_and_other_repositories_stay_out() {
    let mut project =
        with_skills(&["docs/skills/a", "src/all/skills/a", "private/skills/b", "clone/skills/c", "sub/skills/d"]);
    project
        .file(".gitignore", "/private\n")
        .file("clone/.git/HEAD", "")
        .file("sub/.git", "gitdir: ../.git/modules/sub");
    assert_eq!(initialize(&mut project), ["src/all/skills", "sub/skills"]);
    assert_eq!(left_out(&mut project), ["docs/skills/a 1 Copy"]);
}

#[test]
fn the_rules_of_each_agent_are_added_and_a_collection_is_not() {
    let mut project = Project::new();
    project.file(".claude/rules/style.md", "Be brief.");
    project.file(".github/instructions/sql.instructions.md", "---\napplyTo: '**/*.sql'\n---\nNo stars.");
    project.file("collection/vue.instructions.md", "---\napplyTo: '**'\n---\nUse Vue.");
    assert_eq!(initialize(&mut project), [".claude/rules", ".github/instructions"]);
}

#[test]
fn the_home_folder_is_not_searched() {
    let mut project = with_skills(&["/home/code/app/skills/a"]);
    project.workspace.folders = vec!["/home".into()];
    let plan = plan(&mut project);
    assert!(plan.roots.is_empty() && plan.warning.is_some());
}

#[test]
fn the_sample_message_gets_its_skill_and_is_safe_in_a_shell() {
    let mut project = Project::new();
    project.refresh();
    assert!(block_on(init::sample::find(&project.fs, &project.engine)).is_none());

    project.skill("skills/a-secret", "disable-model-invocation: true", 1).skill("skills/b", "name: 'pdf-$(forms)'", 1);
    project.refresh();
    let sample = block_on(init::sample::find(&project.fs, &project.engine)).unwrap();
    assert_eq!((sample.message.as_str(), sample.skills[0].as_str()), ("Help me with pdf forms", "pdf-$(forms)"));
}
