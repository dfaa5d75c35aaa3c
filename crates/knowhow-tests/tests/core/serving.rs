use knowhow_agents::serve::{self, Briefing, CursorError, ResourcesPage, SkillsPage, Standing};
use pollster::block_on;

use crate::project::Project;

fn skills(project: &mut Project, cursor: Option<&str>) -> Result<SkillsPage, CursorError> {
    project.refresh();
    let Project { fs, engine, .. } = project;
    block_on(serve::list(fs, &engine.library, &block_on(Standing::new(fs, engine)), cursor))
}

fn resources(project: &mut Project, cursor: Option<&str>) -> ResourcesPage {
    project.refresh();
    serve::resources(&project.engine.library, &block_on(Standing::new(&project.fs, &project.engine)), cursor).unwrap()
}

fn briefing(project: &mut Project) -> Briefing {
    project.refresh();
    block_on(Briefing::new(&project.fs, &project.engine))
}

fn numbered(count: usize) -> Project {
    let mut project = Project::new();
    for number in 0..count {
        project.file(&format!("skills/s{number:03}.md"), format!("---\ndescription: About\n---\n{number}"));
    }
    project
}

#[test]
fn a_change_between_two_pages_neither_skips_nor_repeats_a_skill() {
    let mut project = numbered(150);
    // A namesake of the first page's last skill.
    project.skill(".ai/skills/s099", "description: Other", 0);
    let first = skills(&mut project, None).unwrap();
    assert_eq!(first.skills.len(), 101);
    project.fs.remove("/repo/skills/s000.md");
    project.fs.remove("/repo/skills/s100.md");
    let second = skills(&mut project, first.next_cursor.as_deref()).unwrap();
    assert_eq!((second.skills[0].uri.as_str(), second.skills.len()), ("skill://local/s101/SKILL.md", 49));
    assert_eq!(second.next_cursor, None);
    assert_eq!(skills(&mut project, Some("7")).unwrap_err(), CursorError);
}

#[test]
fn resources_come_in_pages() {
    let mut project = numbered(501);
    let first = resources(&mut project, None);
    let second = resources(&mut project, first.next_cursor.as_deref());
    assert_eq!((first.resources.len(), second.resources.len(), second.next_cursor), (500, 1, None));
}

#[test]
fn standing_skills_are_marked_and_named() {
    let mut project = Project::new();
    project
        .skill("skills/always", "description: A\nalwaysApply: true", 5)
        .skill("skills/few", "description: B", 5)
        .skill("skills/manual", "description: C\nalwaysApply: true\ndisable-model-invocation: true", 5)
        .skill("skills/sql", "description: D\npaths: '*.sql'", 5)
        .skill("/home/.claude/skills/own", "description: E", 5);
    let marked: Vec<bool> = skills(&mut project, None).unwrap().skills.iter().map(|it| it.meta.is_some()).collect();
    assert_eq!(marked, [true, true, false, false, false]);
    let page = resources(&mut project, None);
    let marked: Vec<_> = page.resources.iter().filter(|it| it.annotations.is_some()).map(|it| &it.name).collect();
    assert_eq!(marked, ["always", "few"]);
    assert!(briefing(&mut project).paragraphs[0].ends_with(": skill://local/always, skill://local/few"));

    project.file("knowhow.json", r#"{"sendAll": false, "disabled": ["always"]}"#);
    assert!(briefing(&mut project).paragraphs.is_empty());
}

#[test]
fn a_broken_configuration_is_passed_on_to_the_user() {
    let mut project = Project::new();
    let Briefing { paragraphs, warnings } =
        briefing(project.skill("skills/a", "", 0).file("knowhow.json", "<<<<<<< a"));
    assert!(matches!(&warnings[..], [warning] if warning.contains("knowhow.json")));
    assert!(matches!(&paragraphs[..], [told] if told.starts_with("Tell the user: ") && told.contains("knowhow.json")));
}

#[test]
fn a_disabled_skill_is_not_served_as_files_of_its_outer_skill() {
    let mut project = Project::new();
    project.skill("skills/Outer", "description: A", 0).file("skills/Outer/own.txt", "Own");
    project.skill("skills/Outer/Inner", "name: inner", 0).file("skills/Outer/Inner/deep/notes.txt", "Inner");
    let page = skills(project.file("knowhow.json", r#"{"disabled": ["inner"]}"#), None).unwrap();
    let files: Vec<&str> = page.skills.iter().flat_map(|skill| &skill.resources).map(|file| &*file.uri).collect();
    assert_eq!(files, ["skill://local/Outer/outer/SKILL.md", "skill://local/Outer/outer/own.txt"]);
    let inner = "skill://local/Outer/outer/Inner/deep/notes.txt";
    assert_eq!(block_on(serve::read(&project.fs, &project.engine.library, inner)), None);
}
