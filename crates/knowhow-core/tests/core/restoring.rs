use std::cell::Cell;
use std::rc::Rc;

use knowhow_core::parts::{Reading, Source};

use crate::memory_fs::InMemory;
use crate::project::{Project, SETTLE_MS, say};

fn saved(project: &mut Project) -> Vec<u8> {
    project.fs.now += SETTLE_MS;
    project.refresh();
    project.snapshot().unwrap()
}

/// Uses every part: the index and the details for a message, and the scan for a catalog.
fn answers(project: &mut Project) -> String {
    format!("{:?}", (project.prompt(say("intact words")), project.catalog("")))
}

struct Counting(Rc<InMemory>, Cell<usize>);

impl Source for Counting {
    fn read(&self, start: usize, length: usize) -> Vec<u8> {
        self.1.set(self.1.get() + length);
        self.0.read(start, length)
    }

    fn report_damage(&self) {
        panic!("it is intact");
    }
}

#[test]
fn damage_anywhere_is_ignored_or_reported() {
    let mut project = Project::new();
    let snapshot = saved(project.skill("skills/a", "description: Intact words.", 0));
    let expected = answers(&mut project);
    let (mut ignored, mut reported) = (0, 0);
    for position in 0..snapshot.len() {
        let mut flipped = snapshot.clone();
        flipped[position] ^= 1;
        for damaged in [flipped, snapshot[..position].to_vec()] {
            let file = project.restart(damaged);
            let found = answers(&mut project);
            if file.is_damaged.get() {
                reported += 1;
            } else {
                assert_eq!(found, expected, "byte {position}");
                ignored += 1;
            }
        }
    }
    assert!(ignored > 0 && reported > 0);
}

#[test]
fn another_builds_snapshot_is_ignored_without_a_report() {
    let mut project = Project::new();
    project.skill("skills/a", "", 0).fs.now += SETTLE_MS;
    project.refresh();
    let snapshot = project.engine.snapshot("another build").unwrap();
    let file = project.restart(snapshot);
    project.fs.reads.take();
    project.refresh();
    assert_eq!(project.fs.reads.take(), ["/repo/skills/a/SKILL.md"]);
    assert!(!file.is_damaged.get());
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

#[test]
fn a_damaged_part_is_not_copied_into_a_new_snapshot_unnoticed() {
    let mut project = Project::new();
    let snapshot = saved(project.skill("skills/a", "description: Intact words.", 0));
    let expected = answers(project.reopened().skill("skills/b", "", 0));
    for position in 0..snapshot.len() {
        let (mut project, mut damaged) = (project.reopened(), snapshot.clone());
        damaged[position] ^= 1;
        let file = project.restart(damaged);
        let next = saved(project.skill("skills/b", "", 0));
        if !file.is_damaged.get() {
            let file = project.restart(next);
            assert_eq!((answers(&mut project), file.is_damaged.get()), (expected.clone(), false), "byte {position}");
        }
    }
}

#[test]
fn parts_are_read_when_needed_and_then_kept_or_all_at_once() {
    let mut project = Project::new();
    let snapshot = saved(project.skill("skills/a", "description: Intact words.", 0));
    let mut bytes_read = |reading| {
        let file = Rc::new(Counting(InMemory::new(snapshot.clone()), Cell::new(0)));
        project.restart_from(file.clone(), reading);
        project.refresh();
        let at_first = file.1.take();
        let [first, second, third] = [(); 3].map(|()| (project.prompt(say("intact")), file.1.take()).1);
        [at_first, first, second, third]
    };
    assert_eq!(bytes_read(Reading::AtOnce), [snapshot.len(), 0, 0, 0]);
    let [at_first, first, _, third] = bytes_read(Reading::OnDemand);
    assert!(first > 0 && at_first + first < snapshot.len() && third == 0);
}

#[test]
fn a_snapshot_whose_parts_do_not_agree_does_not_stop_a_scan() {
    let mut project = Project::new();
    project.skill("skills/a", "", 0).skill(".ai/skills/a", "", 1).link(".agents/skills/a", "skills/a");
    let snapshot = saved(&mut project);
    for position in 8..snapshot.len() {
        let (mut project, mut forged) = (project.reopened(), snapshot.clone());
        forged[position] = forged[position].wrapping_add(20);
        project.restart_forged(forged);
        project.catalog("");
        project.workspace.folders.push("/other".into());
        let names = project.skill("/other/skills/b", "", 0).names();
        assert!(names.contains(&"b".to_owned()), "byte {position} gave {names:?}");
    }
}
