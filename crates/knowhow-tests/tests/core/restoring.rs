use crate::project::{NONE, Project, SETTLE_MS, say};

fn saved(project: &mut Project) -> Vec<u8> {
    project.fs.now += SETTLE_MS;
    project.refresh();
    project.snapshot().unwrap()
}

/// The files that a new process reads when it starts from `snapshot`.
fn reads_after(project: &mut Project, snapshot: Vec<u8>) -> Vec<String> {
    project.restart(snapshot);
    project.fs.reads.take();
    project.refresh();
    project.fs.reads.take()
}

#[test]
fn a_snapshot_gives_the_same_answers_without_reading_a_skill() {
    let mut project = Project::new();
    let snapshot = saved(project.skill("skills/a", "description: Intact words.", 0));
    let answers = |project: &mut Project| format!("{:?}", (project.prompt(say("intact words")), project.catalog("")));
    let expected = answers(&mut project);
    assert_eq!(reads_after(&mut project, snapshot), NONE);
    assert_eq!(answers(&mut project), expected);
}

#[test]
fn a_snapshot_that_is_damaged_anywhere_is_ignored() {
    let mut project = Project::new();
    let snapshot = saved(project.skill("skills/a", "description: Intact words.", 0));
    for position in 0..snapshot.len() {
        let mut flipped = snapshot.clone();
        flipped[position] ^= 1;
        for damaged in [flipped, snapshot[..position].to_vec()] {
            assert_eq!(reads_after(&mut project, damaged), ["/repo/skills/a/SKILL.md"], "byte {position}");
        }
    }
}

#[test]
fn another_builds_snapshot_is_ignored() {
    let mut project = Project::new();
    project.skill("skills/a", "", 0).fs.now += SETTLE_MS;
    project.refresh();
    let snapshot = project.engine.snapshot("another build").unwrap();
    assert_eq!(reads_after(&mut project, snapshot), ["/repo/skills/a/SKILL.md"]);
}

#[test]
fn a_snapshot_of_other_settings_is_looked_at_again_with_its_packages() {
    let mut project = Project::new();
    let snapshot = saved(project.skill("skills/a", "", 0).skill("app/.claude/skills/b", "", 0));
    project.restart(snapshot);
    project.workspace.home = "/elsewhere".into();
    project.skill("lib/.claude/skills/c", "", 0).refresh_searching(false);
    assert_eq!(project.engine.library.skills.iter().map(|skill| skill.name()).collect::<Vec<_>>(), ["a", "b", "c"]);
}
